"""Turning any Markdown file of a bank into entries and tasks."""

import json
import os
import re
from collections.abc import Sequence
from typing import Any

from memory_bank.bank import adr
from memory_bank.bank.citations import Citation, parse_citations
from memory_bank.bank.layout import PROSE_NAMES, Layout, hand_kept_role
from memory_bank.bank.links import inline_tags, links_in
from memory_bank.bank.model import (
    LABEL,
    OUTDATED,
    RECORD_TYPES,
    STATUSES,
    USUAL_STATUSES,
    Entry,
    Item,
    ParsedFile,
    Task,
)
from memory_bank.bank.plans import parse_plan
from memory_bank.bank.sections import KINDS, split_entries
from memory_bank.bank.tasks import BOXES
from memory_bank.bank.workspace import Bank
from memory_bank.base import dates, frontmatter
from memory_bank.base.encoding import decode
from memory_bank.base.errors import Refusal
from memory_bank.base.files import read_bytes, relative
from memory_bank.base.frontmatter import Document
from memory_bank.base.markdown import (
    conflict_line,
    heading,
    next_step_in,
    one_line,
    prose_lines,
    shorten,
    strip_comments,
    summary_of,
)
from memory_bank.base.names import derived_id
from memory_bank.base.redact import clean

FOLDER_TYPES = {
    "notes": "note",
    "plans": "plan",
    "sessions": "session",
    "session": "session",
    "experiments": "experiment",
    "reports": "report",
    "codebase": "map",
    "conversations": "conversation",
    "daily": "daily",
}
CLOSED_PLAN = ("done", "closed", "completed", "cancelled", "canceled", "superseded")
DETAILS = (
    "branch",
    "plan",
    "next",
    "commit",
    "client",
    "kind",
    "status_sum",
    "origin",
    "closed",
    "outcome",
    "hypothesis",
    "origin_sum",
    "session",
    "started",
    "days",
    "leads",
)
REFERENCES = ("supersedes", "hypothesis")
LONG_TEXT = 2000


def read_file(bank: Bank, path: str, layout: Layout) -> ParsedFile:
    """One bad file never raises: it comes back with its problem and whatever could be read."""
    try:
        decoded = decode(read_bytes(path))
    except OSError as error:
        return ParsedFile([], [], f"it cannot be read ({error.strerror})")
    except Refusal as refusal:
        return ParsedFile([], [], str(refusal).replace(path, "it").rstrip("."))
    parsed = parse_file(bank, path, decoded.text, layout)
    return parsed._replace(problem=decoded.problem or parsed.problem)


def parse_file(bank: Bank, path: str, raw: str, layout: Layout) -> ParsedFile:
    text = clean(raw)
    document = frontmatter.parse(text)
    parts = relative(path, bank.root).split("/")
    if layout.decisions_only:
        document = adr.as_record(document, parts[-1])
    archived = "archive" in parts[:-1]
    # Closing or archiving a file must not change an ID that comes from its name.
    place = [part for part in parts[:-1] if part not in ("archive", "done")] + parts[-1:]
    role = hand_kept_role(place[0], layout.native) if len(place) == 1 else ""
    kind = _type_of(place, document, role)
    written_id = document.text("id") if re.fullmatch(r"[\w.-]{1,40}", document.text("id")) else ""
    title, title_line, rest = title_of(document, os.path.splitext(parts[-1])[0])
    label = document.text("label")[:20]
    if match := re.match(LABEL, title):
        label, title = label or match[1], title[match.end() :] or title
    created = dates.tidy(document.text("created") or document.text("date")) or dates.find_date(parts[-1])
    tags = sorted({tag for each in [*document.items("tags"), *inline_tags(rest)] for tag in split_tags(each)})
    details: dict[str, Any] = {key: value for key in DETAILS if (value := document.text(key))}
    details |= {"own_style": True} if layout.decisions_only else {"role": role} if role else {}
    status = "superseded" if re.search(OUTDATED, rest[:400]) else document.text("status").lower()[:30]
    entry = Entry(
        id=written_id or derived_id(bank.scope, role or "/".join(place)),
        scope=bank.scope,
        path=path,
        line=title_line,
        type=kind,
        status=_status(kind, status, parts),
        title=shorten(title, 600),
        summary=summary_of(rest),
        tags=" ".join(tags),
        created=created,
        time=dates.seconds(created),
        label=label,
        expires=dates.tidy(document.text("expires"))[:10],
        archived=archived,
    )
    tasks = [Task(entry.id, entry.title, entry.status, path, 0)] if kind == "task" else []
    if kind == "plan":
        tasks, about = _plan_parts(document, entry, bool(role or written_id or not layout.has_checklist))
        details |= about
    elif kind == "session" and (after := next_step_in(rest)):
        details["next"] = after
    problem = document.problem
    if line := conflict_line(text):
        entry = entry._replace(status="conflicted")
        problem = f"line {line} has an unresolved merge conflict; resolve it"
    citations = parse_citations(document.items("code"), document.items("fingerprints"))
    details |= {"code": citations} if citations else {}
    links = [*_header_links(document, citations), *links_in(rest, path)]
    items = [Item(entry._replace(extra=json.dumps(details)), rest, document.body_line, links)]
    # A file that is read in place and was also imported shows once, for as long as the two are the same.
    if "origin_sum" in details:
        items[0].links.append(("copy-of", details["origin_sum"]))
    elif len(parts) == 1 and not layout.native:
        items[0].links.append(("content", derived_id(text)))
    name = role or os.path.splitext(parts[-1])[0].lower()
    collects = name in KINDS or kind in ("page", "map") or len(rest) > LONG_TEXT
    if collects and (len(place) == 1 or kind == "map") and kind != "plan" and not (line or document.fields):
        whole = items[0].entry._replace(line=1, type="page" if name in KINDS else kind)
        items = split_entries(
            items[0]._replace(entry=whole, text=rest if _has_title(document) else document.body), name
        )
    return ParsedFile(items, [task._replace(scope=bank.scope) for task in tasks], problem)


def _plan_parts(document: Document, entry: Entry, is_tracked: bool) -> tuple[list[Task], dict[str, Any]]:
    """A plan's boxes are not tasks where another tool's checklist does the tracking."""
    plan = parse_plan(document, entry.id, entry.path)
    details = {"goal": shorten(plan.goal, 600), "criteria": [[each.id, each.text] for each in plan.criteria]}
    return (plan.tasks, {**details, "tracked": True}) if is_tracked else ([], details)


def _header_links(document: Document, citations: Sequence[Citation]) -> list[tuple[str, str]]:
    """What the entry can be looked up by, as (kind, target)."""
    links = [(key, target) for key in REFERENCES for target in document.items(key)]
    links += [(key, value) for key in ("origin", "branch") if (value := document.text(key))]
    links += [("alias", each.casefold()) for each in document.items("aliases")]
    for each in citations:
        file = each.path.rpartition("/")[2]
        names = {
            each.name,
            each.path,
            file,
            file.partition(".")[0],
            each.symbol,
            each.symbol.rpartition(".")[2],
        }
        links += [("code", each.path), ("code-name", file)]
        links += [("code-word", name.casefold()) for name in sorted(names) if name]
    return links


def _has_title(document: Document) -> bool:
    return bool(re.match(r"(?:(?!#).*\n)*# ", document.body[:3000]))


def split_tags(text: str) -> list[str]:
    return [tag for each in re.split(r"[\s,，、;]+", text.lower()) if (tag := each.strip("#"))]


def _type_of(place: list[str], document: Document, role: str) -> str:
    name, folder = place[-1].lower(), FOLDER_TYPES.get(place[0].lower(), "") if len(place) > 1 else ""
    written = document.text("type").lower()
    if role == "checklist":
        return "plan"
    if (
        role
        or (len(place) == 1 and name in PROSE_NAMES)
        or (name in ("readme.md", "superseded.md", "_recent.md") and not written and folder != "experiment")
    ):
        return "page"
    if folder in ("conversation", "daily") and written != folder:
        return "note"  # a folder of the user's that has the same name
    if folder in ("plan", "session", "map"):
        return folder
    if folder == "experiment" and len(place) > 2 and not written:
        return "report"
    return written if written in (*RECORD_TYPES, "experiment") else folder or "note"


def _status(kind: str, written: str, parts: list[str]) -> str:
    if kind == "plan":
        # Other tools close a plan by moving it and leave its status as it was.
        return (
            "closed"
            if written in CLOSED_PLAN or {"done", "superseded", "archive"} & set(parts[:-1])
            else "open"
        )
    if kind == "task":
        others = {"closed": "done", "completed": "done", "in_progress": "doing", "superseded": "skipped"}
        return written if written in BOXES else others.get(written, "open")
    return written or STATUSES.get(kind, USUAL_STATUSES)[0]


def title_of(document: Document, file_stem: str) -> tuple[str, int, str]:
    """The title, its line, and the body with that line blank."""
    for number, line in prose_lines(document.body[:3000]):
        if (found := heading(line)) and found[1] and (found[0] == 1 or not document.text("title")):
            lines = document.body.split("\n")
            lines[number - 1] = ""
            return found[1], document.body_line + number - 1, "\n".join(lines)
        if strip_comments(line).strip() and number > 6:
            break
    named = document.text("title") or document.text("name")
    from_name = re.sub(r"^\d{4}-\d\d-\d\d(_\d\d-?\d\d)?[_ -]|[_-]", " ", file_stem)
    return one_line(named or from_name) or file_stem, 1, document.body

"""Turning any Markdown file of a bank into entries and tasks.

Every write indexes a file, so the reader of each rarer kind is loaded only for a file of that kind.
"""

import os
import re

from memory_bank.bank.citations import parse_citations
from memory_bank.bank.fields import (
    about_links,
    code_links,
    header_links,
    split_tags,
    written_details,
)
from memory_bank.bank.layout import PROSE_NAMES, Layout, hand_kept_role
from memory_bank.bank.links import inline_tags, links_in
from memory_bank.bank.model import (
    LABEL,
    OUTDATED,
    PLAIN_TYPES,
    UNFINISHED,
    Entry,
    EntryType,
    Problem,
    Task,
    record_type,
    task_state,
)
from memory_bank.bank.parsed import Item, ParsedFile
from memory_bank.bank.statuses import status_of
from memory_bank.bank.symptoms import symptom_links
from memory_bank.bank.workspace import Bank
from memory_bank.base import dates, frontmatter
from memory_bank.base.encoding import decode
from memory_bank.base.errors import Refusal
from memory_bank.base.files import read_bytes, relative
from memory_bank.base.frontmatter import Document
from memory_bank.base.light_typing import NamedTuple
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
from memory_bank.base.redact_format1 import text_for_ids

FOLDER_TYPES: dict[str, EntryType] = {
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
NO_EXPIRY = ("", "never", "none", "no", "false")
LONG_TEXT = 2000
CAPTURED_HEADER = 1_000_000  # characters: a long conversation keeps all its leads in its front matter


class Title(NamedTuple):
    text: str
    line: int
    rest: str  # the body, with the title's line blank


class _Place(NamedTuple):
    """Where a file stands in its bank."""

    folders: list[str]
    name: str
    # Its path without archive/ and done/: closing or archiving a file must not change its type or its ID.
    lasting: list[str]
    role: str

    @property
    def is_top_level(self) -> bool:
        return len(self.lasting) == 1

    @property
    def stem(self) -> str:
        return os.path.splitext(self.name)[0]


def read_file(bank: Bank, path: str, layout: Layout, most_characters: int | None = None) -> ParsedFile:
    """One bad file never raises: it comes back with its problem and whatever could be read."""
    try:
        decoded = decode(read_bytes(path))
    except OSError as error:
        return ParsedFile([], [], Problem("unreadable", f"it cannot be read ({error.strerror})"))
    except Refusal as refusal:
        return ParsedFile([], [], Problem("unreadable", str(refusal).replace(path, "it").rstrip(".")))
    text = decoded.text
    if most_characters is not None:
        text = text[:most_characters].rpartition("\n")[0]  # half a line may hold half a secret
    parsed = parse_file(bank, path, text, layout)
    if parsed.problem and parsed.problem.code == "conflict":
        return parsed
    if decoded.is_guess:
        return parsed._replace(problem=Problem("encoding", f"{decoded.problem}; see `memory-bank doctor`"))
    if decoded.problem:
        return parsed._replace(problem=Problem("unreadable", decoded.problem))
    return parsed


def parse_file(bank: Bank, path: str, raw: str, layout: Layout) -> ParsedFile:
    text = clean(raw)
    parsed = _parse_text(bank, path, text, layout)
    id_text = text_for_ids(raw)
    if id_text == text:
        return parsed
    return _with_ids_of(_parse_text(bank, path, id_text, layout), parsed)


def _with_ids_of(named: ParsedFile, parsed: ParsedFile) -> ParsedFile:
    """The same file, redacted in two ways, has the same things on the same lines."""
    from memory_bank.bank.task_order import with_ids_by_line

    whole, *parts = parsed.items
    part_ids = {item.entry.line: item.entry.id for item in named.items[1:]}
    task_ids = {task.line: task.id for task in named.tasks}
    links = [link for link in whole.links if link[0] != "content"]
    links += [link for link in named.items[0].links if link[0] == "content"]
    items = [whole._replace(links=links)]
    for part in parts:
        entry = part.entry._replace(id=part_ids.get(part.entry.line, part.entry.id))
        items.append(part._replace(entry=entry))
    tasks = with_ids_by_line(parsed.tasks, task_ids)
    return parsed._replace(items=items, tasks=tasks)


def _loose_task(entry: Entry, document: Document) -> Task:
    from memory_bank.bank.task_order import named_ids, read_priority

    task = Task(entry.id, entry.title, task_state(entry.status) or "open", entry.path, line=0)
    priority = read_priority(document.text("priority"))
    return task._replace(
        after=" ".join(named_ids(document.text("after"), [])),
        priority=task.priority if priority is None else priority,
    )


def _parse_text(bank: Bank, path: str, text: str, layout: Layout) -> ParsedFile:
    place = _place_of(bank, path, layout)
    is_captured = bank.scope == "private" and place.lasting[0] == "conversations"
    document = frontmatter.parse(text, CAPTURED_HEADER) if is_captured else frontmatter.parse(text)
    if layout.decisions_only:
        from memory_bank.bank import adr

        document = adr.as_record(document, place.name)
    title = title_of(document, place.stem)
    entry = _entry(bank, path, place, document, title)
    citations = parse_citations(document.items("code"), document.items("fingerprints"))
    details = written_details(document)._replace(
        code=citations, role=place.role, own_style=layout.decisions_only
    )

    tasks: list[Task] = []
    if entry.type == "task":
        tasks = [_loose_task(entry, document)]
    elif entry.type == "plan":
        from memory_bank.bank.plans import parse_plan

        plan = parse_plan(document, entry.id, path)
        tracked = bool(place.role or _written_id(document) or not layout.has_checklist)
        criteria = [criterion.text for criterion in plan.criteria]
        details = details._replace(goal=shorten(plan.goal, 600), criteria=criteria, tracked=tracked)
        tasks = plan.tasks if tracked else []
    elif entry.type == "session":
        details = details._replace(next=next_step_in(title.rest) or details.next)

    header_problem = document.problem or _date_problem(document)
    problem = Problem("front-matter", header_problem) if header_problem else None
    if line := conflict_line(text):
        entry = entry._replace(status="conflicted")
        problem = Problem("conflict", f"line {line} has an unresolved merge conflict; resolve it")

    links = [*header_links(document), *code_links(citations), *links_in(title.rest, path)]
    links += about_links(details.about)
    # A file that is read in place and was also imported shows once, for as long as the two are the same.
    if details.origin_sum:
        links.append(("copy-of", details.origin_sum))
    elif not place.folders and not layout.native:
        links.append(("content", derived_id(text)))

    whole = Item(entry._replace(extra=details.encoded()), title.rest, document.body_line, links)
    items = [whole] if line else _split_if_collection(whole, place, document)
    if not line and not layout.decisions_only and not _written_id(document):
        items, tasks = _as_other_tools_mean_it(items, tasks, place, document)
    items = [item._replace(links=[*item.links, *symptom_links(item.entry, item.text)]) for item in items]
    return ParsedFile(items, [task._replace(scope=bank.scope) for task in tasks], problem)


def _as_other_tools_mean_it(
    items: list[Item], tasks: list[Task], place: _Place, document: Document
) -> tuple[list[Item], list[Task]]:
    """A decision log gives its decisions and a file of tasks its tasks. Every entry keeps its ID."""
    from memory_bank.bank import task_files
    from memory_bank.bank.decision_log import is_decision_log
    from memory_bank.bank.sections import with_decisions

    whole, *parts = items
    entry = whole.entry
    if place.is_top_level and is_decision_log(place.stem):
        return with_decisions(items, document), tasks
    if not task_files.holds_tasks(place.lasting) or entry.type != "note" or document.text("type") == "note":
        return items, tasks
    path_parts = [*place.folders, place.name]
    if state := task_files.state_of_file(document, path_parts):
        entry = entry._replace(type="task", status=state)
        return [whole._replace(entry=entry), *parts], [_loose_task(entry, document)]
    if listed := task_files.listed_tasks(document, entry.id, entry.path):
        is_open = any(task.state in UNFINISHED for task in listed) and not task_files.is_put_away(path_parts)
        details = entry.details._replace(role="tasks", tracked=True)
        entry = entry._replace(type="plan", status="open" if is_open else "closed", extra=details.encoded())
        return [whole._replace(entry=entry), *parts], listed
    return items, tasks


def _place_of(bank: Bank, path: str, layout: Layout) -> _Place:
    *folders, name = relative(path, bank.root).split("/")
    if layout.decisions_only:  # its folders are categories, whatever they are called
        return _Place(folders, name, ["/".join([*folders, name])], role="")
    lasting = [folder for folder in folders if folder not in ("archive", "done")] + [name]
    role = hand_kept_role(name, layout.native) if len(lasting) == 1 else ""
    return _Place(folders, name, lasting, role)


def _date_problem(document: Document) -> str:
    for key in ("expires", "created" if document.text("created") else "date"):
        written = document.text(key)
        # A template's blank, such as YYYY-MM-DD, does no harm where it only says when a record was made.
        says_nothing = written.lower() in NO_EXPIRY if key == "expires" else not re.search(r"\d", written)
        if not says_nothing and not dates.tidy(written):
            return f"its `{key}: {shorten(written, 40)}` {dates.why_unread(written)}"
    return ""


def _written_id(document: Document) -> str:
    written = document.text("id")
    return written if re.fullmatch(r"[\w.-]{1,40}", written) else ""


def _entry(bank: Bank, path: str, place: _Place, document: Document, title: Title) -> Entry:
    kind = _type_of(place, document)
    words = title.text
    label = document.text("label")[:20]
    labelled = re.match(LABEL, words)
    if labelled and _is_own_label(labelled, document, kind):
        label = label or labelled[1]
        words = words[labelled.end() :] or words
    created = dates.tidy(document.text("created") or document.text("date")) or dates.find_date(place.name)
    written_tags = [*document.items("tags"), *inline_tags(title.rest)]
    status = document.text("status").lower()[:30]
    if re.search(OUTDATED, title.rest[:400]):
        status = "superseded"
    status = _status(kind, status, place)
    is_dropped_plan = kind == "plan" and status == "dropped"  # its reason holds, wherever it lies
    return Entry(
        id=_written_id(document) or derived_id(bank.scope_name, place.role or "/".join(place.lasting)),
        scope=bank.scope,
        mount=bank.mount,
        path=path,
        line=title.line,
        type=kind,
        status=status,
        title=shorten(words, 600),
        summary=summary_of(title.rest),
        tags=" ".join(sorted({tag for written in written_tags for tag in split_tags(written)})),
        created=created,
        time=dates.seconds(created),
        label=label,
        expires=dates.tidy(document.text("expires"))[:10],
        archived="archive" in place.folders and not is_dropped_plan,
    )


def _is_own_label(labelled: re.Match[str], document: Document, kind: EntryType) -> bool:
    """A title may also just begin with another record's label, or with something like one: "I-9 forms"."""
    if document.text("label"):
        return document.text("label") == labelled[1]
    is_set_off = labelled[0].rstrip()[-1] in ":：.—–-*"
    if _written_id(document):  # we write a record's label in its field
        return is_set_off and kind not in (*PLAIN_TYPES, "task")
    return is_set_off or not labelled.string[labelled.end() :][:1].islower()


def _split_if_collection(whole: Item, place: _Place, document: Document) -> list[Item]:
    """A log, a backlog or any long file without front matter holds many things, each an entry."""
    kind = whole.entry.type
    name = place.role or place.stem.lower()
    may_collect = (place.is_top_level or kind == "map") and kind != "plan" and not document.fields
    if not may_collect:
        return [whole]
    from memory_bank.bank.sections import COLLECTIONS, split_entries

    collects = name in COLLECTIONS or kind in ("page", "map") or len(whole.text) > LONG_TEXT
    if not collects:
        return [whole]
    entry = whole.entry._replace(line=1, type="page" if name in COLLECTIONS else kind)
    has_title = re.match(r"(?:(?!#).*\n)*# ", document.body[:3000])
    return split_entries(whole._replace(entry=entry, text=whole.text if has_title else document.body), name)


def _type_of(place: _Place, document: Document) -> EntryType:
    name = place.name.lower()
    by_folder = None if place.is_top_level else FOLDER_TYPES.get(place.lasting[0].lower())
    written = document.text("type").lower()
    if place.role == "checklist":
        return "plan"
    if place.role or (place.is_top_level and name in PROSE_NAMES):
        return "page"
    if name in ("readme.md", "superseded.md", "_recent.md") and not written and by_folder != "experiment":
        return "page"
    if by_folder in ("conversation", "daily") and written != by_folder:
        return "note"  # a folder of the user's that has the same name
    if by_folder in ("plan", "session", "map"):
        return by_folder
    if by_folder == "experiment" and len(place.lasting) > 2 and not written:
        return "report"
    if written == "experiment":
        return "experiment"
    return record_type(written) or by_folder or "note"


def _status(kind: EntryType, written: str, place: _Place) -> str:
    status = status_of(kind, written)
    # Other tools close a plan by moving it and leave its status as it was.
    is_put_away = any(folder in ("done", "superseded", "archive") for folder in place.folders)
    if kind == "plan" and is_put_away and status != "dropped":
        return "closed"
    return status


def title_of(document: Document, file_stem: str) -> Title:
    for number, line in prose_lines(document.body[:3000]):
        if (found := heading(line)) and found[1] and (found[0] == 1 or not document.text("title")):
            lines = document.body.split("\n")
            lines[number - 1] = ""
            return Title(found[1], document.body_line + number - 1, "\n".join(lines))
        if strip_comments(line).strip() and number > 6:
            break
    named = document.text("title") or document.text("name")
    from_name = re.sub(r"^\d{4}-\d\d-\d\d(_\d\d-?\d\d)?[_ -]|[_-]", " ", file_stem)
    return Title(one_line(named or from_name) or file_stem, 1, document.body)

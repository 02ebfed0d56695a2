"""Reading other tools' memory into records. Nothing here writes."""

import json
import os
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from memory_bank.bank import adr
from memory_bank.bank.entries import split_tags, title_of
from memory_bank.bank.layout import find_adr_folder, is_adr, is_markdown
from memory_bank.bank.model import RECORD_TYPES
from memory_bank.base import dates, frontmatter
from memory_bank.base.encoding import decode
from memory_bank.base.errors import Refusal
from memory_bank.base.files import is_inside, read_bytes
from memory_bank.base.frontmatter import Document
from memory_bank.base.markdown import heading, one_line, plain_newlines, shorten, strip_comments, summary_of

TYPE_OF_NAME = {"systempatterns": "pattern", "architecture": "pattern", "decisionlog": "decision"}
TYPE_OF_WORD = {"feedback": "lesson", "project": "context", "user": "context", "reference": "note"}
BANK_NAMES = {"projectbrief.md", "activecontext.md", "productcontext.md", "systempatterns.md", "brief.md"}
BOILERPLATE = (
    r"This file (tracks|records|provides|documents) |It is optional, but recommended|.{0,24}- Log of "
    r"updates made"
)
BEAD_STATES = {"closed": "done", "in_progress": "doing", "blocked": "paused", "deferred": "paused"}


class Found(NamedTuple):
    path: str
    title: str = ""
    text: str = ""
    type: str = "note"
    status: str = ""
    created: str = ""
    tags: Sequence[str] = ()
    label: str = ""
    part: str = ""  # tells apart the records of one file
    content: str = ""  # what, when it changes, makes this a new version
    skipped: str = ""  # why it is not imported


class OtherMemory(NamedTuple):
    tool: str  # a key of READERS
    path: str
    personal: bool = False


def tool_of(path: str) -> str:
    if os.path.isfile(path):
        return "beads" if path.endswith(".jsonl") else "markdown"
    names = {name.lower() for name in os.listdir(path)}
    if "issues.jsonl" in names:
        return "beads"
    if names & BANK_NAMES:
        return "cline"
    numbered = [name for name in names if is_adr(name)]
    return "adr" if numbered and re.search("adr|decision", os.path.basename(path).lower()) else "markdown"


def sources_in(project: str) -> Iterator[OtherMemory]:
    """What the project's own folders hold."""
    for name in (
        "memory-bank",
        ".memory-bank",
        ".kilocode/rules/memory-bank",
        ".kilo/rules/memory-bank",
        "cline_docs",
    ):
        if os.path.isdir(path := os.path.normpath(os.path.join(project, name))) and tool_of(path) == "cline":
            yield OtherMemory("cline", path)
    if folder := find_adr_folder(project):
        yield OtherMemory("adr", folder)
    for tool, name in (
        ("serena", ".serena/memories"),
        ("codebuddy", ".codebuddy/memory"),
        ("claude-code", ".claude/memory"),
        ("beads", ".beads"),
    ):
        if os.path.isdir(path := os.path.normpath(os.path.join(project, name))):
            yield OtherMemory(tool, path)
    # A folder of this name may as well hold code, so only typed notes count.
    if os.path.isdir(path := os.path.join(project, "memory")) and any(
        document.text("type") for _, _, document in _documents(path, project, lambda *_: None)
    ):
        yield OtherMemory("markdown", path)


def read_source(source: OtherMemory, limit: str) -> list[Found]:
    """Links are followed only as far as `limit`."""
    found: list[Found] = []
    if source.tool == "beads":
        path = source.path if os.path.isfile(source.path) else os.path.join(source.path, "issues.jsonl")
        return (
            list(_beads(path))
            if os.path.isfile(path) and is_inside(path, limit)
            else [Found(path, skipped="it is missing")]
        )

    def skip(path: str, why: str) -> None:
        found.append(Found(path, skipped=why))

    for path, text, document in _documents(source.path, limit, skip):
        name = os.path.splitext(os.path.basename(path))[0]
        if reason := _why_skipped(source.tool, name, document):
            found.append(Found(path, skipped=reason))
        elif name.lower() == "decisionlog" and re.search(r"(?m)^## Decision\s*$", text):
            found += [each._replace(content=text) for each in _decision_log(path, document)]
        else:
            found.append(_whole(source.tool, path, name, document)._replace(content=text))
    return found


def _documents(top: str, limit: str, skip: Callable[[str, str], None]) -> Iterator[tuple[str, str, Document]]:
    walked = os.walk(top) if os.path.isdir(top) else [(os.path.dirname(top), [], [os.path.basename(top)])]
    # In a bank that we share with another tool, the folders and these names are ours.
    is_bank = os.path.basename(top) == ".memory-bank"
    ours = ("INSTRUCTIONS.md", "STATUS.md", "plan.md", "BACKLOG.md", "README.md") if is_bank else ()
    for parent, below, names in walked:
        below[:] = sorted(name for name in below if name[0] != "." and name != "node_modules" and not is_bank)
        for path in (
            os.path.join(parent, name) for name in sorted(names) if is_markdown(name) and name not in ours
        ):
            try:
                if not is_inside(path, limit):
                    raise Refusal("it is a link that leads elsewhere")
                if not (file := decode(read_bytes(path))).codec:
                    raise Refusal(file.problem)
                yield path, (text := plain_newlines(file.text)), frontmatter.parse(text)
            except (OSError, Refusal) as error:
                skip(path, str(error))


def _said(text: str) -> list[str]:
    """The lines that someone filled in."""
    lines = (line.strip() for line in strip_comments(text).split("\n"))
    return [
        line
        for line in lines
        if line.strip("-*_= ") and not heading(line) and not re.match(BOILERPLATE, line)
    ]


def _why_skipped(tool: str, name: str, document: Document) -> str:
    said = _said(document.body)
    if tool == "adr":
        return "" if is_adr(f"{name}.md") else "it is a template or an index"
    if not said and not document.text("description"):
        return "it is empty, or a template that was never filled in"
    links = sum(bool(re.match(r"(?:[-*+]|\d+\.|\|) *(?:\**\[.+\]\(.+\)|\[\[)", line)) for line in said)
    is_index = name.lower() in ("memory", "index", "readme") and links >= 0.8 * len(said)
    return (
        "it is an index"
        if is_index
        else "it is generated"
        if "<!-- generated by memory-bank" in document.body[:60]
        else ""
    )


def _whole(tool: str, path: str, name: str, document: Document) -> Found:
    document = adr.as_record(document, os.path.basename(path)) if tool == "adr" else document
    title, _, text = title_of(document, name)
    written = document.text("type").lower()
    usual = "context" if tool in ("cline", "serena", "codebuddy") else "note"
    kind = (
        written
        if written in RECORD_TYPES
        else TYPE_OF_WORD.get(written) or TYPE_OF_NAME.get(name.lower(), usual)
    )
    if not re.search(r"[^\W\d]", title):  # a daily log, titled by its date
        title = shorten(f"{title} {'; '.join(re.findall(r'(?m)^## +(.+)', text)) or summary_of(text)}", 160)
    description = document.text("description")
    text = "\n".join(line for line in text.split("\n") if not re.match(BOILERPLATE, line))
    text = f"{description}\n\n{text.lstrip()}" if description and description not in text else text
    created = dates.tidy(document.text("created") or document.text("date")) or dates.find_date(name)
    tags = [tag for each in document.items("tags") for tag in split_tags(each)]
    return Found(
        path, title, text, kind, document.text("status").lower(), created, tags, document.text("label")
    )


def _decision_log(path: str, document: Document) -> Iterator[Found]:
    """Roo repeats sibling headings, and one decision runs from one "Decision" to the next."""
    for text in re.split(r"(?m)^(?=## Decision\s*$)", document.body):
        if said := _said(text):
            title = shorten(re.sub(r"^[-* ]*\[?[\d: -]{10,19}\]?[ :-]*", "", said[0]) or said[0], 160)
            yield Found(path, title, text, "decision", created=dates.find_date(text), part=said[0][:80])


def _beads(path: str) -> Iterator[Found]:
    for number, line in enumerate(decode(read_bytes(path, 100_000_000)).text.split("\n"), 1):
        try:
            issue: Any = json.loads(line) if line.strip() else {"status": "tombstone"}
            if issue.get("status") == "tombstone":
                continue
            needs = [
                f"- {each.get('type')}: {each.get('depends_on_id')}"
                for each in issue.get("dependencies") or ()
            ]
            more = {
                "Design": issue.get("design"),
                "Acceptance": issue.get("acceptance_criteria"),
                "Notes": issue.get("notes"),
                "Dependencies": "\n".join(needs),
            }
            parts = [
                issue.get("description"),
                *(f"## {name}\n\n{text}" for name, text in more.items() if text),
                f"beads: {issue['id']}",
            ]
            status, text = BEAD_STATES.get(issue.get("status"), "open"), "\n\n".join(filter(None, parts))
            tags = split_tags(" ".join([*(issue.get("labels") or ()), issue.get("issue_type") or ""]))
            created = dates.tidy(str(issue.get("created_at"))[:19])
            yield Found(
                path,
                one_line(issue["title"]),
                text,
                "task",
                status,
                created,
                tags,
                part=str(issue["id"]),
                content=f"{issue['title']}{status}{text}",
            )
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            yield Found(path, skipped=f"line {number} is not an issue")

"""Reading other tools' memory into records. Nothing here writes."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from memory_bank.bank import adr
from memory_bank.bank.entries import title_of
from memory_bank.bank.fields import split_tags
from memory_bank.bank.foreign.found import Found
from memory_bank.bank.foreign.tracker_folders import trackers_in
from memory_bank.bank.layout import find_adr_folder, is_adr, is_markdown
from memory_bank.bank.model import RECORD_TYPES
from memory_bank.base import dates, frontmatter
from memory_bank.base.encoding import Decoded, decode
from memory_bank.base.errors import Refusal
from memory_bank.base.files import is_inside, read_bytes
from memory_bank.base.frontmatter import Document
from memory_bank.base.markdown import heading, plain_newlines, shorten, strip_comments, summary_of

TYPE_OF_NAME = {"systempatterns": "pattern", "architecture": "pattern", "decisionlog": "decision"}
TYPE_OF_WORD = {"feedback": "lesson", "project": "context", "user": "context", "reference": "note"}
BANK_NAMES = {"projectbrief.md", "activecontext.md", "productcontext.md", "systempatterns.md", "brief.md"}
BOILERPLATE = (
    r"This file (tracks|records|provides|documents) |It is optional, but recommended|.{0,24}- Log of "
    r"updates made"
)
CLINE_FOLDERS = (
    "memory-bank",
    ".memory-bank",
    ".kilocode/rules/memory-bank",
    ".kilo/rules/memory-bank",
    "cline_docs",
)
TOOL_FOLDERS = {
    "serena": ".serena/memories",
    "codebuddy": ".codebuddy/memory",
    "claude-code": ".claude/memory",
    "beads": ".beads",
}
# In a bank that we share with another tool, the folders and these names are ours.
OUR_NAMES = ("INSTRUCTIONS.md", "STATUS.md", "plan.md", "BACKLOG.md", "README.md")


class OtherMemory(NamedTuple):
    tool: str  # the tool that wrote it
    path: str
    personal: bool = False


class MarkdownFile(NamedTuple):
    path: str
    text: str
    document: Document
    problem: str = ""  # why it could not be read
    guess: str = ""  # at its encoding


def tool_of(path: str) -> str:
    if os.path.isfile(path):
        return "beads" if path.endswith(".jsonl") else "markdown"
    names = {name.lower() for name in os.listdir(path)}
    if "issues.jsonl" in names:
        return "beads"
    if names & BANK_NAMES:
        return "cline"
    is_named_for_decisions = re.search("adr|decision", os.path.basename(path).lower())
    return "adr" if is_named_for_decisions and any(map(is_adr, names)) else "markdown"


def sources_in(project: str) -> Iterator[OtherMemory]:
    """What the project's own folders hold."""
    for name in CLINE_FOLDERS:
        path = os.path.normpath(os.path.join(project, name))
        if os.path.isdir(path) and tool_of(path) == "cline":
            yield OtherMemory("cline", path)
    if folder := find_adr_folder(project):
        yield OtherMemory("adr", folder)
    for tool, name in TOOL_FOLDERS.items():
        path = os.path.normpath(os.path.join(project, name))
        if os.path.isdir(path):
            yield OtherMemory(tool, path)
    yield from (OtherMemory(tool, root) for tool, root in trackers_in(project))
    # A folder of this name may as well hold code, so only typed notes count.
    path = os.path.join(project, "memory")
    if os.path.isdir(path) and any(file.document.text("type") for file in markdown_files(path, project)):
        yield OtherMemory("markdown", path)


def read_source(source: OtherMemory, limit: str) -> list[Found]:
    """Links are followed only as far as `limit`."""
    found: list[Found] = []
    for path, text, document, problem, guess in markdown_files(source.path, limit):
        name = os.path.splitext(os.path.basename(path))[0]
        if reason := problem or _why_skipped(source.tool, name, document):
            found.append(Found(path, skipped=reason))
        elif name.lower() == "decisionlog" and re.search(r"(?m)^## Decision\s*$", text):
            found += [
                decision._replace(content=text, guess=guess) for decision in _decision_log(path, document)
            ]
        else:
            found.append(_whole(source.tool, path, name, document)._replace(content=text, guess=guess))
    return found


def markdown_files(top: str, limit: str) -> Iterator[MarkdownFile]:
    for path in _markdown_paths(top):
        try:
            decoded = _decoded(path, limit)
        except (OSError, Refusal) as error:
            yield MarkdownFile(path, "", Document({}, ""), problem=str(error))
        else:
            text = plain_newlines(decoded.text)
            yield MarkdownFile(path, text, frontmatter.parse(text), guess=decoded.problem)


def _markdown_paths(top: str) -> Iterator[str]:
    if not os.path.isdir(top):
        if is_markdown(os.path.basename(top)):
            yield top
        return
    is_bank = os.path.basename(top) == ".memory-bank"
    for parent, below, names in os.walk(top):
        for name in sorted(names):
            if is_markdown(name) and not (is_bank and name in OUR_NAMES):
                yield os.path.join(parent, name)
        if is_bank:
            return
        below[:] = sorted(name for name in below if not name.startswith(".") and name != "node_modules")


def _decoded(path: str, limit: str) -> Decoded:
    if not is_inside(path, limit):
        raise Refusal("it is a link that leads elsewhere")
    decoded = decode(read_bytes(path))
    if not decoded.codec:
        raise Refusal(decoded.problem)
    return decoded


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
    if name.lower() in ("memory", "index", "readme") and links >= 0.8 * len(said):
        return "it is an index"
    if "<!-- generated by memory-bank" in document.body[:60]:
        return "it is generated"
    return ""


def _whole(tool: str, path: str, name: str, document: Document) -> Found:
    if tool == "adr":
        document = adr.as_record(document, os.path.basename(path))
    title, _, text = title_of(document, name)
    if not re.search(r"[^\W\d]", title):  # a daily log, titled by its date
        topics = "; ".join(re.findall(r"(?m)^## +(.+)", text)) or summary_of(text)
        title = shorten(f"{title} {topics}", 160)
    text = "\n".join(line for line in text.split("\n") if not re.match(BOILERPLATE, line))
    description = document.text("description")
    if description and description not in text:
        text = f"{description}\n\n{text.lstrip()}"
    return Found(
        path,
        title=title,
        text=text,
        type=_record_type(tool, name, document.text("type").lower()),
        status=document.text("status").lower(),
        created=dates.tidy(document.text("created") or document.text("date")) or dates.find_date(name),
        tags=[tag for item in document.items("tags") for tag in split_tags(item)],
        label=document.text("label"),
    )


def _record_type(tool: str, name: str, written: str) -> str:
    if written in RECORD_TYPES:
        return written
    if written in TYPE_OF_WORD:
        return TYPE_OF_WORD[written]
    if name.lower() in TYPE_OF_NAME:
        return TYPE_OF_NAME[name.lower()]
    return "context" if tool in ("cline", "serena", "codebuddy") else "note"


def _decision_log(path: str, document: Document) -> Iterator[Found]:
    """Roo repeats sibling headings, and one decision runs from one "Decision" to the next."""
    for text in re.split(r"(?m)^(?=## Decision\s*$)", document.body):
        if said := _said(text):
            first_line = said[0]
            undated = re.sub(r"^[-* ]*\[?[\d: -]{10,19}\]?[ :-]*", "", first_line)
            yield Found(
                path,
                title=shorten(undated or first_line, 160),
                text=text,
                type="decision",
                created=dates.find_date(text),
                part=first_line[:80],
            )

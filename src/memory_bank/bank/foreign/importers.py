"""Reading other tools' memory into records. Nothing here writes."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from memory_bank.bank import adr, task_files
from memory_bank.bank.boilerplate import said_in, without_boilerplate
from memory_bank.bank.decision_log import decisions_in, is_decision_log
from memory_bank.bank.entries import title_of
from memory_bank.bank.fields import split_tags
from memory_bank.bank.foreign.found import Found
from memory_bank.bank.foreign.tracker_folders import trackers_in
from memory_bank.bank.layout import find_adr_folder, is_adr, is_markdown
from memory_bank.bank.model import RECORD_TYPES, UNFINISHED
from memory_bank.base import dates, frontmatter
from memory_bank.base.encoding import Decoded, decode
from memory_bank.base.errors import Refusal
from memory_bank.base.files import is_inside, read_bytes, relative
from memory_bank.base.frontmatter import Document
from memory_bank.base.markdown import plain_newlines, shorten, summary_of

TYPE_OF_NAME = {"systempatterns": "pattern", "architecture": "pattern", "decisionlog": "decision"}
TYPE_OF_WORD = {"feedback": "lesson", "project": "context", "user": "context", "reference": "note"}
BANK_NAMES = {"projectbrief.md", "activecontext.md", "productcontext.md", "systempatterns.md", "brief.md"}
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
        else:
            found += _records_of(source, name, MarkdownFile(path, text, document, guess=guess))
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


def _why_skipped(tool: str, name: str, document: Document) -> str:
    said = said_in(document.body)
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
    text = without_boilerplate(text)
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


def _records_of(source: OtherMemory, name: str, file: MarkdownFile) -> list[Found]:
    whole = _whole(source.tool, file.path, name, file.document)._replace(content=file.text, guess=file.guess)
    if is_decision_log(name) and (decisions := list(_decision_log(whole, file.document.body))):
        return _told_apart(decisions)
    parts = relative(file.path, source.path).split("/")
    if source.tool != "cline":  # such as a bank's `tasks` that was named by itself
        parts = [os.path.basename(source.path), *parts] if file.path != source.path else [f"{name}.md"]
    if task_files.holds_tasks(parts) and not file.document.text("type"):
        return _told_apart(_tasks(whole, file.document, parts))
    return [whole]


def _told_apart(records: list[Found]) -> list[Found]:
    seen: Counter[str] = Counter()
    numbered = []
    for found in records:
        seen[found.part] += 1
        count = seen[found.part]
        numbered.append(found._replace(part=f"{found.part} ({count})") if count > 1 else found)
    return numbered


def _decision_log(whole: Found, body: str) -> Iterator[Found]:
    """Its decisions, and then whatever else it says."""
    lines = body.split("\n")
    decisions = decisions_in(body)
    log = whole._replace(type="decision", status="", label="")
    for decision in decisions:
        text = "\n".join(lines[number] for number in decision.numbers)
        yield log._replace(
            title=decision.title, text=text, created=decision.date, part=decision.first_line[:80]
        )
    taken = {number for decision in decisions for number in decision.numbers}
    rest = without_boilerplate("\n".join(line for number, line in enumerate(lines) if number not in taken))
    if decisions and (said := said_in(rest)):
        yield log._replace(text=re.sub(r"\A\s*# .*", "", rest), part=said[0][:80])


def _tasks(whole: Found, document: Document, parts: list[str]) -> list[Found]:
    if state := task_files.state_of_file(document, parts):
        # The first release made a note of it, which an unfinished task has to replace.
        content = f"{state}{whole.content}" if state in UNFINISHED else whole.content
        return [whole._replace(type="task", status=state, content=content)]
    if task_files.is_put_away(parts):
        return [whole]
    tasks = [
        Found(
            whole.path,
            title=task.text,
            text=f"Under “{task.stage}”." if task.stage else "",
            type="task",
            status=task.state,
            part=task.text[:80],
            content=f"{task.state}{task.text}",
            is_only_an_update=task.state not in UNFINISHED,
        )
        for task in task_files.listed_tasks(document, "", whole.path)
    ]
    return [whole, *tasks]

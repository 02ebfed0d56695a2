"""Pages: generated views of the records.

Every line ends in a comment with a checksum of its words and, for a task, its ID and the state that was
rendered. A page therefore shows by itself what a person changed, however old the copy that they edited.
"""

import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from memory_bank.bank.model import RECORD_TYPES, UNFINISHED, Entry, EntryType, Task
from memory_bank.bank.page_files import seal
from memory_bank.bank.tasks import BOXES
from memory_bank.base.light_typing import NamedTuple
from memory_bank.base.markdown import shorten

LISTED_TYPES: tuple[EntryType, ...] = ("plan", *RECORD_TYPES, "experiment", "report")
WHITE_SPACE = b" \t\r\n"  # editors change it without being asked

Linker = Callable[[Entry], str]


def checksum(text: str) -> str:
    words = text.encode(errors="replace").translate(None, WHITE_SPACE)
    return f"{zlib.crc32(words) & 0xFFFFFF:06x}"


def bare_words(text: str) -> str:
    """The text without what a formatter may change: white space, escapes and emphasis."""
    plain = text
    if "\\" in plain:
        plain = re.sub(r"\\+(?=[!-/:-@[-`{-~])", "", plain)
    if "&" in plain:
        import html

        plain = html.unescape(plain)
    plain = plain.replace("*", "")
    if "\\" in plain:
        plain = re.sub(r"\\+", r"\\", plain)
    if "](" in plain and "%" in plain:
        from urllib.parse import unquote

        plain = unquote(plain)
    if "](<" in plain:
        plain = re.sub(r"\]\(<([^<>]*)>\)", r"](\1)", plain)
    if "_" in plain:
        plain = re.sub(r"\b_+|(?<!_)_+\b", "", plain)
    return "".join(plain.split())


def words_sum(text: str) -> str:
    return checksum(bare_words(text))


def has_sum(text: str, expected: str) -> bool:
    """The first release's comments hold the checksum of the text with its escapes and emphasis."""
    return expected in (words_sum(text), checksum(text))


class Contents(NamedTuple):
    """What the pages list, newest first."""

    listing: Callable[[EntryType, bool], bytes]  # for a type, one of each record's `entry_lines`
    plans: list[Entry]
    sessions: list[Entry]
    tasks: list[Task]


def render_pages(contents: Contents, words: dict[str, str], link: Linker) -> dict[str, bytes]:
    """Each page by name."""

    def sections(*kinds: EntryType, full: bool = True) -> Iterator[bytes]:
        for kind in kinds:
            if listing := contents.listing(kind, full):
                yield _encoded(_heading(f"## {words['type_' + kind]}"))
                yield listing

    bodies: dict[str, Iterable[bytes]] = {
        "checklist.md": map(_encoded, _checklist(contents.plans, contents.tasks, words, link)),
        "progress.md": map(_encoded, _progress(contents.sessions, words, link)),
        "lessons.md": sections("lesson", "obstacle"),
        "RESEARCH.md": sections("hypothesis", "experiment"),
        "INDEX.md": sections(*LISTED_TYPES, full=False),
    }
    return {name: _page(name.lower().removesuffix(".md"), lines, words) for name, lines in bodies.items()}


def _page(key: str, lines: Iterable[bytes], words: dict[str, str]) -> bytes:
    title = _line(f"# {words['page_' + key]}")
    explanation = _line(f"> {words['from_' + key]} {words['page_edits']}")
    body = b"\n".join([_encoded(title), b"", _encoded(explanation), *lines, b""])
    return seal(body) + b"\n" + body


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")


def _line(text: str) -> str:
    return f"{text} <!--mb {words_sum(text.removeprefix('- '))}-->"


def _heading(text: str) -> str:
    return f"\n{_line(text)}\n"


def _link(entry: Entry, link: Linker) -> str:
    name = entry.name.replace("[", "\\[").replace("]", "\\]").replace("<", "\\<")
    return f"[{name}]({link(entry)})"


def shown_summary(entry: Entry) -> str:
    return shorten(entry.details.outcome or re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", entry.summary), 240)


def entry_lines(entry: Entry, link: Linker) -> tuple[str, str]:
    """A record's line without and with what it says."""
    line = f"- {_link(entry, link)} · `{entry.id}`"
    if entry.status != "active":
        line += f" · {entry.status}"
    said = shown_summary(entry)
    long_line = f"{line} — {said}" if said else line
    return _line(line), _line(long_line)


def _progress(sessions: list[Entry], words: dict[str, str], link: Linker) -> Iterator[str]:
    for day, group in groupby(sessions, lambda entry: entry.created[:10]):
        yield _heading(f"## {day}")
        for entry in group:
            yield _session_line(entry, words, link)


def _session_line(entry: Entry, words: dict[str, str], link: Linker) -> str:
    details = entry.details
    facts = [_link(entry, link), details.client, details.branch]
    if entry.type == "conversation":
        facts.append(words["unreviewed"])
    time_of_day = entry.created[11:16]
    line = f"- {time_of_day} {' · '.join(filter(None, facts))}"
    if details.next:
        line += f" — {words['next']}: {shorten(details.next, 300)}"
    return _line(line)


def _checklist(plans: list[Entry], tasks: list[Task], words: dict[str, str], link: Linker) -> Iterator[str]:
    by_plan_path: dict[str, list[Task]] = {}
    loose = []
    for task in tasks:
        if task.plan:
            by_plan_path.setdefault(task.path, []).append(task)
        else:
            loose.append(task)
    for plan in plans:
        if plan.status == "open" and plan.path in by_plan_path:
            yield _heading(f"## {_link(plan, link)}").rstrip()
            for stage, group in groupby(by_plan_path[plan.path], lambda task: task.stage):
                yield _heading(f"### {stage}") if stage else ""
                yield from (_task_line(task) for task in group)
    if loose:
        yield _heading(f"## {words['loose_tasks']}")
        unfinished_first = sorted(loose, key=lambda task: task.state not in UNFINISHED)
        yield from (_task_line(task) for task in unfinished_first)


def _task_line(task: Task) -> str:
    return f"- {BOXES[task.state]} {task.text} <!--mb {words_sum(task.text)} {task.id} {task.state}-->"

"""Splitting a hand-kept file that holds many things, such as a log or a backlog, into its entries."""

import os
import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from memory_bank.bank.boilerplate import said_in
from memory_bank.bank.decision_log import decisions_in
from memory_bank.bank.links import links_in
from memory_bank.bank.model import LABEL, OUTDATED, Details, Entry, EntryType, first_status
from memory_bank.bank.parsed import Item
from memory_bank.base import dates
from memory_bank.base.frontmatter import Document
from memory_bank.base.markdown import heading, next_step_in, one_line, prose_lines, shorten, summary_of
from memory_bank.base.names import derived_id

BOLD_MARK = r"(?a)(?<!\w)\*\*|\*\*(?!\w)"  # and not the power in 2**31


class Collection(NamedTuple):
    """A kind of file that holds many entries."""

    entry_type: EntryType
    bullet_depth: int = 0  # under a heading of at most this level, every bullet is an entry


# By file name.
COLLECTIONS = {
    "progress": Collection("session"),
    "progress-archive": Collection("session"),
    "lessons": Collection("lesson", bullet_depth=2),
    "backlog": Collection("idea", bullet_depth=6),
    "decisions": Collection("decision", bullet_depth=2),
    "adr": Collection("decision"),
}
LABEL_TYPES: dict[str, EntryType] = {
    "ADR": "decision",
    "AGR": "decision",
    "H": "hypothesis",
    "EXP": "experiment",
    "I": "idea",
    "L": "lesson",
}
STATUS_SIGNS: dict[EntryType, dict[str, str]] = {
    "idea": {r"\b(DONE|RESOLVED)\b|^✅|~~": "done", r"\bDECLINED\b": "declined", r"\bPLANNED\b": "planned"},
    "hypothesis": {"✅": "confirmed", "❌": "refuted", "🔬": "testing"},
    "decision": {"(?i)super[sc]eded by": "superseded"},
    "session": {r"(?i)^auto-capture\b|^NOTE: /mb done": "empty"},
}
# These list ideas and decisions that are defined elsewhere.
MENTIONS_ONLY = ("status.md", "plan.md", "roadmap.md")
# Our one-line links in other tools' pages repeat records that have files of their own.
OUR_LINK = "<!-- memory-bank link -->"
BULLET_OR_ROW = r"(?:[-*+] |\d{1,3}\. |\| *)(\S.*)"


class Part(NamedTuple):
    """The lines of one entry."""

    first_line: str  # without its Markdown marks
    level: int  # 0 for a bullet or a table row
    date: str
    numbers: list[int]  # of its lines, counted from 0

    @property
    def is_section(self) -> bool:
        return self.level > 0


def split_entries(whole: Item, name: str) -> list[Item]:
    """The file itself with whatever precedes its first entry, and then the entries."""
    collection = COLLECTIONS.get(name, Collection(whole.entry.type))
    path = whole.entry.path
    lines = ["" if OUR_LINK in line else line for line in whole.text.split("\n")]
    preamble, *parts = _parts(lines, collection)

    text = _text(lines, preamble.numbers)
    # A link in the text belongs to the entry that it stands in.
    file_links = [(kind, target) for kind, target in whole.links if kind not in ("link", "wiki")]
    items = [whole._replace(text=text, links=[*file_links, *links_in(text, path)])]

    seen: Counter[str] = Counter()
    for part in parts:
        text = _text(lines, part.numbers)
        body = "\n" + text.partition("\n")[2] if part.is_section else text
        if not body.strip(" \n-*_") and not _is_labelled(part.first_line):
            continue
        key = part.date + part.first_line
        seen[key] += 1
        entry_id = derived_id(whole.entry.id, part.date, part.first_line, str(seen[key]))
        entry = _entry(whole, part, body, collection.entry_type)._replace(id=entry_id)
        items.append(Item(entry, body, text_line=entry.line, links=list(links_in(text, path))))
    return [items[0], *_in_order_within_days(items[1:])]


def with_decisions(items: list[Item], document: Document) -> list[Item]:
    """The entries of a decision log, with one for each decision in place of those that held its lines."""
    whole, *parts = items
    lines = ["" if OUR_LINK in line else line for line in document.body.split("\n")]
    decisions = decisions_in("\n".join(lines))
    starts = {document.body_line + decision.numbers[0] for decision in decisions}
    if not decisions or any(part.entry.label and part.entry.line not in starts for part in parts):
        return items

    ids = {part.entry.line: part.entry.id for part in parts}
    labelled = {part.entry.line: part.entry for part in parts if part.entry.label}
    log = whole._replace(text_line=document.body_line)
    seen: Counter[str] = Counter()
    found = []
    for decision in decisions:
        text = _text(lines, decision.numbers)
        entry = _entry(log, Part(decision.title, 2, decision.date, decision.numbers), text, "decision")
        seen[decision.first_line] += 1
        new_id = derived_id(whole.entry.id, "decision", decision.first_line, str(seen[decision.first_line]))
        entry = labelled.get(entry.line, entry)._replace(
            id=ids.get(entry.line, new_id), created=entry.created, time=entry.time, extra=entry.extra
        )
        found.append(Item(entry, text, text_line=entry.line, links=list(links_in(text, entry.path))))

    taken = {document.body_line + number for decision in decisions for number in decision.numbers}
    page = whole._replace(entry=whole.entry._replace(type="page"))
    rest = [
        _without_lines(item, taken)
        for item in [page, *parts]
        if item is page or item.entry.line not in starts
    ]
    return [*rest, *_in_order_within_days(found)]


def _without_lines(item: Item, taken: set[int]) -> Item:
    """An entry with nothing left is in no list, and still answers to its ID."""
    lines = enumerate(item.text.split("\n"), item.text_line)
    text = "\n".join("" if number in taken else line for number, line in lines)
    status = item.entry.status if said_in(text) or item.entry.is_whole_file else "empty"
    entry = item.entry._replace(status=status, summary=summary_of("\n".join(said_in(text))))
    return item._replace(entry=entry, text=text)


def _in_order_within_days(items: list[Item]) -> list[Item]:
    """Of two entries with one date the lower counts as the later, unless the file runs newest first."""
    steps = list(pairwise(item.entry.time for item in items if item.entry.time))
    if sum(upper > lower for upper, lower in steps) <= sum(upper < lower for upper, lower in steps):
        return items
    below: Counter[float] = Counter()
    ordered = []
    for item in reversed(items):
        time = item.entry.time
        if time:
            item = item._replace(entry=item.entry._replace(time=time + below[time] / 1000))
            below[time] += 1
        ordered.append(item)
    return ordered[::-1]


def _parts(lines: list[str], collection: Collection) -> list[Part]:
    """The first part is what precedes every entry."""
    section = Part("", level=1, date="", numbers=[])
    parts = [section]
    current = section  # the section, or a bullet in it
    day = ""
    holds_subsections = False
    in_prose = {number - 1 for number, _ in prose_lines("\n".join(lines))}
    for number, line in enumerate(lines):
        prose = line if number in in_prose else ""
        level, title = heading(prose) or (0, "")
        if level in (1, 2):
            day = dates.find_date(title)
            holds_subsections = _is_labelled(title) or _is_one_session(title, day, collection)

        if level in (1, 2) or (level == 3 and (not holds_subsections or "Auto-capture" in line)):
            section = Part(title, level, date=dates.find_date(title) or day, numbers=[])
            current = section
            parts.append(current)
        elif words := _bullet_entry(prose, section, collection):
            current = Part(words, level=0, date=dates.find_date(words), numbers=[])
            parts.append(current)
        elif line[:1].strip():  # only indented and blank lines carry a bullet on
            current = section
        current.numbers.append(number)
    return parts


def _is_labelled(text: str) -> bool:
    return bool(re.match(LABEL, text))


def _is_one_session(title: str, day: str, collection: Collection) -> bool:
    """In a log, a dated heading with a topic is one session, whose subheadings are its parts."""
    if collection.entry_type != "session" or not day:
        return False
    topic = re.sub(dates.DATE_IN_TEXT, "", title)
    return bool(topic.strip(" —–-:"))


def _bullet_entry(line: str, section: Part, collection: Collection) -> str:
    """The words of a bullet or a table row, if it starts an entry of its own."""
    match = re.match(BULLET_OR_ROW, line)
    if not match or collection.entry_type == "session" or _is_labelled(section.first_line):
        return ""
    is_listed = section.level <= collection.bullet_depth and not line.startswith("|")
    return match[1] if is_listed or _is_labelled(match[1]) else ""


def _text(lines: list[str], numbers: list[int]) -> str:
    """The lines, with those between them that belong to other entries left blank."""
    if not numbers:
        return ""
    own = set(numbers)
    return "\n".join(lines[number] if number in own else "" for number in range(numbers[0], numbers[-1] + 1))


def _entry(whole: Item, part: Part, body: str, kind: EntryType) -> Entry:
    title = part.first_line
    label = ""
    labelled = re.match(LABEL, title)
    if labelled and os.path.basename(whole.entry.path).lower() not in MENTIONS_ONLY:
        label = labelled[1]
        kind = LABEL_TYPES.get(label.partition("-")[0], "note")
        first_cell = title[labelled.end() :].strip("| ").split(" | ")[0]
        title = first_cell or label
    elif (kind == "session" and not part.date) or (kind == "idea" and part.is_section):
        kind = "page"

    details = Details(end=whole.text_line + part.numbers[-1])
    if kind == "session":
        title = _session_topic(title) or summary_of(body)
        details = details._replace(next=next_step_in(body))
    return whole.entry._replace(
        line=whole.text_line + part.numbers[0],
        type=kind,
        status=_status(kind, part.first_line, body),
        title=shorten(one_line(re.sub(BOLD_MARK, "", title)), 200),
        summary=summary_of(body) if part.is_section else "",
        created=part.date,
        time=dates.seconds(part.date),
        label=label,
        extra=details.encoded(),
    )


def _session_topic(title: str) -> str:
    topic = re.sub(rf"^\[?{dates.DATE_IN_TEXT}\]?[\s—–:-]*", "", title)
    return topic[1:-1] if re.fullmatch(r"\(.*\)", topic) else topic


def _status(kind: EntryType, first_line: str, body: str) -> str:
    if re.search(OUTDATED, first_line + body):
        return "superseded"
    for sign, status in STATUS_SIGNS.get(kind, {}).items():
        if re.search(sign, first_line):
            return status
    return first_status(kind)

"""Splitting a hand-kept file that holds many things, such as a log or a backlog, into its entries."""

import os
import re
from collections import Counter
from typing import NamedTuple

from memory_bank.bank.links import links_in
from memory_bank.bank.model import LABEL, OUTDATED, Details, Entry, EntryType, Item, first_status
from memory_bank.base import dates
from memory_bank.base.markdown import heading, next_step_in, one_line, prose_lines, shorten, summary_of
from memory_bank.base.names import derived_id

# By file name: what its entries are, and how deep a heading may be for each bullet under it to be one.
COLLECTIONS: dict[str, tuple[EntryType, int]] = {
    "progress": ("session", 0),
    "progress-archive": ("session", 0),
    "lessons": ("lesson", 2),
    "backlog": ("idea", 6),
    "decisions": ("decision", 2),
    "adr": ("decision", 0),
}
LABEL_TYPES: dict[str, EntryType] = {
    "ADR": "decision",
    "AGR": "decision",
    "H": "hypothesis",
    "EXP": "experiment",
    "I": "idea",
    "L": "lesson",
}
STATUS_SIGNS = {
    "idea": {r"\b(DONE|RESOLVED)\b|^✅|~~": "done", r"\bDECLINED\b": "declined", r"\bPLANNED\b": "planned"},
    "hypothesis": {"✅": "confirmed", "❌": "refuted", "🔬": "testing"},
    "decision": {"(?i)superseded by": "superseded"},
    "session": {r"(?i)^auto-capture\b|^NOTE: /mb done": "empty"},
}
# These list ideas and decisions that are defined elsewhere.
MENTIONS_ONLY = ("status.md", "plan.md", "roadmap.md")
# Our one-line links in other tools' pages repeat records that have files of their own.
OUR_LINK = "<!-- memory-bank link -->"


class Part(NamedTuple):
    first_line: str  # without its Markdown marks
    level: int  # 0 for a bullet or a table row
    date: str
    numbers: list[int]  # of its lines


def split_entries(whole: Item, name: str) -> list[Item]:
    """The file itself with whatever precedes its first entry, and then the entries."""
    kind, bullet_depth = COLLECTIONS.get(name, (whole.entry.type, 0))
    lines = ["" if OUR_LINK in line else line for line in whole.text.split("\n")]
    preamble, *parts = _parts(lines, kind == "session", bullet_depth)
    text, of_file = (
        _text(lines, preamble.numbers),
        [each for each in whole.links if each[0] not in ("link", "wiki")],
    )
    items = [whole._replace(text=text, links=[*of_file, *links_in(text, whole.entry.path)])]
    seen: Counter[str] = Counter()
    for part in parts:
        text = _text(lines, part.numbers)
        body = "\n" + text.partition("\n")[2] if part.level else text
        if not body.strip(" \n-*_") and not re.match(LABEL, part.first_line):
            continue
        seen[part.date + part.first_line] += 1
        entry_id = derived_id(
            whole.entry.id, part.date, part.first_line, str(seen[part.date + part.first_line])
        )
        entry = _entry(whole.entry._replace(id=entry_id), kind, part, body, whole.text_line)
        items.append(Item(entry, body, entry.line, list(links_in(text, entry.path))))
    return items


def _parts(lines: list[str], is_log: bool, bullet_depth: int) -> list[Part]:
    parts = [section := Part("", 1, "", [])]
    current, day, holds_subsections = section, "", False
    in_prose = {number - 1 for number, _ in prose_lines("\n".join(lines))}
    for number, line in enumerate(lines):
        found = heading(line) if number in in_prose else None
        item = re.match(r"(?:[-*+] |\d{1,3}\. |\| *)(\S.*)", line) if number in in_prose else None
        if found and (found[0] < 3 or (found[0] == 3 and (not holds_subsections or "Auto-capture" in line))):
            if found[0] < 3:
                day, topic = dates.find_date(found[1]), re.sub(dates.DATE_IN_TEXT, "", found[1])
                # A dated heading with a topic is one session, whose subheadings are its parts.
                holds_subsections = bool(
                    re.match(LABEL, found[1]) or (is_log and day and topic.strip(" —–-:"))
                )
            parts.append(section := Part(found[1], found[0], dates.find_date(found[1]) or day, []))
            current = section
        elif (
            item
            and not is_log
            and not re.match(LABEL, section.first_line)
            and (re.match(LABEL, item[1]) or (section.level <= bullet_depth and line[0] != "|"))
        ):
            parts.append(current := Part(item[1], 0, dates.find_date(item[1]), []))
        elif line[:1].strip():
            current = section
        current.numbers.append(number)
    return parts


def _text(lines: list[str], numbers: list[int]) -> str:
    """The lines, with those between them that belong to other entries left blank."""
    own = set(numbers)
    return (
        "\n".join(lines[n] if n in own else "" for n in range(numbers[0], numbers[-1] + 1)) if numbers else ""
    )


def _entry(base: Entry, kind: EntryType, part: Part, body: str, first_line: int) -> Entry:
    title, label = part.first_line, ""
    if (match := re.match(LABEL, title)) and os.path.basename(base.path).lower() not in MENTIONS_ONLY:
        label, kind = match[1], LABEL_TYPES.get(match[1].partition("-")[0], "note")
        title = title[match.end() :].strip("| ").split(" | ")[0] or label
    elif (kind == "session" and not part.date) or (kind == "idea" and part.level):
        kind = "page"
    if kind == "session":
        title = re.sub(rf"^\[?{dates.DATE_IN_TEXT}\]?[\s—–:-]*", "", title)
        title = (title[1:-1] if re.fullmatch(r"\(.*\)", title) else title) or summary_of(body)
    signs = (
        status for sign, status in STATUS_SIGNS.get(kind, {}).items() if re.search(sign, part.first_line)
    )
    details = Details(end=first_line + part.numbers[-1], next=next_step_in(body) if kind == "session" else "")
    return base._replace(
        line=first_line + part.numbers[0],
        type=kind,
        status="superseded"
        if re.search(OUTDATED, part.first_line + body)
        else next(signs, first_status(kind)),
        title=shorten(one_line(title.replace("**", "")), 200),
        summary=summary_of(body) if part.level else "",
        created=part.date,
        time=dates.seconds(part.date),
        label=label,
        extra=details.encoded(),
    )

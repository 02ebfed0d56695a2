"""Fitting sections of text into a byte budget, and saying what did not fit."""

from collections.abc import Sequence

from memory_bank.base.light_typing import NamedTuple
from memory_bank.base.markdown import sent_size, shorten_sent

LEAST_USEFUL_BYTES = 100
LEFT_OUT_BYTES = 14  # room for the heading of that list, in any language


class Section(NamedTuple):
    title: str
    lines: Sequence[str]
    share: int  # bytes that it gets before any section gets more
    most: int
    rest: str  # how to get what was left out; {} stands for the number of lines
    hidden: int = 0  # lines left out already
    whole_lines: bool = False  # half a rule can mean its opposite


def fit(sections: Sequence[Section], budget: int, left_out_title: str = "Left out") -> str:
    """The sections come in order of authority, which is also the order in which spare bytes go to them."""
    sections = [section for section in sections if section.lines or section.hidden]
    parts: list[str] = []
    left_out: list[str] = []
    for section, allowed in zip(sections, _allot(sections, budget), strict=True):
        kept = _take(section, allowed) if allowed else []
        if kept:
            parts.append("\n".join([f"## {section.title}", *kept]))
        whole = sum(line == original for line, original in zip(kept, section.lines, strict=False))
        missing = len(section.lines) - whole + section.hidden
        if section.rest and missing:
            left_out.append(_pointer(section, missing))
    if left_out:
        parts.append("\n".join([f"## {left_out_title}", *left_out]))
    return "\n\n".join(parts)


def room_for(first: Section, others: Sequence[Section], budget: int) -> int:
    """The bytes for the first section's lines: its share, and what the others' shares leave."""
    others = [section for section in others if section.lines or section.hidden]
    spare = budget - _pointers_bytes([first, *others]) - first.share
    for section in others:
        spare -= _bytes(section, _take(section, min(spare, section.share)))
    return first.share + spare - sent_size(f"## {first.title}\n\n")


def _pointers_bytes(sections: Sequence[Section]) -> int:
    longest = [_pointer(section, 999_999) for section in sections if section.rest]
    return LEFT_OUT_BYTES + sum(sent_size(pointer) + 1 for pointer in longest)


def _allot(sections: Sequence[Section], budget: int) -> list[int]:
    """The bytes that each section gets: first its share, then up to its most from what is left."""
    room = budget - _pointers_bytes(sections)
    shares = [section.share for section in sections]
    maximums = [section.most for section in sections]
    allotted = [0] * len(sections)
    for limits in (shares, maximums):
        for index, section in enumerate(sections):
            room += allotted[index]
            kept = _take(section, min(room, limits[index]))
            allotted[index] = _bytes(section, kept)
            room -= allotted[index]
    return allotted


def _pointer(section: Section, missing: int) -> str:
    return "- " + section.rest.replace("{}", str(missing))


def _bytes(section: Section, lines: Sequence[str]) -> int:
    if not lines:
        return 0
    return sent_size(f"## {section.title}\n\n") + sum(sent_size(line) + 1 for line in lines)


def _take(section: Section, allowed: int) -> list[str]:
    room = allowed - sent_size(f"## {section.title}\n\n")
    kept: list[str] = []
    for line in section.lines:
        if sent_size(line) + 1 > room:
            if room > LEAST_USEFUL_BYTES and not (section.whole_lines and kept):
                kept.append(shorten_sent(line, room - 1))
            break
        kept.append(line)
        room -= sent_size(line) + 1
    return kept

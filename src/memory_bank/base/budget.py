"""Fitting sections of text into a byte budget, and saying what did not fit."""

from collections.abc import Sequence
from typing import NamedTuple

from memory_bank.base.markdown import shorten, size

LEAST_USEFUL_BYTES = 100


class Section(NamedTuple):
    title: str
    lines: Sequence[str]
    share: int  # bytes that it gets before any section gets more
    most: int
    rest: str  # how to get what was left out; {} stands for the number of lines
    hidden: int = 0  # lines left out already
    whole_lines: bool = False  # half a rule can mean its opposite


def fit(sections: Sequence[Section], budget: int) -> str:
    """The sections come in order of authority, which is also the order in which spare bytes go to them."""
    sections = [each for each in sections if each.lines]
    footer_room = size("\n\n## Left out") + sum(
        size(_pointer(each, 999_999)) + 1 for each in sections if each.rest
    )
    room = budget - footer_room
    taken = [0] * len(sections)
    for generous in (False, True):
        for index, section in enumerate(sections):
            room += taken[index]
            taken[index] = _bytes(
                section, _take(section, min(room, section.most if generous else section.share))
            )
            room -= taken[index]
    parts, left_out = [], []
    for section, allowed in zip(sections, taken, strict=True):
        kept = _take(section, allowed) if allowed else []
        if kept:
            parts.append("\n".join([f"## {section.title}", *kept]))
        whole = sum(line == original for line, original in zip(kept, section.lines, strict=False))
        if section.rest and (missing := len(section.lines) - whole + section.hidden):
            left_out.append(_pointer(section, missing))
    return "\n\n".join(parts + ["\n".join(["## Left out", *left_out])] * bool(left_out))


def _pointer(section: Section, missing: int) -> str:
    return "- " + section.rest.replace("{}", str(missing))


def _bytes(section: Section, lines: Sequence[str]) -> int:
    return size(f"## {section.title}\n\n") + sum(size(line) + 1 for line in lines) if lines else 0


def _take(section: Section, allowed: int) -> list[str]:
    room = allowed - size(f"## {section.title}\n\n")
    kept: list[str] = []
    for line in section.lines:
        if size(line) + 1 > room:
            if room > LEAST_USEFUL_BYTES and not (section.whole_lines and kept):
                kept.append(shorten(line, room - 1))
            break
        kept.append(line)
        room -= size(line) + 1
    return kept

"""Putting measurements into a page that people and models write in too.

The measured part stands between two comments. The second lists a checksum for each measured line, in order,
so any other line is someone's own, and keeps its place.
"""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from memory_bank.bank.page_text import checksum
from memory_bank.base.markdown import append_paragraph, newline_of, plain_newlines

BLOCK = (
    r"(?s)<!-- memory-bank map, commit (\w+), (\d+) files -->\r?\n(.*?)<!-- /memory-bank map ([0-9a-f ]*)-->"
)
INTRODUCTION = "Measured by `memory-bank map`. What you add here survives a rerun."


class Stamp(NamedTuple):
    commit: str  # the last that touched the code
    files: int


def stamp_of(text: str) -> Stamp | None:
    return Stamp(found[1], int(found[2])) if (found := re.search(BLOCK, text)) else None


def with_measurements(text: str, title: str, lines: list[str], stamp: Stamp) -> str:
    old, lines = re.search(BLOCK, text), ["", *lines]
    sums = list(map(checksum, lines))
    merged = _merged(plain_newlines(old[3]).split("\n")[:-1], old[4].split(), lines, sums) if old else lines
    opening = f"<!-- memory-bank map, commit {stamp.commit or 'none'}, {stamp.files} files -->"
    block = "\n".join([opening, *merged, f"<!-- /memory-bank map {' '.join(sums)} -->"])
    if old:
        return text[: old.start()] + block.replace("\n", newline_of(text)) + text[old.end() :]
    return append_paragraph(text or f"# {title}\n\n{INTRODUCTION}\n", block)


def _merged(on_disk: list[str], old_sums: list[str], lines: list[str], sums: list[str]) -> list[str]:
    """A three-way merge in which both sides' additions stay."""
    present = map(checksum, on_disk)
    if sums == old_sums and all(each in present for each in sums):  # all there, in order
        return on_disk
    own: dict[int, list[str]] = {}  # by the index of the old line that they stand before
    for kind, _, end, first, last in SequenceMatcher(
        None, old_sums, list(map(checksum, on_disk)), False
    ).get_opcodes():
        if kind in ("insert", "replace"):
            own[end] = on_disk[first:last]
    merged: list[str] = []
    for kind, start, end, first, last in SequenceMatcher(None, old_sums, sums, False).get_opcodes():
        if kind == "equal":
            for index, line in enumerate(lines[first:last], start):
                merged += [*own.pop(index, ()), line]
        else:
            merged += [*own.pop(start, ()), *lines[first:last]]
            merged += [line for index in range(start, end) for line in own.pop(index, ())]
    return merged + [line for rest in own.values() for line in rest]

"""The measured section of a map file, which people and models write in too.

The section stands between two comments. The second lists a checksum for each measured line, in order,
so any other line is someone's own, and keeps its place.
"""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from memory_bank.bank.page_text import checksum
from memory_bank.base.markdown import append_paragraph, newline_of, plain_newlines

SECTION = (
    r"(?s)<!-- memory-bank map, commit (?P<commit>\w+), (?P<files>\d+) files -->\r?\n"
    r"(?P<body>.*?)<!-- /memory-bank map (?P<sums>[0-9a-f ]*)-->"
)


class Stamp(NamedTuple):
    commit: str  # the last that touched the code
    files: int


def stamp_of(text: str) -> Stamp | None:
    section = re.search(SECTION, text)
    return Stamp(section["commit"], int(section["files"])) if section else None


def with_measurements(text: str, top: str, lines: list[str], stamp: Stamp) -> str:
    """`top` is what a page that is still empty starts with."""
    measured = ["", *lines]
    sums = [checksum(line) for line in measured]
    old = re.search(SECTION, text)
    if old is None:
        return append_paragraph(text or top, _section(stamp, measured, sums))
    on_disk = plain_newlines(old["body"]).split("\n")[:-1]
    merged = _merged(on_disk, old["sums"].split(), measured, sums)
    section = _section(stamp, merged, sums).replace("\n", newline_of(text))
    return text[: old.start()] + section + text[old.end() :]


def _section(stamp: Stamp, lines: list[str], sums: list[str]) -> str:
    opening = f"<!-- memory-bank map, commit {stamp.commit or 'none'}, {stamp.files} files -->"
    closing = f"<!-- /memory-bank map {' '.join(sums)} -->"
    return "\n".join([opening, *lines, closing])


def _merged(on_disk: list[str], old_sums: list[str], measured: list[str], sums: list[str]) -> list[str]:
    """A three-way merge in which both sides' additions stay."""
    sums_on_disk = [checksum(line) for line in on_disk]
    if sums == old_sums and _holds_in_order(sums_on_disk, sums):
        return on_disk
    added: dict[int, list[str]] = {}  # by the index of the old line that they stand before
    for kind, _, old_end, start, end in SequenceMatcher(None, old_sums, sums_on_disk, False).get_opcodes():
        if kind in ("insert", "replace"):
            added[old_end] = on_disk[start:end]
    merged: list[str] = []
    for kind, old_start, old_end, start, end in SequenceMatcher(None, old_sums, sums, False).get_opcodes():
        if kind == "equal":
            for index, line in enumerate(measured[start:end], old_start):
                merged += added.pop(index, [])
                merged.append(line)
        else:
            merged += added.pop(old_start, [])
            merged += measured[start:end]
            for index in range(old_start, old_end):
                merged += added.pop(index, [])
    for lines in added.values():
        merged += lines
    return merged


def _holds_in_order(present: list[str], wanted: list[str]) -> bool:
    remaining = iter(present)  # each search goes on from where the last one stopped
    return all(item in remaining for item in wanted)

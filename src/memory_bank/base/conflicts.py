"""Reading the conflicts that git leaves in a Markdown file, in its merge, diff3 or zdiff3 style."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from memory_bank.base.markdown import prose_lines, split_lines

MARKER = r"(<{7}|\|{7}|>{7})(?: |$)|={7}$"
MAY_FOLLOW = {"<": (">",), "|": ("<",), "=": ("<", "|"), ">": ("=",)}


class Conflict(NamedTuple):
    ours: list[str]
    theirs: list[str]
    base: list[str] | None  # what both began with; git's usual style leaves it out


Piece = str | Conflict  # a line that both sides have, with its ending, or a conflict


def read_conflicts(text: str) -> list[Piece] | None:
    """None if the markers are out of order, so that nobody can say which side a line is on."""
    markers = {number: line[0] for number, line in prose_lines(text) if re.match(MARKER, line)}
    pieces: list[Piece] = []
    sides: dict[str, list[str]] = {}
    last = ">"
    for number, line in enumerate(split_lines(text), 1):
        marker = markers.get(number)
        if last == ">" and marker in (None, "="):  # outside a conflict, that underlines a heading
            pieces.append(line)
        elif marker is None:
            sides[last].append(line)
        elif last not in MAY_FOLLOW[marker]:
            return None
        elif marker == ">":
            pieces.append(Conflict(ours=sides["<"], theirs=sides["="], base=sides.get("|")))
            sides = {}
            last = marker
        else:
            sides[marker] = []
            last = marker
    return pieces if last == ">" else None


def each_side(pieces: Sequence[Piece]) -> tuple[str, str]:
    """The whole text with our side of every conflict, and with theirs."""
    ours = [piece if isinstance(piece, str) else "".join(piece.ours) for piece in pieces]
    theirs = [piece if isinstance(piece, str) else "".join(piece.theirs) for piece in pieces]
    return "".join(ours), "".join(theirs)


def both_sides(pieces: Sequence[Piece]) -> str:
    """The text with the list items of both sides, each with its own indented lines."""
    lines: list[str] = []
    position = 0
    while position < len(pieces):
        piece = pieces[position]
        position += 1
        if isinstance(piece, str):
            lines.append(piece)
            continue
        # Git moves lines that end both sides out of the conflict, though each side's item needs them.
        shared = [line for line in takewhile(_is_indented, pieces[position:]) if isinstance(line, str)]
        position += len(shared)
        lines += _interleaved(_items(piece.ours + shared), _items(piece.theirs + shared))
    return "".join(lines)


def without_markers(text: str) -> str:
    return "".join(line for line in split_lines(text) if not re.match(MARKER, line.rstrip()))


def _is_indented(piece: Piece) -> bool:
    return isinstance(piece, str) and piece[0] in " \t" and not piece.isspace()


def _items(lines: list[str]) -> list[str]:
    """Indented lines at the start belong to an item above the conflict, and stay apart."""
    leading = list(takewhile(_is_indented, lines))
    items: list[str] = []
    for line in lines[len(leading) :]:
        if _is_indented(line):
            items[-1] += line
        else:
            items.append(line)
    return leading + items


def _interleaved(ours: list[str], theirs: list[str]) -> Iterator[str]:
    """Git joins conflicts that are close, so both sides may hold the same items or headings."""
    from difflib import SequenceMatcher

    matcher = SequenceMatcher(None, ours, theirs, autojunk=False)
    for change, our_start, our_end, their_start, their_end in matcher.get_opcodes():
        items = ours[our_start:our_end]
        if change != "equal":
            items += theirs[their_start:their_end]
        yield from sorted(items, key=lambda item: not _is_indented(item))

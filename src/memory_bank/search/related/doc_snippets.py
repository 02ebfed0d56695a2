"""The few words of a section that answer a query, with the command that follows them."""

import math
import re
from collections.abc import Iterator, Mapping
from itertools import pairwise

from memory_bank.base.light_typing import NamedTuple
from memory_bank.base.markdown import indent_of, one_line, shorten, size
from memory_bank.search.related.doc_roles import in_usual_words
from memory_bank.search.terms import terms

MOST_BYTES = 240
MOST_LEAD_BYTES = 150  # so that a command fits after it
FENCE = r"\s*(?:```|~~~)"
BULLET = r"\s*(?:[-*+]|\d+\.|#?\.)\s+(?:\[[ x]\]\s+)?"
SENTENCE_END = r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+|(?<=[。！？])"
# Thanks, and what a template tells its user to overwrite.
SAYS_NOTHING = ("thanks", "thank you", "replace this", "please replace", "delete this", "remove this line")
POINTS_BACK = r"(?:It|This (?:will|command)|These will) "
COMMAND_BONUS = 0.35
OPENING_BONUS = 0.2
# Of a word that the title has too: the reader has seen it there.
IN_TITLE = 0.3


class _Piece(NamedTuple):
    text: str  # a sentence, or a line of code
    is_code: bool
    is_to_tick: bool = False  # of an item in a checklist


def snippet_of(text: str, weights: Mapping[str, float], in_title: set[str]) -> str:
    pieces = [
        piece for piece in _pieces(text) if not piece.text.lower().lstrip("*_").startswith(SAYS_NOTHING)
    ]
    if not pieces:
        return ""
    terms(text)  # stems them all at once
    total = math.fsum(weights.values())

    def worth(index: int) -> float:
        piece, *after = pieces[index : index + 2]
        has_command = not piece.is_code and bool(after) and after[0].is_code
        said = f"{piece.text} {after[0].text}" if has_command else piece.text
        found = weights.keys() & terms(in_usual_words(said))
        score = math.fsum(weights[term] * (IN_TITLE if term in in_title else 1) for term in found) / total
        if found and (has_command or "`" in said):
            score += COMMAND_BONUS if has_command else COMMAND_BONUS / 3
        return score + OPENING_BONUS if index == 0 and in_title else score

    best = max(range(len(pieces)), key=worth)
    checklist = [piece for piece in pieces if piece.is_to_tick]
    beyond_title = weights.keys() - in_title
    if checklist and in_title and beyond_title.isdisjoint(terms(in_usual_words(pieces[best].text))):
        return _joined(checklist, {})  # asked for as a whole, a checklist is read from its top
    if best > 0 and re.match(POINTS_BACK, pieces[best].text):
        best -= 1
    return _joined(pieces[best:], weights)


def _joined(pieces: list[_Piece], weights: Mapping[str, float]) -> str:
    first, *rest = pieces
    room = MOST_LEAD_BYTES if rest and rest[0].is_code else MOST_BYTES
    said = _shown(first._replace(text=_around_a_term(first.text, weights, room)))
    for before, piece in pairwise(pieces):
        if before.is_code and not piece.is_code and size(said) > MOST_BYTES / 2:
            break
        longer = f"{said} {_shown(piece)}"
        if size(longer) > MOST_BYTES:
            return shorten(longer, MOST_BYTES) if size(said) < MOST_LEAD_BYTES else said
        said = longer
    return said


def _shown(piece: _Piece) -> str:
    return f"`{piece.text}`" if piece.is_code and "`" not in piece.text else piece.text


def _around_a_term(text: str, weights: Mapping[str, float], room: int) -> str:
    lowered = text.lower()
    place = min((lowered.index(term) for term in weights if term in lowered), default=0)
    if size(text) <= room or size(text[:place]) < room / 2:
        return shorten(text, room)
    space = text.find(" ", max(place - 30, 0), place)
    return shorten("…" + text[space + 1 if space >= 0 else place :], room)


def _pieces(text: str) -> Iterator[_Piece]:
    """Prose is wrapped by hand, so its lines are joined and then cut into sentences."""
    paragraph: list[str] = []
    in_fence = False
    is_to_tick = False
    code_indent = 2
    for line in [*text.split("\n"), ""]:
        is_fence = bool(re.match(FENCE, line))
        bullet = re.match(BULLET, line)
        is_indented = not paragraph and not bullet and indent_of(line.expandtabs(4)) >= code_indent
        is_code = in_fence or is_indented or line.lstrip().startswith("$ ")
        if is_fence or is_code or bullet or not line.strip():
            sentences = re.split(SENTENCE_END, one_line(" ".join(paragraph)))
            yield from (
                _Piece(re.sub("::$", ":", sentence), False, is_to_tick) for sentence in sentences if sentence
            )
            paragraph = []
            is_to_tick = bullet is not None and "[" in bullet[0]
        if is_fence:
            in_fence = not in_fence
        elif is_code and line.strip():
            yield _Piece(one_line(line).removeprefix("$ "), True)
        elif line.strip():
            prose_indent = bullet.end() if bullet else indent_of(line)
            code_indent = prose_indent + (1 if line.endswith(":") else 3)
            paragraph.append(line[bullet.end() :] if bullet else line)

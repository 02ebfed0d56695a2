"""The part of a long record that answers a prompt."""

import math
import re
from collections.abc import Mapping

from memory_bank.base.markdown import one_line, shorten, size
from memory_bank.search.terms import terms

MOST_CHARACTERS = 60_000
# A record's opening says what it is, so a later passage has to be clearly better.
OPENING_BONUS = 1.3
SECTION_BONUS = 1.15
PIECE_END = r"\n+|(?<=[.!?])\s+|(?<=[。！？])"


def passage(text: str, weights: Mapping[str, float], most_bytes: int) -> str:
    """On one line. Without terms to look for, it is the opening."""
    if not weights or size(text) <= most_bytes:
        return shorten(_flat(text[:3000]), most_bytes)
    pieces = [piece.strip() for piece in re.split(PIECE_END, text[:MOST_CHARACTERS]) if piece.strip()]
    found = _terms_in(pieces, weights)

    def worth(start: int) -> float:
        """What the passage that starts there has of the terms. The earlier they come in it, the better."""
        best: dict[str, float] = {}
        used = 0
        for number in range(start, len(pieces)):
            used += size(pieces[number]) + 1
            if used > most_bytes and number > start:
                break
            for term in found[number]:
                best.setdefault(term, weights[term] * max(1 - used / most_bytes / 4, 0.75))
        total = math.fsum(best.values())
        if start == 0:
            return total * OPENING_BONUS
        return total * SECTION_BONUS if pieces[start].startswith("#") else total

    starts = [
        number for number, piece in enumerate(pieces) if number == 0 or found[number] or piece[0] == "#"
    ]
    start = max(starts, key=worth, default=0)
    said = _flat("\n".join(pieces[start : start + most_bytes]))
    return shorten(f"… {said}" if start else said, most_bytes)


def _terms_in(pieces: list[str], weights: Mapping[str, float]) -> list[set[str]]:
    # A stem starts like its word, which spares stemming most of a long record.
    starts = {term[:3] for term in weights}
    likely = {
        piece for piece in pieces if not piece.isascii() or any(start in piece.lower() for start in starts)
    }
    terms(" ".join(likely))  # stems them all at once
    return [weights.keys() & terms(piece) if piece in likely else set() for piece in pieces]


def _flat(text: str) -> str:
    return one_line(f"\n{text}".replace("\n## ", "\n").replace("\n### ", "\n"))

"""Ranking entries for a query: FTS5 finds the candidates, and a closer look at each puts them in order."""

import math
import sys
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from memory_bank.bank.model import Entry
from memory_bank.base.markdown import one_line, shorten
from memory_bank.search import catalog, sql
from memory_bank.search.filters import Filters
from memory_bank.search.store import Index
from memory_bank.search.terms import is_unspaced, query_terms, terms

MAX_TERMS = 64
CANDIDATES = 30
TITLE_WEIGHT = 3.0
SATURATION = 2.0  # BM25's k1
LENGTH_WEIGHT = 1.0  # BM25's b
PASSAGE_TERMS = 50
PASSAGE_WEIGHT = 1.0
PHRASE_WEIGHT = 0.5
PHRASE_SPAN = 3
# A term's rarity is judged as if the bank held this many more records without it. Otherwise no term
# would be rare in a bank of two.
IMAGINED_RECORDS = 10
# Past this many records, a term finds no candidates of its own: reading its list takes too long.
MOST_POSTINGS = 1500


class Query(NamedTuple):
    weights: dict[str, float]  # by term, in order: how rare it is
    holders: dict[str, int]  # how many entries have it
    total: int


class Match(NamedTuple):
    entry: Entry
    score: float
    found: frozenset[str] = frozenset()  # the query's terms that it has
    in_passage: frozenset[str] = frozenset()  # those in its title and its best passage
    title: Sequence[str] = ()  # its title's terms


def weigh(db: Index, wanted: Sequence[str]) -> Query:
    total = db.execute("SELECT count(*) FROM terms_docsize").fetchone()[0] + IMAGINED_RECORDS
    holders = {}
    for term in wanted[: MAX_TERMS * 4]:
        last = term + "\U0010ffff" * _is_prefix(term)
        row = db.execute(
            "SELECT sum(doc) FROM vocabulary WHERE term >= ? AND term <= ?", (term, last)
        ).fetchone()
        holders[term] = min(row[0] or 0, total - IMAGINED_RECORDS)
    kept = set(sorted(holders, key=lambda term: holders[term] or total)[:MAX_TERMS])
    weights = {
        term: math.log(1 + (total - count + 0.5) / (count + 0.5))
        for term, count in holders.items()
        if term in kept
    }
    return Query(weights, holders, total)


def _is_prefix(term: str) -> bool:
    """One Chinese character finds every pair that it starts."""
    return len(term) == 1 and is_unspaced(term)


def search(db: Index, text: str, filters: Filters, limit: int) -> list[Match]:
    return ranked(db, weigh(db, query_terms(text)), filters, limit)


def ranked(
    db: Index, query: Query, filters: Filters, limit: int, candidates: int = CANDIDATES
) -> list[Match]:
    present = [term for term in query.weights if query.holders[term]]
    selective = [term for term in present if query.holders[term] <= MOST_POSTINGS]
    rows = _candidates(db, selective, filters, max(limit, candidates))
    if len(rows) < limit and selective != present and (not rows or limit <= candidates):
        rows = _candidates(db, present, filters, max(limit, candidates))
    streams = [
        db.execute("SELECT title, body FROM terms WHERE rowid = ?", row[-1:]).fetchone() for row in rows
    ]
    split = [(title.split(), body.split()) for title, body in streams]
    usual_length = sum(len(body) for _, body in split) / max(len(split), 1)  # never 0: a body holds its ID
    matches = [
        _scored(Entry._make(row[:-1]), *each, query, usual_length)
        for row, each in zip(rows, split, strict=True)
    ]
    return sorted(matches, key=lambda match: -match.score)[:limit]


def _candidates(db: Index, wanted: list[str], filters: Filters, count: int) -> list[tuple[object, ...]]:
    if not wanted:
        return []
    # Quoted, no term is FTS5 syntax.
    expression = " OR ".join(f'"{term}"' + "*" * _is_prefix(term) for term in wanted)
    clause, values = sql.conditions(filters)
    query = f"""WITH best AS (
            SELECT rowid AS n, bm25(terms, {TITLE_WEIGHT}, 1) AS score FROM terms WHERE terms MATCH ?
            ORDER BY score LIMIT ?)
        SELECT {sql.COLUMNS}, n, score < (SELECT max(score) FROM best), (SELECT count(*) FROM best)
        FROM best CROSS JOIN entries USING (n) WHERE {clause} ORDER BY score, time DESC, id LIMIT ?"""
    # Looking entries up costs more than scoring them, so the best scores are tried alone first. That gives
    # the full answer if enough of them pass the filters, and the last does not tie with one left out.
    for most in (count * 4, sys.maxsize):
        rows = db.execute(query, [expression, most, *values, count]).fetchall()
        is_clear, tried = rows[-1][-2:] if rows else (False, most)
        if tried < most or (len(rows) == count and is_clear):
            break
    return [row[:-2] for row in rows]


def _scored(entry: Entry, title: list[str], body: list[str], query: Query, usual_length: float) -> Match:
    """BM25 of the whole, plus that of the best passage, plus a bonus for words that stand together."""
    weights = query.weights
    prefixes = [term for term in weights if _is_prefix(term)]

    def places(stream: list[str]) -> list[tuple[int, str]]:
        whole = [(place, term) for place, term in enumerate(stream) if term in weights]
        started = [
            (place, each) for each in prefixes for place, term in enumerate(stream) if term[0] == each != term
        ]
        return sorted(whole + started)

    in_title, in_body = places(title), places(body)
    titled, whole = ([term for _, term in each] for each in (in_title, in_body))

    def bm25(held: list[str], damping: float) -> float:
        frequencies = (
            (term, held.count(term) + TITLE_WEIGHT * titled.count(term)) for term in {*held, *titled}
        )
        return math.fsum(
            weights[term] * count * (SATURATION + 1) / (count + damping) for term, count in frequencies
        )

    score = bm25(whole, SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * len(body) / usual_length))
    passages: dict[int, list[str]] = {}
    for place, term in in_body:
        for half in (0, 1):  # each overlaps the next by half
            passages.setdefault(place * 2 // PASSAGE_TERMS - half, []).append(term)
    best = max(passages.values(), key=lambda each: bm25(each, SATURATION), default=[])
    order = {term: number for number, term in enumerate(weights)}
    together = {
        frozenset((first, second))
        for found in (in_title, in_body)
        for (here, first), (there, second) in pairwise(found)
        if there - here <= PHRASE_SPAN and abs(order[first] - order[second]) == 1
    }
    score += PASSAGE_WEIGHT * bm25(best, SATURATION)
    score += PHRASE_WEIGHT * math.fsum(weights[term] for pair in together for term in pair)
    return Match(entry, score, frozenset(whole + titled), frozenset(best + titled), title)


def snippet(db: Index, entry: Entry, query: str) -> tuple[int, str]:
    """The line that has most of the query's words, from near the first of them, and its number."""
    wanted = set(query_terms(query))
    first, text = catalog.placed_text_of(db, entry)
    # A stem starts like its word, which spares stemming most lines of a long file.
    starts = {term[:3] for term in wanted}
    lines = [
        (n, line)
        for n, line in enumerate(text.split("\n"), first)
        if not line.isascii() or any(each in line.lower() for each in starts)
    ]
    terms(" ".join(line for _, line in lines))  # stems them all at once
    found, number, line = max(
        ((len(wanted.intersection(terms(line))), -n, line) for n, line in lines), default=(0, 0, "")
    )
    if not found:
        return entry.line, shorten(entry.summary, 200)
    line = one_line(line)
    place = min((at for term in wanted if (at := line.lower().find(term)) >= 0), default=0)
    start = 0 if len(line[:place].encode()) < 150 else line.find(" ", place - 30, place) + 1 or place - 15
    return -number, "…" * bool(start) + shorten(line[start:], 200)

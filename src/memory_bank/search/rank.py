"""Ranking entries for a query: FTS5 finds the candidates, and a closer look at each puts them in order."""

import math
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

from memory_bank.bank.model import Entry
from memory_bank.base.light_typing import Any, NamedTuple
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
    title: Sequence[str] = ()  # its title's terms
    body: Sequence[str] = ()
    counts: Mapping[str, int] = {}  # of the query's terms in its body


class Fit(NamedTuple):
    """How well a text answers a query."""

    score: float
    in_title: list[str]  # the query's terms, as often as they stand there
    in_body: list[str]
    phrases: set[frozenset[str]]  # the query's neighbours that stand together in it too


class _Candidate(NamedTuple):
    entry: Entry
    title: list[str]  # its terms, in order
    body: list[str]


Places = list[tuple[int, str]]  # where the query's terms stand in a text, in order


def weigh(
    db: Index,
    wanted: Sequence[str],
    table: str = "terms",
    vocabulary: str = "vocabulary",
    size: str = "count(*)",
) -> Query:
    total = (db.execute(f"SELECT {size} FROM {table}_docsize").fetchone()[0] or 0) + IMAGINED_RECORDS
    holders = {}
    for term in wanted[: MAX_TERMS * 4]:
        last = term + "\U0010ffff" if _is_prefix(term) else term
        row = db.execute(
            f"SELECT sum(doc) FROM {vocabulary} WHERE term >= ? AND term <= ?", (term, last)
        ).fetchone()
        holders[term] = min(row[0] or 0, total - IMAGINED_RECORDS)
    # The rarest are kept. A term that nothing has is the first to go.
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


def match_expression(wanted: Sequence[str], operator: str = "OR") -> str:
    """Quoted, no term is FTS5 syntax."""
    return f" {operator} ".join(f'"{term}"*' if _is_prefix(term) else f'"{term}"' for term in wanted)


def search(db: Index, text: str, filters: Filters, limit: int) -> list[Match]:
    return ranked(db, weigh(db, query_terms(text)), filters, limit)


def ranked(
    db: Index, query: Query, filters: Filters, limit: int, candidates: int = CANDIDATES
) -> list[Match]:
    present = [term for term in query.weights if query.holders[term]]
    selective = [term for term in present if query.holders[term] <= MOST_POSTINGS]
    count = max(limit, candidates)
    rows = _best_rows(db, selective, filters, count)
    if len(rows) < limit and selective != present and (not rows or limit <= candidates):
        rows = _best_rows(db, present, filters, count)
    if not rows:
        return []
    found = [_candidate(db, row) for row in rows]
    usual_length = sum(len(candidate.body) for candidate in found) / len(
        found
    )  # never 0: a body holds its ID
    matches = [_scored(candidate, query, usual_length) for candidate in found]
    return sorted(matches, key=lambda match: -match.score)[:limit]


def _candidate(db: Index, row: tuple[Any, ...]) -> _Candidate:
    *fields, rowid = row
    title, body = db.execute("SELECT title, body FROM terms WHERE rowid = ?", (rowid,)).fetchone()
    return _Candidate(Entry._make(fields), title.split(), body.split())


def _best_rows(db: Index, wanted: list[str], filters: Filters, count: int) -> list[tuple[Any, ...]]:
    """By FTS5's own score. A row is an entry's fields and then its rowid."""
    if not wanted:
        return []
    expression = match_expression(wanted)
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


def _scored(candidate: _Candidate, query: Query, usual_length: float) -> Match:
    fit = fit_of(candidate.title, candidate.body, query, usual_length)
    return Match(
        candidate.entry,
        fit.score,
        found=frozenset(fit.in_body + fit.in_title),
        title=candidate.title,
        body=candidate.body,
        counts=Counter(fit.in_body),
    )


def fit_of(title: list[str], body: list[str], query: Query, usual_length: float) -> Fit:
    """BM25 of the whole, plus that of the best passage, plus a bonus for words that stand together."""
    weights = query.weights
    prefixes = [term for term in weights if _is_prefix(term)]
    title_places = _places(title, weights, prefixes)
    body_places = _places(body, weights, prefixes)
    in_title = [term for _, term in title_places]
    in_body = [term for _, term in body_places]

    def bm25(in_text: list[str], damping: float = SATURATION) -> float:
        scores = []
        for term in {*in_text, *in_title}:
            count = in_text.count(term) + TITLE_WEIGHT * in_title.count(term)
            scores.append(weights[term] * count * (SATURATION + 1) / (count + damping))
        return math.fsum(scores)

    length_factor = 1 - LENGTH_WEIGHT + LENGTH_WEIGHT * len(body) / usual_length
    best_passage = max(_passages(body_places), key=bm25, default=[])
    phrases = _phrases([title_places, body_places], weights)
    score = bm25(in_body, SATURATION * length_factor)
    score += PASSAGE_WEIGHT * bm25(best_passage)
    score += PHRASE_WEIGHT * math.fsum(weights[term] for pair in phrases for term in pair)
    return Fit(score, in_title, in_body, phrases)


def _places(text: list[str], weights: dict[str, float], prefixes: list[str]) -> Places:
    places = [(place, term) for place, term in enumerate(text) if term in weights]
    for prefix in prefixes:
        places += [(place, prefix) for place, term in enumerate(text) if term[0] == prefix and term != prefix]
    return sorted(places)


def _passages(places: Places) -> list[list[str]]:
    """The query's terms in each passage that has any. A passage overlaps the next by half."""
    passages: dict[int, list[str]] = {}
    for place, term in places:
        later = place * 2 // PASSAGE_TERMS
        passages.setdefault(later, []).append(term)
        passages.setdefault(later - 1, []).append(term)
    return list(passages.values())


def _phrases(texts: list[Places], weights: dict[str, float]) -> set[frozenset[str]]:
    """The pairs of terms that are neighbours in the query and stand close together in one of the texts."""
    order = {term: number for number, term in enumerate(weights)}
    return {
        frozenset((first, second))
        for places in texts
        for (here, first), (there, second) in pairwise(places)
        if there - here <= PHRASE_SPAN and abs(order[first] - order[second]) == 1
    }


def snippet(db: Index, entry: Entry, query: str) -> tuple[int, str]:
    """The line that has most of the query's words, from near the first of them, and its number."""
    first, text = catalog.placed_text_of(db, entry)
    return best_line(text, query, first) or (entry.line, shorten(entry.summary, 200))


def best_line(text: str, query: str, first: int = 1) -> tuple[int, str] | None:
    wanted = set(query_terms(query))
    # A stem starts like its word, which spares stemming most lines of a long file.
    starts = {term[:3] for term in wanted}
    lines = {
        number: line
        for number, line in enumerate(text.split("\n"), first)
        if not line.isascii() or any(start in line.lower() for start in starts)
    }
    terms(" ".join(lines.values()))  # stems them all at once
    shared = {number: len(wanted.intersection(terms(line))) for number, line in lines.items()}
    if not any(shared.values()):
        return None
    best = max(shared, key=lambda number: shared[number])
    return best, _from_first_term(one_line(lines[best]), wanted)


def _from_first_term(line: str, wanted: set[str]) -> str:
    lowered = line.lower()
    place = min((lowered.index(term) for term in wanted if term in lowered), default=0)
    if len(line[:place].encode()) < 150:
        return shorten(line, 200)
    space = line.find(" ", place - 30, place)
    start = space + 1 if space >= 0 else place - 15
    return "…" + shorten(line[start:], 200)

"""The sections or the commits that have a query's words, best first."""

import math

from memory_bank.base.light_typing import NamedTuple
from memory_bank.search import rank
from memory_bank.search.rank import Fit, Query
from memory_bank.search.related.database import Table
from memory_bank.search.store import Index

CANDIDATES = 20
MOST_TITLE_WORDS = 5
LATEST_FIRST = "rowid DESC"


class Candidate(NamedTuple):
    n: int  # its row
    title: list[str]  # its terms, in order
    body: list[str]
    fit: Fit

    @property
    def found(self) -> set[str]:
        return {*self.fit.in_title, *self.fit.in_body}


def weigh(db: Index, table: Table, wanted: list[str]) -> Query:
    # Counting reads every row. Commits come and go at the end, so the last number is close enough.
    size = "max(id)" if table == "commits" else "count(*)"
    return rank.weigh(db, wanted, f"{table}_terms", f"{table}_vocabulary", size)


def candidates(db: Index, table: Table, query: Query) -> list[Candidate]:
    present = [term for term in query.weights if query.holders[term]]
    if not present:
        return []
    if selective := [term for term in present if query.holders[term] <= rank.MOST_POSTINGS]:
        best_first = f"bm25({table}_terms, {rank.TITLE_WEIGHT}, 1)"
        rows = _rows(db, table, rank.match_expression(selective), best_first)
    else:
        # Scoring thousands takes too long, so the latest that have every word will do.
        every_word = rank.match_expression(present, "AND")
        fits_a_title = len(present) <= MOST_TITLE_WORDS
        rows = _rows(db, table, f"title: ({every_word})", LATEST_FIRST) if fits_a_title else []
        rows = rows or _rows(db, table, every_word, LATEST_FIRST)
    texts = [(n, title.split(), body.split()) for n, title, body in rows]
    usual_length = 1 + sum(len(body) for _, _, body in texts) / max(len(texts), 1)
    found = [
        Candidate(n, title, body, rank.fit_of(title, body, query, usual_length)) for n, title, body in texts
    ]
    return sorted(found, key=lambda candidate: -candidate.fit.score)


def _rows(db: Index, table: Table, expression: str, order: str) -> list[tuple[int, str, str]]:
    chosen = (
        f"SELECT rowid FROM {table}_terms WHERE {table}_terms MATCH ? ORDER BY {order} LIMIT {CANDIDATES}"
    )
    return db.execute(
        f"SELECT rowid, title, body FROM {table}_terms WHERE rowid IN ({chosen})", (expression,)
    ).fetchall()


def share(query: Query, terms: set[str]) -> float:
    """How much of the query these terms are, by their rarity."""
    return math.fsum(query.weights[term] for term in terms) / math.fsum(query.weights.values())

"""Ranking entries for a query."""

from typing import NamedTuple

from memory_bank.bank.markdown import one_line, shorten
from memory_bank.bank.records import Entry
from memory_bank.search import catalog
from memory_bank.search.store import Index
from memory_bank.search.terms import is_unspaced, query_terms, terms

MAX_TERMS = 48
TITLE_WEIGHT = 3.0


class Match(NamedTuple):
    entry: Entry
    score: float


def search(db: Index, query: str, filters: catalog.Filters, limit: int) -> list[Match]:
    wanted = query_terms(query)[:MAX_TERMS]
    if not wanted:
        return []
    # Quoted, no term is FTS5 syntax. One Chinese character finds every pair that it starts.
    expression = " OR ".join(f'"{term}"' + "*" * (len(term) == 1 and is_unspaced(term)) for term in wanted)
    clause, values = catalog.conditions(filters)
    rows = db.execute(
        f"SELECT {catalog.COLUMNS}, -bm25(terms, {TITLE_WEIGHT}, 1) AS score FROM terms "
        f"JOIN entries ON n = terms.rowid WHERE terms MATCH ? AND {clause} ORDER BY score DESC, "
        "time DESC, id LIMIT ?",
        [expression, *values, limit],
    )
    return [Match(Entry._make(row[:-1]), row[-1]) for row in rows]


def snippet(db: Index, entry: Entry, query: str) -> tuple[int, str]:
    """The line that has most of the query's words, and its number."""
    wanted = set(query_terms(query))
    first, text = catalog.text_of(db, entry)
    scored = [
        (len(wanted.intersection(terms(line))), -n, line) for n, line in enumerate(text.split("\n"), first)
    ]
    found, number, line = max(scored)
    return (-number, shorten(one_line(line), 200)) if found else (entry.line, shorten(entry.summary, 200))

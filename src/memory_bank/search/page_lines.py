"""Records' lines on the generated pages, kept in the index since a write changes few of them."""

from collections.abc import Callable

from memory_bank.bank.model import Entry
from memory_bank.search.filters import Filters
from memory_bank.search.sql import NEWEST_FIRST, conditions, select
from memory_bank.search.store import Index


def add_missing(db: Index, filters: Filters, render: Callable[[Entry], tuple[str, str]]) -> None:
    """`render` gives an entry's short line and its long one."""
    clause, values = conditions(filters)
    new = select(db, f"n NOT IN (SELECT n FROM page_lines) AND {clause}", values)
    with db:
        db.execute("BEGIN IMMEDIATE")
        keep = "INSERT OR REPLACE INTO page_lines SELECT n, ?, ? FROM entries WHERE path = ? AND id = ?"
        db.executemany(keep, [(*render(entry), entry.path, entry.id) for entry in new])


def lines(db: Index, filters: Filters, *, long: bool) -> list[str]:
    clause, values = conditions(filters)
    column = "long" if long else "short"
    query = f"SELECT {column} FROM entries JOIN page_lines USING (n) WHERE {clause} {NEWEST_FIRST}"
    return [line for (line,) in db.execute(query, values)]

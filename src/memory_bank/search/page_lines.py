"""Records' lines on the generated pages, kept in the index since a write changes few of them.

So is each type's whole list, until the store drops it because a record that bears on it has changed.
"""

from collections.abc import Callable

from memory_bank.bank.model import Entry, EntryType
from memory_bank.bank.scopes import Scope
from memory_bank.base import dates
from memory_bank.search.filters import Filters
from memory_bank.search.sql import NEWEST_FIRST, conditions, select
from memory_bank.search.store import Index

Render = Callable[[Entry], tuple[str, str]]  # gives an entry's short line and its long one


def listing(db: Index, scope: Scope, kind: EntryType, render: Render, *, long: bool) -> bytes:
    """A line for each live record of the type, newest first."""
    key = (kind, scope, long)
    today = dates.today()  # records expire
    query = "SELECT text FROM page_lists WHERE type = ? AND scope = ? AND long = ? AND day = ?"
    if kept := db.execute(query, (*key, today)).fetchone():
        return bytes(kept[0])
    filters = Filters(types=[kind], scopes=[scope])
    with db:
        db.execute("BEGIN IMMEDIATE")
        _add_missing(db, filters, render)
        text = b"\n".join(_lines(db, filters, long))
        db.execute("INSERT OR REPLACE INTO page_lists VALUES (?, ?, ?, ?, ?)", (*key, today, text))
    return text


def _add_missing(db: Index, filters: Filters, render: Render) -> None:
    clause, values = conditions(filters)
    new = select(db, f"n NOT IN (SELECT n FROM page_lines) AND {clause}", values)
    keep = "INSERT OR REPLACE INTO page_lines SELECT n, ?, ? FROM entries WHERE path = ? AND id = ?"
    db.executemany(keep, [(*render(entry), entry.path, entry.id) for entry in new])


def _lines(db: Index, filters: Filters, long: bool) -> list[bytes]:
    clause, values = conditions(filters)
    column = "long" if long else "short"
    query = f"""SELECT CAST({column} AS BLOB) FROM entries JOIN page_lines USING (n)
        WHERE {clause} {NEWEST_FIRST}"""
    return [line for (line,) in db.execute(query, values)]

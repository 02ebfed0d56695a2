"""What was worked out about the project's code, kept in the index until the code changes."""

import sqlite3
from collections.abc import Mapping

from memory_bank.search import store
from memory_bank.search.store import Index

ROWS_AT_ONCE = 300


class IndexMemos:
    def __init__(self, db: Index) -> None:
        self.db = db

    def get(self, key: str, stamp: str) -> str | None:
        if not _is_storable(key):
            return None
        row = self.db.execute("SELECT value FROM memos WHERE key = ? AND stamp = ?", (key, stamp)).fetchone()
        return str(row[0]) if row else None

    def put(self, values: Mapping[str, str], stamp: str) -> None:
        rows = [(key, stamp, value) for key, value in values.items() if _is_storable(key + value)]
        try:
            # Many rows to a statement, since each statement is a transaction.
            for start in range(0, len(rows), ROWS_AT_ONCE):
                some = rows[start : start + ROWS_AT_ONCE]
                marks = ", ".join("(?, ?, ?)" for _ in some)
                fields = [field for row in some for field in row]
                self.db.execute(f"INSERT OR REPLACE INTO memos VALUES {marks}", fields)
        except sqlite3.OperationalError as error:
            if not store.is_unavailable(error):
                raise


def _is_storable(text: str) -> bool:
    """A file's name may not be valid Unicode."""
    return text.encode(errors="replace").decode() == text


def former_paths(db: Index, path: str) -> list[str]:
    """The cited paths whose code was found to have moved to this one."""
    rows = db.execute("SELECT key FROM memos WHERE value = ? AND key LIKE 'moved %'", (path,))
    return [key.split(" ", 2)[2].partition("::")[0] for (key,) in rows]

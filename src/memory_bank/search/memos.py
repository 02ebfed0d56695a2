"""What was worked out about the project's code, kept in the index until the code changes."""

import sqlite3
from collections.abc import Callable

from memory_bank.search import store
from memory_bank.search.store import Index


def remembered(db: Index, key: str, stamp: str, compute: Callable[[], str]) -> str:
    if row := db.execute("SELECT value FROM memos WHERE key = ? AND stamp = ?", (key, stamp)).fetchone():
        return str(row[0])
    value = compute()
    try:
        db.execute("INSERT OR REPLACE INTO memos VALUES (?, ?, ?)", (key, stamp, value))
    except sqlite3.OperationalError as error:
        if not store.is_unavailable(error):
            raise
    return value


def former_paths(db: Index, path: str) -> list[str]:
    """The cited paths whose code was found to have moved to this one."""
    rows = db.execute("SELECT key FROM memos WHERE value = ? AND key LIKE 'moved %'", (path,))
    return [key.split(" ", 2)[2].partition("::")[0] for (key,) in rows]

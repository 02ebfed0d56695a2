"""Checking records against the code, with the index remembering what has been worked out."""

import sqlite3
import time
from collections.abc import Callable
from contextlib import suppress

from memory_bank.bank.citations import citations_of
from memory_bank.bank.model import Entry
from memory_bank.bank.workspace import Workspace
from memory_bank.codebase.freshness import Checker, OutOfTime, check
from memory_bank.search.store import Index

HOOK_SECONDS = 0.4


def checker_for(ws: Workspace, db: Index, seconds: float = float("inf")) -> Checker:
    def memo(key: str, stamp: str, compute: Callable[[], str]) -> str:
        if row := db.execute("SELECT value FROM memos WHERE key = ? AND stamp = ?", (key, stamp)).fetchone():
            return str(row[0])
        value = compute()
        with suppress(sqlite3.OperationalError):
            db.execute("INSERT OR REPLACE INTO memos VALUES (?, ?, ?)", (key, stamp, value))
        return value

    return Checker(ws.project, memo, time.monotonic() + seconds)


def why_stale(checker: Checker, entry: Entry) -> str:
    """What changed, or nothing. What a hook has no time for, it finishes on a later call."""
    with suppress(OutOfTime):
        return "; ".join(filter(None, (check(checker, each).problem for each in citations_of(entry))))
    return ""

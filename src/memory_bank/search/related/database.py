"""The index of a project's docs and commits. It is apart from the banks' index, which hooks open."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from memory_bank.bank.local import state_path
from memory_bank.bank.workspace import Workspace
from memory_bank.package import VERSION
from memory_bank.search.store import Index, remove_other_versions
from memory_bank.search.terms import terms

Table = Literal["commits", "sections"]

# Raise this when the tables, or what a doc or a commit turns into, change.
SCHEMA_VERSION = 3
WAIT_SECONDS = 10
SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS facts (key TEXT PRIMARY KEY, value);
-- Every commit that was read. One that is not worth finding has no number.
CREATE TABLE IF NOT EXISTS seen (hash TEXT PRIMARY KEY, n) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS commits (n INTEGER PRIMARY KEY, short_hash, time, subject, body);
CREATE VIRTUAL TABLE IF NOT EXISTS commits_terms USING fts5(title, body, tokenize=ascii);
CREATE VIRTUAL TABLE IF NOT EXISTS commits_vocabulary USING fts5vocab(commits_terms, row);
CREATE TABLE IF NOT EXISTS docs (path TEXT PRIMARY KEY, stamp) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS sections (n INTEGER PRIMARY KEY, path, line, title, text);
CREATE INDEX IF NOT EXISTS sections_by_path ON sections (path);
CREATE VIRTUAL TABLE IF NOT EXISTS sections_terms USING fts5(title, body, tokenize=ascii);
CREATE VIRTUAL TABLE IF NOT EXISTS sections_vocabulary USING fts5vocab(sections_terms, row);
PRAGMA user_version = {SCHEMA_VERSION};
COMMIT;
"""


def index_path(ws: Workspace) -> str | None:
    return state_path(ws, f"related-{VERSION}-{SCHEMA_VERSION}.db")


def connect(path: str) -> Index:
    db = sqlite3.connect(path, timeout=WAIT_SECONDS, isolation_level=None)
    try:
        db.execute("PRAGMA synchronous = OFF")  # a power cut may ruin it; it is then rebuilt
        if db.execute("PRAGMA user_version").fetchone()[0] != SCHEMA_VERSION:
            db.executescript(SCHEMA)
            remove_other_versions(path)
    except BaseException:
        db.close()
        raise
    return db


@contextmanager
def transaction(db: Index) -> Iterator[None]:
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


def put_terms(db: Index, table: Table, n: int | None, title: str, body: str) -> None:
    db.execute(
        f"INSERT INTO {table}_terms (rowid, title, body) VALUES (?, ?, ?)",
        (n, " ".join(terms(title)), " ".join(terms(body))),
    )


def remove(db: Index, table: Table, n: int) -> None:
    db.execute(f"DELETE FROM {table}_terms WHERE rowid = ?", (n,))
    db.execute(f"DELETE FROM {table} WHERE n = ?", (n,))


def stamp_of(path: str) -> str:
    """What changes when the file does. Nothing if it is missing."""
    try:
        status = os.stat(path)
    except OSError:
        return ""
    return f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size} {status.st_ino}"

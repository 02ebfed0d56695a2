"""The index database: one for all the banks that a project sees. It is derived, so damage rebuilds it."""

import os
import sqlite3
from contextlib import closing, suppress

from memory_bank.bank.citations import about_of, citations_of
from memory_bank.bank.local import state_path
from memory_bank.bank.model import Entry
from memory_bank.bank.workspace import Workspace
from memory_bank.base.light_typing import TYPE_CHECKING
from memory_bank.base.markdown import strip_comments
from memory_bank.base.names import folded
from memory_bank.package import VERSION
from memory_bank.search.terms import terms

if TYPE_CHECKING:
    from memory_bank.bank.parsed import ParsedFile

Index = sqlite3.Connection

# Raise this when the tables, or what a file turns into, change.
SCHEMA_VERSION = 21
ENTRY_COLUMNS = ", ".join(Entry._fields)
SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS facts (key TEXT PRIMARY KEY, value);
CREATE TABLE IF NOT EXISTS memos (key TEXT PRIMARY KEY, stamp, value) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS memos_by_value ON memos (value);
CREATE TABLE IF NOT EXISTS folders (path TEXT PRIMARY KEY, parent TEXT, stamp INTEGER);
CREATE TABLE IF NOT EXISTS files (folder, name, stamp, problem_code, problem, PRIMARY KEY (folder, name))
    WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS files_with_problems ON files (problem) WHERE problem != '';
CREATE INDEX IF NOT EXISTS files_in_part ON files (stamp) WHERE stamp < 0;
CREATE TABLE IF NOT EXISTS entries (n INTEGER PRIMARY KEY, {ENTRY_COLUMNS});
CREATE INDEX IF NOT EXISTS entries_by_path ON entries (path);
CREATE INDEX IF NOT EXISTS entries_by_id ON entries (id);
-- In the order of lists, with every column that the usual filters read.
CREATE INDEX IF NOT EXISTS entries_by_type
    ON entries (type, time DESC, line DESC, id, scope, status, archived, expires, path);
CREATE INDEX IF NOT EXISTS entries_superseded ON entries (n) WHERE status = 'superseded';
CREATE INDEX IF NOT EXISTS entries_expiring ON entries (n) WHERE expires != '';
CREATE TABLE IF NOT EXISTS texts (n INTEGER PRIMARY KEY, line, text);
CREATE TABLE IF NOT EXISTS page_lines (n INTEGER PRIMARY KEY, short, long);
CREATE TABLE IF NOT EXISTS page_lists (type, scope, long, day, text, PRIMARY KEY (type, scope, long));
CREATE TABLE IF NOT EXISTS vectors (n INTEGER PRIMARY KEY, model, vector);
CREATE TABLE IF NOT EXISTS links (n, kind, target);
CREATE INDEX IF NOT EXISTS links_by_entry ON links (n);
CREATE INDEX IF NOT EXISTS links_by_target ON links (kind, target);
CREATE TABLE IF NOT EXISTS tasks (id, text, state, path, line, stage, plan, scope, after, priority);
CREATE INDEX IF NOT EXISTS tasks_by_path ON tasks (path);
CREATE VIRTUAL TABLE IF NOT EXISTS terms USING fts5(title, body, tokenize=ascii);
CREATE VIRTUAL TABLE IF NOT EXISTS vocabulary USING fts5vocab(terms, row);
PRAGMA user_version = {SCHEMA_VERSION};
COMMIT;
"""


def index_path(ws: Workspace) -> str | None:
    return state_path(ws, f"index-{VERSION}-{SCHEMA_VERSION}.db")


def connect(path: str | None, wait_seconds: float) -> Index:
    """With no path, an index that lasts for this command only."""
    db = sqlite3.connect(path or ":memory:", timeout=wait_seconds, isolation_level=None)
    try:
        db.create_function("folded", 1, folded, deterministic=True)  # SQLite itself folds only ASCII
        # A power cut may ruin the index; it is then rebuilt.
        db.execute("PRAGMA synchronous = OFF")
        db.execute("PRAGMA secure_delete = ON")  # `forget` leaves no copy behind
        if db.execute("PRAGMA user_version").fetchone()[0] != SCHEMA_VERSION:
            db.executescript(SCHEMA)
            if path:
                remove_other_versions(path)
    except BaseException:
        db.close()
        raise
    return db


def remove_other_versions(path: str) -> None:
    """Of the index at this path, whose name is KIND-VERSION."""
    folder, current = os.path.split(path)
    kind = current.partition("-")[0]
    for name in os.listdir(folder):
        if name.startswith(f"{kind}-") and not name.startswith(current):
            with suppress(OSError):
                os.unlink(os.path.join(folder, name))


def is_unavailable(error: sqlite3.Error) -> bool:
    """A lock, a full disk or a read-only folder, which say nothing about the file."""
    passing = ("BUSY", "LOCKED", "FULL", "READONLY", "CANTOPEN", "IOERR", "PERM")
    return any(word in getattr(error, "sqlite_errorname", "") for word in passing)


def is_damage(error: sqlite3.Error, path: str | None) -> bool:
    """Whether the file is at fault. A mistake in a query of ours is not: a new index would only hide it."""
    if path is None or is_unavailable(error):
        return False
    name = getattr(error, "sqlite_errorname", "")
    if "CORRUPT" in name or "NOTADB" in name:
        return True
    if not name:  # from Python's side: stored text that does not decode, or else a wrong call
        return isinstance(error, sqlite3.OperationalError)
    # "No such table" reads the same for a ruined file and for a mistyped query, so the file has to say.
    return not _is_sound(path)


def _is_sound(path: str) -> bool:
    tables = "SELECT sql FROM sqlite_master ORDER BY name"
    try:
        with closing(sqlite3.connect(path)) as db, closing(connect(None, 0)) as new:
            return (
                db.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",)
                and db.execute(tables).fetchall() == new.execute(tables).fetchall()
                and not db.execute("SELECT 1 FROM entries WHERE NOT json_valid(extra)").fetchone()
            )
    except sqlite3.Error as error:
        return is_unavailable(error)


def discard(path: str | None) -> None:
    if not path:
        return
    for suffix in ("", "-journal"):
        with suppress(OSError):
            os.unlink(f"{path}{suffix}")


def fact(db: Index, key: str) -> str:
    row = db.execute("SELECT value FROM facts WHERE key = ?", (key,)).fetchone()
    return str(row[0]) if row else ""


def set_fact(db: Index, key: str, value: str) -> None:
    db.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", (key, value))


def purge_deleted_words(db: Index) -> None:
    """The full-text index keeps them until its segments are merged."""
    db.execute("INSERT INTO terms (terms) VALUES ('optimize')")


def remove_file(db: Index, path: str) -> None:
    for row in db.execute("SELECT n FROM entries WHERE path = ?", (path,)).fetchall():
        _drop_page_lists(db, *row)
        db.execute("DELETE FROM terms WHERE rowid = ?", row)
        for table in ("texts", "vectors", "page_lines", "links", "entries"):
            db.execute(f"DELETE FROM {table} WHERE n = ?", row)
    db.execute("DELETE FROM tasks WHERE path = ?", (path,))
    db.execute("DELETE FROM files WHERE folder = ? AND name = ?", os.path.split(path))


def _drop_page_lists(db: Index, n: int | None) -> None:
    """Those of the entry's type, or all of them if it can hide other entries, as `sql.conditions` has it."""
    hiding = "SELECT 1 FROM links WHERE n = ? AND +kind IN ('supersedes', 'copy-of', 'content')"
    if db.execute(hiding, (n,)).fetchone():
        db.execute("DELETE FROM page_lists")
    else:
        db.execute("DELETE FROM page_lists WHERE type = (SELECT type FROM entries WHERE n = ?)", (n,))


def put_file(db: Index, path: str, stamp: int, parsed: "ParsedFile") -> None:
    remove_file(db, path)
    problem = parsed.problem or ("", "")
    db.execute("INSERT INTO files VALUES (?, ?, ?, ?, ?)", (*os.path.split(path), stamp, *problem))
    db.executemany("INSERT INTO tasks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", parsed.tasks)
    for entry, raw, line, links in parsed.items:
        text = strip_comments(raw)
        cited = " ".join([*(citation.name for citation in citations_of(entry)), *about_of(entry)])
        n = db.execute(f"INSERT INTO entries VALUES (NULL{', ?' * len(entry)})", entry).lastrowid
        db.execute("INSERT INTO texts VALUES (?, ?, ?)", (n, line, text))
        db.executemany("INSERT INTO links VALUES (?, ?, ?)", [(n, *link) for link in links])
        _drop_page_lists(db, n)
        title = terms(" ".join([entry.name, entry.tags, *entry.details.keys]))
        body = [*terms(f"{text} {cited}"), entry.id.lower()]
        db.execute(
            "INSERT INTO terms (rowid, title, body) VALUES (?, ?, ?)", (n, " ".join(title), " ".join(body))
        )

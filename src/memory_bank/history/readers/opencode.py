"""OpenCode 1 and 2, and Kilo: one SQLite file for all projects. It also holds credentials, in other
tables."""

import os
import re
import sqlite3
from collections.abc import Iterator

from memory_bank.history import client_files, events, tool_calls
from memory_bank.history.events import Cursor, Event, Record, Search, Transcript
from memory_bank.history.tool_calls import Result

FOLDER_IS_OPTIONAL = False
# OpenCode 2 copies old sessions into its own tables under the same IDs, so those come first.
SESSION_TABLES = {"session_v2": "session_message", "session": "part"}


def find(search: Search) -> Iterator[Transcript]:
    for client in ("opencode", "kilo"):
        for top in search.client_folders("", "XDG_DATA_HOME", os.path.join(".local", "share")):
            for path in _databases(client, os.path.join(top, client), search):
                try:
                    yield from _sessions(client, path, search)
                except sqlite3.Error as error:
                    search.unreadable(path, str(error))


def _databases(client: str, folder: str, search: Search) -> list[str]:
    paths = [os.path.join(folder, search.env.get(f"{client.upper()}_DB", ""))]
    for entry in events.listing(folder):
        if entry.name.startswith(client) and entry.name.endswith(".db"):
            paths.append(entry.path)
    return [path for path in dict.fromkeys(paths) if os.path.isfile(path)]


def _sessions(client: str, path: str, search: Search) -> Iterator[Transcript]:
    with client_files.database(path) as db:
        tables = client_files.tables(db)
        for sessions, parts in SESSION_TABLES.items():
            if sessions not in tables or parts not in tables:
                continue
            recent = (
                f"SELECT id, directory, time_updated FROM {sessions} "
                "WHERE parent_id IS NULL AND time_updated >= ?"
            )
            extent = f"SELECT count(*), max(time_updated) FROM {parts} WHERE session_id = ?"
            for name, folder, updated in db.execute(recent, (search.since * 1000,)).fetchall():
                if not search.may_be_ours(str(folder)):
                    continue
                count, latest = db.execute(extent, (name,)).fetchone()
                if count:
                    stamp = f"{parts} {count} {latest}"
                    time = events.moment(updated)
                    yield Transcript(client, path, id=name, stamp=stamp, time=time, folder=str(folder))


def folder_of(transcript: Transcript) -> str:
    return transcript.folder


def read(transcript: Transcript, cursor: Cursor) -> Iterator[Event]:
    """Rows change in place, so a session is read again whole."""
    yield from client_files.restart(cursor)
    with client_files.database(transcript.path) as db:
        if transcript.stamp.startswith("session_message"):
            yield from _version_2(db, transcript.id)
        else:
            yield from _version_1(db, transcript.id)


def _version_1(db: sqlite3.Connection, session: str) -> Iterator[Event]:
    messages = "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id"
    parts = "SELECT time_created, data FROM part WHERE message_id = ? ORDER BY id"
    for message_id, data in db.execute(messages, (session,)):
        message = events.table(data)
        if message.get("summary") is True:  # a compaction's
            continue
        for time, part in db.execute(parts, (message_id,)):
            yield from _part(message.get("role") == "user", events.table(part), events.moment(time))


def _version_2(db: sqlite3.Connection, session: str) -> Iterator[Event]:
    query = (
        "SELECT type, time_created, data FROM session_message WHERE session_id = ? AND type IN "
        "('user', 'assistant') ORDER BY seq"
    )
    for kind, time, data in db.execute(query, (session,)):
        message = events.table(data)
        for part in events.blocks(message.get("text" if kind == "user" else "content")):
            yield from _part(kind == "user", part, events.moment(time))


def _part(from_user: bool, part: Record, time: float) -> Iterator[Event]:
    state = events.table(part.get("state"))
    if part.get("type") == "text" and not part.get("synthetic"):
        # `opencode run` puts quotes around its argument.
        text = re.sub(r'(?s)\A"(.*)"\s*(?=<memory-bank-notes>|\Z)', r"\1", str(part.get("text") or ""))
        yield Event("user" if from_user else "assistant", text, time)
    elif part.get("type") == "tool" and state.get("status") == "completed":
        output = str(state.get("output") or events.text_of(state.get("content")))
        failed = bool(events.table(state.get("metadata")).get("exit"))
        yield from tool_calls.events_of(
            {}, part.get("tool") or part.get("name"), state.get("input"), Result(time, failed, output)
        )

"""OpenCode 1 and 2, and Kilo: one SQLite file for all projects. It also holds credentials, in other
tables."""

import os
import re
import sqlite3
from collections.abc import Iterator

from memory_bank.history import events, sources
from memory_bank.history.events import Cursor, Event, Record, Search, Transcript

# OpenCode 2 copies old sessions into its own tables under the same IDs, so those come first.
SESSION_TABLES = {"session_v2": "session_message", "session": "part"}


def find(search: Search) -> Iterator[Transcript]:
    for client in ("opencode", "kilo"):
        for top in search.homes("", "XDG_DATA_HOME", os.path.join(".local", "share")):
            folder, named = os.path.join(top, client), search.env.get(f"{client.upper()}_DB", "")
            paths = [
                each.path
                for each in events.listing(folder)
                if each.name.startswith(client) and each.name.endswith(".db")
            ]
            for path in filter(os.path.isfile, dict.fromkeys([os.path.join(folder, named), *paths])):
                try:
                    yield from _sessions(client, path, search)
                except sqlite3.Error as error:
                    search.unreadable(path, str(error))


def _sessions(client: str, path: str, search: Search) -> Iterator[Transcript]:
    with sources.database(path) as db:
        for sessions, parts in (each for each in SESSION_TABLES.items() if set(each) <= sources.tables(db)):
            query = (
                f"SELECT id, directory, time_updated FROM {sessions} WHERE parent_id IS NULL AND "
                "time_updated >= ?"
            )
            for name, folder, updated in db.execute(query, (search.since * 1000,)).fetchall():
                if search.may_be_ours(str(folder)):
                    count, latest = db.execute(
                        f"SELECT count(*), max(time_updated) FROM {parts} WHERE session_id = ?", (name,)
                    ).fetchone()
                    if count:
                        yield Transcript(
                            client,
                            path,
                            name,
                            f"{parts} {count} {latest}",
                            events.moment(updated),
                            str(folder),
                        )


def folder_of(transcript: Transcript) -> str:
    return transcript.folder


def read(transcript: Transcript, cursor: Cursor) -> Iterator[Event]:
    """Rows change in place, so a session is read again whole."""
    yield from sources.restart(cursor)
    with sources.database(transcript.path) as db:
        yield from (_second if transcript.stamp.startswith("session_message") else _first)(db, transcript.id)


def _first(db: sqlite3.Connection, session: str) -> Iterator[Event]:
    query = "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id"
    for message_id, data in db.execute(query, (session,)):
        message = events.table(data)
        if message.get("summary") is not True:  # or it is a compaction's
            for time, part in db.execute(
                "SELECT time_created, data FROM part WHERE message_id = ? ORDER BY id", (message_id,)
            ):
                yield from _part(message.get("role") == "user", events.table(part), events.moment(time))


def _second(db: sqlite3.Connection, session: str) -> Iterator[Event]:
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
        yield from events.tool_events(
            part.get("tool") or part.get("name"), state.get("input"), time, failed, output
        )

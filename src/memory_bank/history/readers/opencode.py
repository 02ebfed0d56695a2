"""OpenCode 1 and 2, and Kilo: one SQLite file for all projects. It also holds credentials, in other
tables."""

import json
import os
import re
import sqlite3
from collections.abc import Iterator
from itertools import chain

from memory_bank.base.light_typing import NamedTuple
from memory_bank.history import client_files, events, plans, questions, subagents, tool_calls
from memory_bank.history.events import Cursor, Event, Record, Search, Transcript
from memory_bank.history.tool_calls import Result

FOLDER_IS_OPTIONAL = False
# OpenCode 2 copies old sessions into its own tables under the same IDs, so those come first.
SESSION_TABLES = {"session_v2": "session_message", "session": "part"}
PLAN_FILE = r"[/\\]plans[/\\][^/\\]+\.md$"


class Message(NamedTuple):
    id: str
    role: str
    data: Record
    parts: Iterator[tuple[str, Record, float]]  # each with its ID and time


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
            for name, folder, updated in db.execute(recent, (search.since * 1000,)).fetchall():
                if not search.may_be_ours(str(folder)):
                    continue
                if stamp := _stamp(db, sessions, name):
                    time = events.moment(updated)
                    yield Transcript(client, path, id=name, stamp=stamp, time=time, folder=str(folder))


def _stamp(db: sqlite3.Connection, sessions: str, name: str) -> str:
    """It starts with the name of the table of parts. Empty for a session with nothing in it."""
    parts = SESSION_TABLES[sessions]
    family = [name, *_descendants(db, sessions, name)]
    marks = ", ".join("?" for _ in family)
    extent = f"SELECT count(*), max(time_updated) FROM {parts} WHERE session_id IN ({marks})"
    count, latest = db.execute(extent, family).fetchone()
    if not count:
        return ""
    revert = events.table(_session(db, sessions, name).get("revert"))
    return f"{parts} {count} {latest} {revert.get('messageID', '')}".rstrip()


def _session(db: sqlite3.Connection, sessions: str, name: str) -> Record:
    """Its columns differ between versions."""
    rows = db.execute(f"SELECT * FROM {sessions} WHERE id = ?", (name,))
    return dict(zip((column[0] for column in rows.description), rows.fetchone() or (), strict=False))


def _descendants(db: sqlite3.Connection, sessions: str, name: str) -> list[str]:
    query = f"""WITH RECURSIVE below(id) AS (
        SELECT id FROM {sessions} WHERE parent_id = ?
        UNION SELECT child.id FROM {sessions} AS child JOIN below ON child.parent_id = below.id
    ) SELECT id FROM below"""
    return [child for (child,) in db.execute(query, (name,))]


def folder_of(transcript: Transcript) -> str:
    return transcript.folder


def read(transcript: Transcript, cursor: Cursor) -> Iterator[Event]:
    """Rows change in place, so a session is read again whole."""
    yield from client_files.restart(cursor)
    is_version_2 = transcript.stamp.startswith("session_message")
    sessions = "session_v2" if is_version_2 else "session"
    messages = _version_2 if is_version_2 else _version_1
    with client_files.database(transcript.path) as db:
        session = _session(db, sessions, transcript.id)
        if _is_scripted(session):
            yield Event("scripted")
        own = _events(messages(db, transcript.id), events.table(session.get("revert")))
        theirs = (_events(messages(db, child), {}) for child in _descendants(db, sessions, transcript.id))
        yield from subagents.merged(own, chain.from_iterable(theirs))


def _is_scripted(session: Record) -> bool:
    """The `run` command starts its session with a rule against asking questions."""
    rules = events.blocks(json.loads(session.get("permission") or "[]"))
    return any(rule.get("permission") == "question" and rule.get("action") == "deny" for rule in rules)


def _version_1(db: sqlite3.Connection, session: str) -> Iterator[Message]:
    messages = "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id"
    parts = "SELECT id, data, time_created FROM part WHERE message_id = ? ORDER BY id"
    for name, data in db.execute(messages, (session,)):
        message = events.table(data)
        if message.get("summary") is not True:  # a compaction's
            rows = db.execute(parts, (name,))
            found = ((part_id, events.table(part), events.moment(time)) for part_id, part, time in rows)
            yield Message(name, str(message.get("role")), message, found)


def _version_2(db: sqlite3.Connection, session: str) -> Iterator[Message]:
    query = (
        "SELECT id, type, time_created, data FROM session_message WHERE session_id = ? AND type IN "
        "('user', 'assistant') ORDER BY seq"
    )
    for name, role, time, data in db.execute(query, (session,)):
        message = events.table(data)
        content = events.blocks(message.get("text" if role == "user" else "content"))
        parts = [(str(part.get("id")), part, events.moment(time)) for part in content]
        yield Message(name, role, message, iter(parts))


def _events(messages: Iterator[Message], revert: Record) -> Iterator[Event]:
    """What the user has undone stays in the tables until the next prompt."""
    state: Cursor = {}
    for message in messages:
        is_reverted = message.id == revert.get("messageID")
        for part_id, part, time in message.parts:
            if is_reverted and revert.get("partID") in (None, part_id):
                return
            if part.get("type") == "tool":
                yield from _tool(part, time, state)
            elif part.get("type") == "text" and not part.get("synthetic") and not part.get("ignored"):
                yield from _words(message, str(part.get("text") or ""), time, state)
        if is_reverted:
            return
        error = events.table(message.data.get("error"))
        if error.get("name") == "MessageAbortedError" or error.get("type") == "aborted":
            yield Event(
                "interrupt", time=events.moment(events.table(message.data.get("time")).get("created"))
            )


def _words(message: Message, text: str, time: float, state: Cursor) -> list[Event]:
    """From the plan agent, the reply that ends a turn is the plan."""
    is_planning = message.data.get("agent") == "plan"
    if message.role != "user":
        if is_planning and message.data.get("finish") == "stop":
            plans.propose(state, text)
        return [Event("assistant", text, time)]
    # `opencode run` puts quotes around its argument.
    said = Event("user", re.sub(r'(?s)\A"(.*)"\s*(?=<memory-bank-notes>|\Z)', r"\1", text), time)
    return [said] if is_planning else plans.with_plan(state, said)


def _tool(part: Record, time: float, state: Cursor) -> list[Event]:
    name = part.get("tool") or part.get("name")
    call = events.table(part.get("state"))
    given = events.table(call.get("input"))
    if call.get("status") == "error":
        error = call.get("error")
        return questions.refusal(str(events.table(error).get("message") or error), time)
    if call.get("status") != "completed":  # still running, or never allowed to
        return []
    if name == "plan_exit":
        return plans.accept(state, time)
    if name == "write" and re.search(PLAN_FILE, str(given.get("filePath") or given.get("path"))):
        plans.propose(state, str(given.get("content") or ""))
    output = str(call.get("output") or events.text_of(call.get("content")))
    metadata = events.table(call.get("metadata"))
    # A command that was aborted, timed out or went into the background has no exit status.
    if metadata.get("exit") is None and name in ("bash", "shell"):
        return tool_calls.events_of(state, name, given, Result(time, None, output))
    return tool_calls.events_of(state, name, given, Result(time, bool(metadata.get("exit")), output))

"""Windsurf: Devin's SQLite file, and the JSON lines that Cascade writes for a hook."""

import os
import sqlite3
from collections.abc import Iterator

from memory_bank.history import client_files, events, tool_calls
from memory_bank.history.events import Cursor, Event, Record, Search, Transcript
from memory_bank.history.tool_calls import Result

FOLDER_IS_OPTIONAL = False


def find(search: Search) -> Iterator[Transcript]:
    """Cascade's transcripts name no project, so they are known only through its hook."""
    tops = search.client_folders("", "XDG_DATA_HOME", os.path.join(".local", "share"))
    if on_windows := search.env.get("APPDATA"):
        tops.append(on_windows)
    for top in tops:
        path = os.path.join(top, "devin", "cli", "sessions.db")
        if not os.path.isfile(path):
            continue
        try:
            yield from _sessions(path, search)
        except sqlite3.Error as error:
            search.unreadable(path, str(error))


def _sessions(path: str, search: Search) -> Iterator[Transcript]:
    query = """SELECT id, working_directory, last_activity_at,
        (SELECT count(*) FROM message_nodes WHERE session_id = sessions.id)
        FROM sessions WHERE last_activity_at >= ?"""
    with client_files.database(path) as db:
        for name, folder, updated, count in db.execute(query, (search.since,)).fetchall():
            stamp = f"{updated} {count}"
            time = events.moment(updated)
            yield Transcript("windsurf", path, id=str(name), stamp=stamp, time=time, folder=str(folder))


def folder_of(transcript: Transcript) -> str:
    return transcript.folder


def read(transcript: Transcript, cursor: Cursor) -> Iterator[Event]:
    if transcript.path.endswith(".db"):
        return _devin(transcript, cursor)
    return client_files.read(transcript.path, cursor, _cascade)


def _devin(transcript: Transcript, cursor: Cursor) -> Iterator[Event]:
    yield from client_files.restart(cursor)
    seen = set()
    with client_files.database(transcript.path) as db:
        query = "SELECT chat_message, created_at FROM message_nodes WHERE session_id = ? ORDER BY node_id"
        for data, created in db.execute(query, (transcript.id,)):
            message = events.table(data)
            key = str(message.get("message_id") or data)
            if key in seen:
                continue
            seen.add(key)
            time = events.moment(created)
            text = events.text_of(message.get("content"))
            if message.get("role") == "assistant":
                yield Event("assistant", text, time)
            elif events.table(message.get("metadata")).get("is_user_input"):
                yield Event("user", text, time)
            for call in events.blocks(message.get("tool_calls")):  # results are not known to mark a failure
                yield from tool_calls.events_of(cursor, call.get("name"), call.get("arguments"), Result(time))


def _cascade(record: Record, cursor: Cursor) -> Iterator[Event]:
    step = events.table(record.get(str(record.get("type"))))
    if record.get("type") == "user_input":
        yield Event("user", str(step.get("user_response") or ""))
    elif record.get("type") == "planner_response":
        yield Event("assistant", str(step.get("response") or ""))
    elif record.get("type") == "code_action":
        yield from tool_calls.events_of(cursor, "edit", step, Result())

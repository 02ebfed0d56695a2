"""Windsurf: Devin's SQLite file, and the JSON lines that Cascade writes for a hook."""

import os
import sqlite3
from collections.abc import Iterator

from memory_bank.history import events, sources
from memory_bank.history.events import Cursor, Event, Search, Transcript


def find(search: Search) -> Iterator[Transcript]:
    """Cascade's transcripts name no project, so they are known only through its hook."""
    tops = [
        *search.homes("", "XDG_DATA_HOME", os.path.join(".local", "share")),
        search.env.get("APPDATA", ""),
    ]
    for path in filter(
        os.path.isfile, (os.path.join(top, "devin", "cli", "sessions.db") for top in tops if top)
    ):
        try:
            with sources.database(path) as db:
                query = """SELECT id, working_directory, last_activity_at,
                    (SELECT count(*) FROM message_nodes WHERE session_id = sessions.id)
                    FROM sessions WHERE last_activity_at >= ?"""
                for name, folder, time, count in db.execute(query, (search.since,)).fetchall():
                    yield Transcript(
                        "windsurf", path, str(name), f"{time} {count}", events.moment(time), str(folder)
                    )
        except sqlite3.Error as error:
            search.unreadable(path, str(error))


def folder_of(transcript: Transcript) -> str:
    return transcript.folder


def read(transcript: Transcript, cursor: Cursor) -> Iterator[Event]:
    return _devin(transcript, cursor) if transcript.path.endswith(".db") else _cascade(transcript, cursor)


def _devin(transcript: Transcript, cursor: Cursor) -> Iterator[Event]:
    yield from sources.restart(cursor)
    seen = set()
    with sources.database(transcript.path) as db:
        query = "SELECT chat_message, created_at FROM message_nodes WHERE session_id = ? ORDER BY node_id"
        for data, created in db.execute(query, (transcript.id,)):
            message, time = events.table(data), events.moment(created)
            if (key := str(message.get("message_id") or data)) in seen:
                continue
            seen.add(key)
            text = events.text_of(message.get("content"))
            if message.get("role") == "assistant" or events.table(message.get("metadata")).get(
                "is_user_input"
            ):
                yield Event("assistant" if message.get("role") == "assistant" else "user", text, time)
            for call in events.blocks(message.get("tool_calls")):  # results are not known to mark a failure
                yield from events.tool_events(call.get("name"), call.get("arguments"), time)


def _cascade(transcript: Transcript, cursor: Cursor) -> Iterator[Event]:
    yield from sources.opening(transcript.path, cursor)
    for record in sources.records(transcript.path, cursor):
        step = events.table(record.get(str(record.get("type"))))
        if record is sources.SKIPPED:
            yield Event("skipped")
        elif record.get("type") == "user_input":
            yield Event("user", str(step.get("user_response") or ""))
        elif record.get("type") == "planner_response":
            yield Event("assistant", str(step.get("response") or ""))
        elif record.get("type") == "code_action":
            yield from events.tool_events("edit", step, 0)

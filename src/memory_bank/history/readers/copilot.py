"""GitHub Copilot's CLI: a folder for each conversation, with its events as JSON lines."""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from memory_bank.history import client_files, events, plans, questions, tool_calls
from memory_bank.history.events import Cursor, Event, Record, Search, Transcript
from memory_bank.history.tool_calls import Result

FOLDER_IS_OPTIONAL = False
SHELL_STATUS = r"\n?<(?:shellId: |command [^\n]*shellId: )([^\s>]+)[^\n]*>\s*\Z"
HEADLESS = "You are running in non-interactive mode"


def find(search: Search) -> Iterator[Transcript]:
    found: list[Transcript] = []
    for folder in search.client_folders("copilot", "COPILOT_HOME", ".copilot"):
        for session in events.listing(os.path.join(folder, "session-state")):
            path = os.path.join(session.path, "events.jsonl")
            found += events.file_transcript("copilot", path, session.name, search)
    return iter(sorted(found, key=lambda transcript: -transcript.time))


def folder_of(transcript: Transcript) -> str:
    for record in islice(client_files.records(transcript.path, {}), 20):
        if folder := events.table(events.table(record.get("data")).get("context")).get("cwd"):
            return str(folder)
    return ""


def read(transcript: Transcript, cursor: Cursor) -> Iterator[Event]:
    database = os.path.join(os.path.dirname(transcript.path), "session.db")
    return client_files.read(transcript.path, cursor, partial(_record, database=database))


def _record(record: Record, cursor: Cursor, database: str) -> list[Event]:
    if record.get("agentId"):  # a subagent's edits are part of the parent's work; its talk is not
        return [event for event in _events(record, cursor) if event.kind == "edit"]
    if record.get("type") == "tool.execution_complete" and cursor.pop("asked_sql", False):
        return [*_events(record, cursor), *_todos(database, cursor)]
    if events.table(record.get("data")).get("toolName") == "sql":
        cursor["asked_sql"] = True
    return _events(record, cursor)


def _events(record: Record, cursor: Cursor) -> list[Event]:
    data = events.table(record.get("data"))
    time = events.moment(record.get("timestamp"))
    text = events.text_of(data.get("content"))
    match record.get("type"):
        case "session.start" | "session.resume" | "session.context_changed":
            branch = (events.table(data.get("context")) or data).get("branch")
            return [Event("branch", str(branch))] if branch else []
        case "system.message" if HEADLESS in text[:500]:
            return [Event("scripted")]
        case "user.message" if text and _is_spoken(data):
            return [Event("user", text, time)]
        case "assistant.message" if text:
            return [Event("assistant", text, time)]
        case "abort":
            return [Event("interrupt", time=time)]
        case "tool.execution_start":
            tool_calls.await_result(
                cursor, data.get("toolCallId"), data.get("toolName"), data.get("arguments")
            )
        case "tool.execution_complete":
            return _result(data, time, cursor)
    return []


def _is_spoken(message: Record) -> bool:
    """Skills, other agents and the client itself also write in the user's turn."""
    return message.get("source") in (None, "user") and not message.get("isAutopilotContinuation")


def _result(data: Record, time: float, cursor: Cursor) -> list[Event]:
    call = tool_calls.take(cursor, data.get("toolCallId"))
    if not data.get("success"):  # it never ran: a command that fails is a call that succeeds
        return questions.refusal(str(events.table(data.get("error")).get("message")), time)
    output = str(events.table(data.get("result")).get("content") or "")
    status = re.search(SHELL_STATUS, output)
    if not status:
        return tool_calls.finish(cursor, call, Result(time, output=output))
    code = re.search(r"exit code (-?\d+)", status[0])
    ended = Result(time, output=output[: status.start()])
    if code:
        return tool_calls.finish(cursor, call, ended._replace(failed=code[1] != "0"))
    return tool_calls.finish(cursor, call, ended._replace(process=status[1]))


def _todos(database: str, cursor: Cursor) -> list[Event]:
    """The agent keeps its list with SQL, so only the database says how it stands."""
    rows = []
    with suppress(sqlite3.Error), client_files.database(database) as db:
        rows = db.execute("SELECT title, status FROM todos ORDER BY rowid").fetchall()
    todos = plans.items({"content": title, "status": status} for title, status in rows)
    return [] if todos == cursor.get("todos", []) else [plans.replace_todos(cursor, todos)]

"""CodeBuddy Code: JSON lines of messages, calls and results."""

import os
from collections.abc import Iterator

from memory_bank.history import client_files, events, tool_calls
from memory_bank.history.events import Cursor, Event, Record, Search, Transcript
from memory_bank.history.tool_calls import Result

FOLDER_IS_OPTIONAL = False


def find(search: Search) -> Iterator[Transcript]:
    for folder in search.client_folders("codebuddy", "CODEBUDDY_CONFIG_DIR", ".codebuddy"):
        yield from events.by_project_folder("codebuddy", os.path.join(folder, "projects"), search)


def folder_of(transcript: Transcript) -> str:
    return client_files.first_value(transcript.path, "cwd")


def read(transcript: Transcript, cursor: Cursor) -> Iterator[Event]:
    return client_files.read(transcript.path, cursor, _record)


def _record(record: Record, cursor: Cursor) -> Iterator[Event]:
    time = events.moment(record.get("timestamp"))
    if record.get("type") == "message" and record.get("role") in ("user", "assistant"):
        yield Event(record["role"], _typed(record) or events.text_of(record.get("content")), time)
    elif record.get("type") == "function_call":
        tool_calls.await_result(cursor, record.get("callId"), record.get("name"), record.get("arguments"))
    elif record.get("type") == "function_call_result":
        yield from _result(record, time, cursor)


def _result(record: Record, time: float, cursor: Cursor) -> list[Event]:
    result = events.table(events.table(record.get("providerData")).get("toolResult"))
    code = events.table(result.get("rawResponse")).get("exitCode")
    failed = None if code is None else code != 0
    report = str(events.table(record.get("output")).get("text"))
    output = report.partition("\nStdout: ")[2].partition("\nExit Code: ")[0].replace("Stderr: ", "")
    return tool_calls.with_result(cursor, record.get("callId"), Result(time, failed, output))


def _typed(message: Record) -> str:
    """Of a slash command, the line that was typed and not its expansion."""
    for block in events.blocks(message.get("content")):
        typed = events.table(block.get("providerData")).get("content")
        if isinstance(typed, str):
            return typed
    return ""

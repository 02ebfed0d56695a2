"""Claude Code: JSON lines, one folder for each working folder."""

import os
from collections.abc import Iterator

from memory_bank.history import client_files, events
from memory_bank.history.events import Cursor, Event, Record, Search, Transcript

FOLDER_IS_OPTIONAL = True  # it also leaves files that hold no message
NOT_THE_CONVERSATION = ("isMeta", "isCompactSummary", "isSidechain", "isApiErrorMessage")


def find(search: Search) -> Iterator[Transcript]:
    for folder in search.client_folders("claude-code", "CLAUDE_CONFIG_DIR", ".claude"):
        yield from events.by_project_folder("claude-code", os.path.join(folder, "projects"), search)


def folder_of(transcript: Transcript) -> str:
    return client_files.first_value(transcript.path, "cwd")


def read(transcript: Transcript, cursor: Cursor) -> Iterator[Event]:
    yield from client_files.opening(transcript.path, cursor)
    for record in client_files.records(transcript.path, cursor):
        if record is client_files.SKIPPED:
            yield Event("skipped")
        elif record.get("type") in ("user", "assistant") and not any(map(record.get, NOT_THE_CONVERSATION)):
            yield Event("branch", str(record.get("gitBranch") or ""))
            yield from _message(record, cursor)


def _message(record: Record, cursor: Cursor) -> Iterator[Event]:
    time = events.moment(record.get("timestamp"))
    key = str(record.get("uuid") or "")
    content = events.table(record.get("message")).get("content")
    if text := events.text_of(content):
        yield Event(record["type"], text, time, id=key)
    for block in events.blocks(content):
        if block.get("type") == "tool_use":
            events.await_result(cursor, block.get("id"), block.get("name"), block.get("input"))
        elif block.get("type") == "tool_result":
            failed = bool(block.get("is_error"))
            output = events.text_of(block.get("content"))
            results = events.with_result(cursor, block.get("tool_use_id"), time, failed, output, key)
            was_refused = failed and not output.startswith("Exit code")
            if not was_refused:
                yield from results

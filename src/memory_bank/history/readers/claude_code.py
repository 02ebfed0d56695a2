"""Claude Code: JSON lines, one folder for each working folder."""

import os
from collections.abc import Iterator

from memory_bank.history import events, sources
from memory_bank.history.events import Cursor, Event, Record, Search, Transcript

NOT_THE_CONVERSATION = ("isMeta", "isCompactSummary", "isSidechain", "isApiErrorMessage")


def find(search: Search) -> Iterator[Transcript]:
    for home in search.homes("claude-code", "CLAUDE_CONFIG_DIR", ".claude"):
        yield from events.by_project_folder("claude-code", os.path.join(home, "projects"), search)


def folder_of(transcript: Transcript) -> str:
    return sources.first_value(transcript.path, "cwd")


def read(transcript: Transcript, cursor: Cursor) -> Iterator[Event]:
    yield from sources.opening(transcript.path, cursor)
    for record in sources.records(transcript.path, cursor):
        if record is sources.SKIPPED:
            yield Event("skipped")
        elif record.get("type") in ("user", "assistant") and not any(map(record.get, NOT_THE_CONVERSATION)):
            yield Event("branch", str(record.get("gitBranch") or ""))
            yield from _message(record, cursor)


def _message(record: Record, cursor: Cursor) -> Iterator[Event]:
    time, key = events.moment(record.get("timestamp")), str(record.get("uuid") or "")
    content = events.table(record.get("message")).get("content")
    if text := events.text_of(content):
        yield Event(record["type"], text, time, id=key)
    for block in events.blocks(content):
        if block.get("type") == "tool_use":
            events.await_result(cursor, block.get("id"), block.get("name"), block.get("input"))
        elif block.get("type") == "tool_result":
            failed, output = bool(block.get("is_error")), events.text_of(block.get("content"))
            results = events.with_result(cursor, block.get("tool_use_id"), time, failed, output, key)
            yield from results if not failed or output.startswith("Exit code") else ()  # or it was refused

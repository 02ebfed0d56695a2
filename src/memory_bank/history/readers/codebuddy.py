"""CodeBuddy Code: JSON lines of messages, calls and results."""

import os
from collections.abc import Iterator

from memory_bank.history import events, sources
from memory_bank.history.events import Cursor, Event, Record, Search, Transcript


def find(search: Search) -> Iterator[Transcript]:
    for home in search.homes("codebuddy", "CODEBUDDY_CONFIG_DIR", ".codebuddy"):
        yield from events.by_project_folder("codebuddy", os.path.join(home, "projects"), search)


def folder_of(transcript: Transcript) -> str:
    return sources.first_value(transcript.path, "cwd")


def read(transcript: Transcript, cursor: Cursor) -> Iterator[Event]:
    yield from sources.opening(transcript.path, cursor)
    for record in sources.records(transcript.path, cursor):
        time = events.moment(record.get("timestamp"))
        if record is sources.SKIPPED:
            yield Event("skipped")
        elif record.get("type") == "message" and record.get("role") in ("user", "assistant"):
            yield Event(record["role"], _typed(record) or events.text_of(record.get("content")), time)
        elif record.get("type") == "function_call":
            events.await_result(cursor, record.get("callId"), record.get("name"), record.get("arguments"))
        elif record.get("type") == "function_call_result":
            result = events.table(events.table(record.get("providerData")).get("toolResult"))
            code = events.table(result.get("rawResponse")).get("exitCode")
            output = (
                str(events.table(record.get("output")).get("text"))
                .partition("\nStdout: ")[2]
                .partition("\nExit Code: ")[0]
            )
            yield from events.with_result(
                cursor,
                record.get("callId"),
                time,
                None if code is None else code != 0,
                output.replace("Stderr: ", ""),
            )


def _typed(message: Record) -> str:
    """Of a slash command, the line that was typed and not its expansion."""
    typed = (
        events.table(each.get("providerData")).get("content")
        for each in events.blocks(message.get("content"))
    )
    return next((each for each in typed if isinstance(each, str)), "")

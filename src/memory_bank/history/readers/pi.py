"""Pi: JSON lines that form a tree. Only the path to the last entry is the conversation."""

import os
import re
from collections.abc import Iterator

from memory_bank.history import client_files, events
from memory_bank.history.events import Cursor, Event, Record, Search, Transcript

FOLDER_IS_OPTIONAL = False


def find(search: Search) -> Iterator[Transcript]:
    for folder in search.client_folders("pi", "PI_CODING_AGENT_DIR", os.path.join(".pi", "agent")):
        yield from events.by_project_folder("pi", os.path.join(folder, "sessions"), search)
    if moved := search.env.get("PI_CODING_AGENT_SESSION_DIR"):
        yield from events.in_folder("pi", moved, search)


def folder_of(transcript: Transcript) -> str:
    return client_files.first_value(transcript.path, "cwd")


def read(transcript: Transcript, cursor: Cursor) -> Iterator[Event]:
    yield from client_files.opening(transcript.path, cursor)
    abandoned, attached_to = _abandoned(transcript.path, cursor)
    if cursor.get("last") and attached_to not in (cursor["last"], None) and not cursor.get("glance"):
        yield from client_files.restart(cursor)  # the user went back to before what was read
        abandoned, _ = _abandoned(transcript.path, cursor)
    for record in client_files.records(transcript.path, cursor):
        if record is client_files.SKIPPED:
            yield Event("skipped")
        elif "parentId" in record and str(record.get("id")) not in abandoned:
            cursor["last"] = record.get("id")
            yield from _message(
                events.table(record.get("message")), events.moment(record.get("timestamp")), cursor
            )


def _abandoned(path: str, cursor: Cursor) -> tuple[set[str], str | None]:
    """Among the entries not read yet, those off the path; and the entry that the path starts from."""
    parents: dict[str, str] = {}
    for line in client_files.lines(path, dict(cursor)):  # a copy, so that the cursor stays where it is
        if found := re.search(rb'"id": ?"([^"]*)", ?"parentId": ?(?:"([^"]*)"|null)', line[:400]):
            parents[found[1].decode(errors="replace")] = (found[2] or b"").decode(errors="replace")
    entry = next(reversed(parents), None)
    while entry in parents:
        entry = parents.pop(entry)
    if entry not in ("", cursor.get("last")):
        # A path that ends nowhere has lost an entry, and says nothing about those before it.
        return set(), entry
    return set(parents), entry


def _message(message: Record, time: float, cursor: Cursor) -> Iterator[Event]:
    text = events.text_of(message.get("content"))
    if message.get("role") in ("user", "assistant"):
        yield Event(message["role"], text, time)
    elif message.get("role") == "toolResult":
        failed = bool(message.get("isError"))
        yield from events.with_result(cursor, message.get("toolCallId"), time, failed, text)
    for block in events.blocks(message.get("content")):
        if block.get("type") == "toolCall":
            events.await_result(cursor, block.get("id"), block.get("name"), block.get("arguments"))

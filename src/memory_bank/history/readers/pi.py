"""Pi: JSON lines that form a tree. Only the path to the last entry is the conversation."""

import os
import re
from collections.abc import Iterator

from memory_bank.history import events, sources
from memory_bank.history.events import Cursor, Event, Record, Search, Transcript


def find(search: Search) -> Iterator[Transcript]:
    for home in search.homes("pi", "PI_CODING_AGENT_DIR", os.path.join(".pi", "agent")):
        yield from events.by_project_folder("pi", os.path.join(home, "sessions"), search)
    if moved := search.env.get("PI_CODING_AGENT_SESSION_DIR"):
        for file in (each for each in events.listing(moved) if each.name.endswith(".jsonl")):
            yield from events.file_transcript("pi", file.path, file.name[:-6].rpartition("_")[2], search)


def folder_of(transcript: Transcript) -> str:
    return sources.first_value(transcript.path, "cwd")


def read(transcript: Transcript, cursor: Cursor) -> Iterator[Event]:
    yield from sources.opening(transcript.path, cursor)
    abandoned, attached_to = _abandoned(transcript.path, cursor)
    if cursor.get("last") and attached_to not in (cursor["last"], None) and not cursor.get("glance"):
        yield from sources.restart(cursor)  # the user went back to before what was read
        abandoned, _ = _abandoned(transcript.path, cursor)
    for record in sources.records(transcript.path, cursor):
        if record is sources.SKIPPED:
            yield Event("skipped")
        elif "parentId" in record and str(record.get("id")) not in abandoned:
            cursor["last"] = record.get("id")
            yield from _message(
                events.table(record.get("message")), events.moment(record.get("timestamp")), cursor
            )


def _abandoned(path: str, cursor: Cursor) -> tuple[set[str], str | None]:
    """Among the entries not read yet, those off the path; and the entry that the path starts from."""
    parents, ahead = {}, dict(cursor)
    for line in sources.lines(path, ahead):
        if found := re.search(rb'"id": ?"([^"]*)", ?"parentId": ?(?:"([^"]*)"|null)', line[:400]):
            parents[found[1].decode(errors="replace")] = (found[2] or b"").decode(errors="replace")
    entry = next(reversed(parents), None)
    while entry in parents:
        entry = parents.pop(entry)
    # A path that ends nowhere has lost an entry, and says nothing about those before it.
    return (set(parents) if entry in ("", cursor.get("last")) else set()), entry


def _message(message: Record, time: float, cursor: Cursor) -> Iterator[Event]:
    text = events.text_of(message.get("content"))
    if message.get("role") in ("user", "assistant"):
        yield Event(message["role"], text, time)
    elif message.get("role") == "toolResult":
        yield from events.with_result(
            cursor, message.get("toolCallId"), time, bool(message.get("isError")), text
        )
    for call in (each for each in events.blocks(message.get("content")) if each.get("type") == "toolCall"):
        events.await_result(cursor, call.get("id"), call.get("name"), call.get("arguments"))

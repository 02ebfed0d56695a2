"""Cline's CLI and 4.x extension: a folder for each session, with all its messages in one JSON document."""

import json
import os
import re
from collections.abc import Iterator

from memory_bank.bank.local import read_json
from memory_bank.history import events, sources
from memory_bank.history.events import Cursor, Event, Record, Search, Transcript

CHUNK = 1_000_000


def find(search: Search) -> Iterator[Transcript]:
    tops = [
        search.env.get("CLINE_DATA_DIR", ""),
        *(os.path.join(each, "data") for each in search.homes("cline", "CLINE_DIR", ".cline")),
    ]
    for session in (
        each for top in filter(None, tops) for each in events.listing(os.path.join(top, "sessions"))
    ):
        yield from events.file_transcript(
            "cline", os.path.join(session.path, f"{session.name}.messages.json"), session.name, search
        )


def folder_of(transcript: Transcript) -> str:
    return str(read_json(transcript.path.removesuffix(".messages.json") + ".json").get("cwd") or "")


def read(transcript: Transcript, cursor: Cursor) -> Iterator[Event]:
    """The document is rewritten on each turn, so it is read again whole."""
    yield from sources.restart(cursor)
    for message in _messages(transcript.path):
        time = events.moment(message.get("ts"))
        if message is sources.SKIPPED:
            yield Event("skipped")
        elif events.table(message.get("metadata")).get("displayRole") != "system":
            yield Event(
                "user" if message.get("role") == "user" else "assistant",
                events.text_of(message.get("content")),
                time,
            )
            for block in events.blocks(message.get("content")):
                yield from _tool(block, time, cursor)


def _tool(block: Record, time: float, cursor: Cursor) -> Iterator[Event]:
    if block.get("type") == "tool_use":
        events.await_result(cursor, block.get("id"), block.get("name"), block.get("input"))
    elif block.get("type") == "tool_result" and block.get("name") == "run_commands":
        for each in (each for each in events.blocks(block.get("content")) if "query" in each):
            yield Event(
                "command", str(each["query"]), time, not each.get("success"), str(each.get("result") or "")
            )
    elif block.get("type") == "tool_result":
        failed = events.table(block.get("content")).get("success") is False
        yield from events.with_result(cursor, block.get("tool_use_id"), time, failed, "")


def _messages(path: str) -> Iterator[Record]:
    """One at a time, without holding the document."""
    decoder, buffer, start = json.JSONDecoder(), "", None
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        while not start and (chunk := file.read(CHUNK)):
            start = re.search(r'(?<!\\)"messages":\s*\[', buffer := buffer[-50:] + chunk)
        if not start:
            raise ValueError("it has no messages")
        position, gap = start.end(), re.compile(r"[\s,]*")
        while not buffer.startswith("]", position := (gap.match(buffer, position) or start).end()):
            try:
                message, position = decoder.raw_decode(buffer, position)
                yield events.table(message)
            except ValueError:
                if not (chunk := file.read(CHUNK)) or len(buffer) > sources.MAX_LINE_BYTES * 2:
                    yield sources.SKIPPED
                    return
                buffer, position = buffer[position:] + chunk, 0

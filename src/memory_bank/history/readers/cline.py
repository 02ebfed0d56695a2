"""Cline's CLI and 4.x extension: a folder for each session, with all its messages in one JSON document."""

import json
import os
import re
from collections.abc import Iterator
from typing import TextIO

from memory_bank.bank.local import read_json
from memory_bank.history import client_files, events, tool_calls
from memory_bank.history.events import Cursor, Event, Record, Search, Transcript
from memory_bank.history.tool_calls import Result

FOLDER_IS_OPTIONAL = False
CHUNK = 1_000_000
GAP = re.compile(r"[\s,]+")


def find(search: Search) -> Iterator[Transcript]:
    tops = [os.path.join(folder, "data") for folder in search.client_folders("cline", "CLINE_DIR", ".cline")]
    if moved := search.env.get("CLINE_DATA_DIR"):
        tops.insert(0, moved)
    for top in tops:
        for session in events.listing(os.path.join(top, "sessions")):
            path = os.path.join(session.path, f"{session.name}.messages.json")
            yield from events.file_transcript("cline", path, session.name, search)


def folder_of(transcript: Transcript) -> str:
    return str(read_json(transcript.path.removesuffix(".messages.json") + ".json").get("cwd") or "")


def read(transcript: Transcript, cursor: Cursor) -> Iterator[Event]:
    """The document is rewritten on each turn, so it is read again whole."""
    yield from client_files.restart(cursor)
    for message in _messages(transcript.path):
        time = events.moment(message.get("ts"))
        if message is client_files.SKIPPED:
            yield Event("skipped")
        elif events.table(message.get("metadata")).get("displayRole") != "system":
            text = events.text_of(message.get("content"))
            yield Event("user" if message.get("role") == "user" else "assistant", text, time)
            for block in events.blocks(message.get("content")):
                yield from _tool(block, time, cursor)


def _tool(block: Record, time: float, cursor: Cursor) -> Iterator[Event]:
    if block.get("type") == "tool_use":
        tool_calls.await_result(cursor, block.get("id"), block.get("name"), block.get("input"))
    elif block.get("type") == "tool_result" and block.get("name") == "run_commands":
        for run in events.blocks(block.get("content")):
            if "query" in run:
                output = str(run.get("result") or "")
                yield Event("command", str(run["query"]), time, failed=not run.get("success"), output=output)
    elif block.get("type") == "tool_result":
        failed = events.table(block.get("content")).get("success") is False
        yield from tool_calls.with_result(cursor, block.get("tool_use_id"), Result(time, failed))


def _messages(path: str) -> Iterator[Record]:
    """One at a time, without holding the document."""
    decoder = json.JSONDecoder()
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        buffer = _after_list_opens(file)
        position = 0
        while True:
            if gap := GAP.match(buffer, position):
                position = gap.end()
            if buffer.startswith("]", position):
                return
            try:
                message, position = decoder.raw_decode(buffer, position)
            except ValueError:  # the message goes on in the next chunk, or is damaged
                chunk = file.read(CHUNK)
                if not chunk or len(buffer) > client_files.MAX_LINE_BYTES * 2:
                    yield client_files.SKIPPED
                    return
                buffer = buffer[position:] + chunk
                position = 0
            else:
                yield events.table(message)


def _after_list_opens(file: TextIO) -> str:
    """Read as far as the list of messages, and return what has been read of that."""
    buffer = ""
    while chunk := file.read(CHUNK):
        buffer = buffer[-50:] + chunk
        if opening := re.search(r'(?<!\\)"messages":\s*\[', buffer):
            return buffer[opening.end() :]
    raise ValueError("it has no messages")

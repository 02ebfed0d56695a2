"""Cline's CLI and 4.x extension: a folder for each session, with all its messages in one JSON document."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from memory_bank.bank.local import read_json
from memory_bank.base.light_typing import TYPE_CHECKING
from memory_bank.history import client_files, events, plans, questions, subagents, tool_calls
from memory_bank.history.events import Cursor, Event, Record, Search, Transcript
from memory_bank.history.tool_calls import Result

if TYPE_CHECKING:
    from typing import TextIO

FOLDER_IS_OPTIONAL = False
CHUNK = 1_000_000
GAP = re.compile(r"[\s,]+")
REFUSED = "This tool call was rejected by the user"


def find(search: Search) -> Iterator[Transcript]:
    tops = [os.path.join(folder, "data") for folder in search.client_folders("cline", "CLINE_DIR", ".cline")]
    if moved := search.env.get("CLINE_DATA_DIR"):
        tops.insert(0, moved)
    for top in tops:
        for session in events.listing(os.path.join(top, "sessions")):
            path = os.path.join(session.path, f"{session.name}.messages.json")
            for transcript in events.file_transcript("cline", path, session.name, search):
                files = [file.path for file in events.listing(session.path) if file.path != path]
                yield subagents.attach(
                    transcript, [file for file in files if file.endswith(".messages.json")]
                )


def folder_of(transcript: Transcript) -> str:
    return str(_manifest(transcript).get("cwd") or "")


def _manifest(transcript: Transcript) -> Record:
    return read_json(transcript.path.removesuffix(".messages.json") + ".json")


def read(transcript: Transcript, cursor: Cursor) -> Iterator[Event]:
    """The document is rewritten on each turn, so it is read again whole."""
    yield from client_files.restart(cursor)
    manifest = _manifest(transcript)
    if manifest.get("source") == "cli" and manifest.get("interactive") is False:
        yield Event("scripted")
    theirs = chain.from_iterable(map(_subagent, transcript.subagents))
    yield from subagents.merged(_events(transcript.path, cursor), theirs)


def _subagent(path: str) -> Iterator[Event]:
    with suppress(OSError, ValueError):  # it may be only half written
        yield from _events(path, {})


def _events(path: str, cursor: Cursor) -> Iterator[Event]:
    for message in _messages(path):
        time = events.moment(message.get("ts"))
        if message is client_files.SKIPPED:
            yield Event("skipped")
        elif events.table(message.get("metadata")).get("displayRole") != "system":
            yield from _words(message, time, cursor)
            for block in events.blocks(message.get("content")):
                if block.get("type") == "tool_use":
                    tool_calls.await_result(cursor, block.get("id"), block.get("name"), block.get("input"))
                elif block.get("type") == "tool_result":
                    yield from _result(block, time, cursor)


def _words(message: Record, time: float, cursor: Cursor) -> Iterator[Event]:
    """In plan mode, the reply that ends a turn is the plan."""
    content = events.blocks(message.get("content"))
    if not (text := events.text_of(content)):
        return
    if message.get("role") != "user":
        yield Event("assistant", text, time)
        if cursor.get("is_planning") and all(block.get("type") != "tool_use" for block in content):
            plans.propose(cursor, text)
        return
    cursor["is_planning"] = '<user_input mode="plan"' in text
    said = Event("user", re.sub(r"</?user_input\b[^>]*>", "", text), time)
    yield from [said] if cursor["is_planning"] else plans.with_plan(cursor, said)


def _result(block: Record, time: float, cursor: Cursor) -> Iterator[Event]:
    call = tool_calls.take(cursor, block.get("tool_use_id"))
    content = block.get("content")
    text = events.text_of(content)
    report = events.table(content)
    failed = bool(block.get("is_error")) or report.get("success") is False
    if REFUSED in str(report.get("error") or text)[:300]:
        yield Event("interrupt", time=time)
    elif block.get("name") == "run_commands":
        for run in events.blocks(content):
            if "query" in run:
                output = str(run.get("result") or run.get("error") or "")
                yield Event("command", str(run["query"]), time, failed=not run.get("success"), output=output)
    elif block.get("name") == "switch_to_act_mode" and not failed:
        cursor["is_planning"] = False
        yield from plans.accept(cursor, time)
    elif call and call["kind"] == "question" and not failed:
        yield from questions.answered(call["texts"], [text], time)
    else:
        yield from tool_calls.finish(cursor, call, Result(time, failed))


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


def _after_list_opens(file: "TextIO") -> str:
    """Read as far as the list of messages, and return what has been read of that."""
    buffer = ""
    while chunk := file.read(CHUNK):
        buffer = buffer[-50:] + chunk
        if opening := re.search(r'(?<!\\)"messages":\s*\[', buffer):
            return buffer[opening.end() :]
    raise ValueError("it has no messages")

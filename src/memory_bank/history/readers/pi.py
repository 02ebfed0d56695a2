"""Pi: JSON lines that form a tree. Only the path to the last entry is the conversation."""

import os
from collections.abc import Iterator
from functools import partial

from memory_bank.history import client_files, events, rewinds, tool_calls
from memory_bank.history.events import Cursor, Event, Record, Search, Transcript
from memory_bank.history.tool_calls import Result

FOLDER_IS_OPTIONAL = False


def find(search: Search) -> Iterator[Transcript]:
    for folder in search.client_folders("pi", "PI_CODING_AGENT_DIR", os.path.join(".pi", "agent")):
        yield from events.by_project_folder("pi", os.path.join(folder, "sessions"), search)
    if moved := search.env.get("PI_CODING_AGENT_SESSION_DIR"):
        yield from events.in_folder("pi", moved, search)


def folder_of(transcript: Transcript) -> str:
    return client_files.first_value(transcript.path, "cwd")


def read(transcript: Transcript, cursor: Cursor) -> Iterator[Event]:
    return client_files.read(transcript.path, cursor, _record, partial(rewinds.abandoned, link_of=_link))


def _link(record: Record) -> rewinds.Link | None:
    if "parentId" not in record:
        return None
    return rewinds.Link(str(record.get("id")), str(record["parentId"] or rewinds.ROOT))


def _record(record: Record, cursor: Cursor) -> Iterator[Event]:
    if "parentId" in record:
        cursor["last"] = str(record.get("id"))
    message = events.table(record.get("message"))
    time = events.moment(record.get("timestamp"))
    text = events.text_of(message.get("content"))
    match message.get("role"):
        case "user" if text:
            yield Event("user", text, time)
        case "assistant":
            yield from _reply(message, text, time, cursor)
        case "toolResult":
            failed = None if text.endswith("Command aborted") else bool(message.get("isError"))
            yield from tool_calls.with_result(cursor, message.get("toolCallId"), Result(time, failed, text))
        case "bashExecution" if not message.get("excludeFromContext"):  # the user ran it, with "!"
            code = message.get("exitCode")
            result = Result(time, None if code is None else code != 0, str(message.get("output") or ""))
            yield from tool_calls.events_of(cursor, "bash", message, result)


def _reply(message: Record, text: str, time: float, cursor: Cursor) -> Iterator[Event]:
    if text:
        yield Event("assistant", text, time)
    if message.get("stopReason") == "aborted":  # its calls were never made
        yield Event("interrupt", time=time)
        return
    for block in events.blocks(message.get("content")):
        if block.get("type") == "toolCall":
            tool_calls.await_result(cursor, block.get("id"), block.get("name"), block.get("arguments"))

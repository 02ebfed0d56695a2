"""CodeBuddy Code: JSON lines of messages, calls and results."""

import os
import re
from collections.abc import Iterator
from functools import partial

from memory_bank.history import client_files, events, plans, questions, rewinds, subagents, tool_calls
from memory_bank.history.events import Cursor, Event, Record, Search, Transcript
from memory_bank.history.tool_calls import Result

FOLDER_IS_OPTIONAL = False
NOT_SPOKEN = ("isMeta", "skipRun", "isCompactInternal", "isCompacted", "isSummary")


def find(search: Search) -> Iterator[Transcript]:
    for folder in search.client_folders("codebuddy", "CODEBUDDY_CONFIG_DIR", ".codebuddy"):
        for transcript in events.by_project_folder("codebuddy", os.path.join(folder, "projects"), search):
            yield subagents.attach(transcript, subagents.beside(transcript.path.removesuffix(".jsonl")))


def folder_of(transcript: Transcript) -> str:
    return client_files.first_value(transcript.path, "cwd")


def read(transcript: Transcript, cursor: Cursor) -> Iterator[Event]:
    own = client_files.read(transcript.path, cursor, _record, partial(rewinds.abandoned, link_of=_link))
    return subagents.fold(own, transcript, cursor, _record)


def _link(record: Record) -> rewinds.Link | None:
    if record.get("type") == "file-history-snapshot" or "id" not in record:
        return None
    parent = record.get("parentId") or record.get("logicalParentId")
    is_prompt = record.get("role") == "user"
    return rewinds.Link(
        str(record["id"]),
        str(parent) if parent else None,
        can_rewind=is_prompt or record.get("type") == "resend-fork-notice",
        is_turn=is_prompt and _is_spoken(record),
    )


def _is_spoken(message: Record) -> bool:
    return not any(map(events.table(message.get("providerData")).get, NOT_SPOKEN))


def _record(record: Record, cursor: Cursor) -> Iterator[Event]:
    if link := _link(record):
        cursor["last"] = link.id
    time = events.moment(record.get("timestamp"))
    match record.get("type"):
        case "message":
            yield from _message(record, time, cursor)
        case "function_call":
            tool_calls.await_result(cursor, record.get("callId"), record.get("name"), record.get("arguments"))
        case "function_call_result":
            yield from _result(record, time, cursor)


def _message(message: Record, time: float, cursor: Cursor) -> list[Event]:
    text = _typed(message) or events.text_of(message.get("content"))
    if text == "Interrupted by user":
        return [Event("interrupt", time=time)]
    if not text or not _is_spoken(message):
        return []
    if message.get("role") == "user":
        return plans.with_plan(cursor, Event("user", text, time))
    return [Event("assistant", text, time)] if message.get("role") == "assistant" else []


def _result(record: Record, time: float, cursor: Cursor) -> list[Event]:
    call = tool_calls.take(cursor, record.get("callId"))
    result = events.table(events.table(record.get("providerData")).get("toolResult"))
    details = events.table(result.get("rawResponse"))
    report = str(events.table(record.get("output")).get("text"))
    if refusal := questions.refusal(report, time):
        return refusal
    if call is None:
        return []
    if call["kind"] == "plan":  # which is in a file, not in the call
        call["texts"] = [str(details.get("plan") or call["texts"][0])]
    if call["kind"] not in ("command", "poll"):
        failed = bool(result.get("error") or details.get("is_error"))
        return tool_calls.finish(cursor, call, Result(time, failed, report))
    code = details.get("exitCode")
    output = report.partition("\nStdout: ")[2].partition("\nExit Code: ")[0].replace("Stderr: ", "")
    running = re.search(r"(?m)^Status: Running in background with task_id: (\S+)", report)
    ended = Result(time, None if code is None else code != 0, output, process=running[1] if running else "")
    return tool_calls.finish(cursor, call, ended)


def _typed(message: Record) -> str:
    """Of a slash command, the line that was typed and not its expansion."""
    for block in events.blocks(message.get("content")):
        typed = events.table(block.get("providerData")).get("content")
        if isinstance(typed, str):
            return typed
    return ""

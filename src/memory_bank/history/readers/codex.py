"""Codex: JSON lines in folders by date. Newer files tell the work as items, older ones as calls."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress

from memory_bank.history import client_files, events, plans, subagents, tool_calls
from memory_bank.history.client_files import Span
from memory_bank.history.events import Cursor, Event, Record, Search, Transcript
from memory_bank.history.readers import codex_calls
from memory_bank.history.tool_calls import Result

FOLDER_IS_OPTIONAL = False
HEADER_BYTES = 4096  # the first line names a parent before its long instructions


def find(search: Search) -> Iterator[Transcript]:
    """Later files come first, so a subagent is met before its parent."""
    children: dict[str, list[str]] = {}
    for folder in search.client_folders("codex", "CODEX_HOME", ".codex"):
        for top in ("sessions", "archived_sessions"):
            for transcript in _below(os.path.join(folder, top), search):
                below = children.pop(transcript.id, [])
                if parent := _parent_of(transcript.path):
                    children.setdefault(parent, []).extend([transcript.path, *below])
                else:
                    yield subagents.attach(transcript, below)


def _below(folder: str, search: Search) -> Iterator[Transcript]:
    for entry in events.listing(folder):
        if entry.is_dir(follow_symlinks=False):
            yield from _below(entry.path, search)
        elif entry.name.startswith("rollout-") and entry.name.endswith(".jsonl"):
            name = entry.name.removesuffix(".jsonl")[len("rollout-2026-01-31T12-00-00-") :]
            yield from events.file_transcript("codex", entry.path, name or entry.name, search)
        elif entry.name.endswith((".jsonl.zst", ".jsonl.gz")):
            search.unreadable(entry.path, "it is compressed")


def _parent_of(path: str) -> str:
    with suppress(OSError), open(path, "rb") as file:
        if named := re.search(rb'"parent_thread_id": ?"([\w-]+)"', file.readline(HEADER_BYTES)):
            return named[1].decode()
    return ""


def folder_of(transcript: Transcript) -> str:
    header = events.table(next(client_files.records(transcript.path, {}), {}).get("payload"))
    if header.get("parent_thread_id") or "subagent" in events.table(header.get("source")):
        return os.devnull  # a subagent's, which belongs to no project
    return client_files.first_value(transcript.path, "cwd")


def read(transcript: Transcript, cursor: Cursor) -> Iterator[Event]:
    own = client_files.read(transcript.path, cursor, _record, _rolled_back)
    return subagents.fold(own, transcript, cursor, _subagents_record)


def _rolled_back(path: str, cursor: Cursor) -> list[Span]:
    """A rollback is a later record, which takes back a number of turns."""
    new_lines = client_files.lines(path, dict(cursor))  # a copy, so that the cursor stays where it is
    if not any(b'"thread_rolled_back"' in line for line in new_lines):
        return []
    place: Cursor = {"offset": 0, "glance": cursor.get("glance")}
    turns: list[int] = []  # where each starts
    spans = []
    start = 0
    is_running = is_counted = False
    for record in client_files.records(path, place):
        payload = events.table(record.get("payload"))
        kind = payload.get("type")
        if record is client_files.GAP:
            turns.clear()
        elif kind in ("task_started", "task_complete", "turn_aborted"):
            is_running = kind == "task_started"
            is_counted = False
        elif not is_counted and (kind == "user_message" or _item_type(payload) == "UserMessage"):
            turns.append(start)
            is_counted = is_running  # further messages steer the same turn
        elif kind == "thread_rolled_back" and turns and (count := int(payload.get("num_turns") or 0)) > 0:
            spans.append((turns[-count:][0], place["offset"]))
            del turns[-count:]
        start = place["offset"]
    return spans


def _item_type(payload: Record) -> object:
    return events.table(payload.get("item")).get("type") if payload.get("type") == "item_completed" else None


def _subagents_record(record: Record, cursor: Cursor) -> Iterator[Event]:
    """A subagent's file starts with a copy of its parent's history."""
    if own_from := events.table(record.get("payload")).get("subagent_history_start_ordinal"):
        cursor["own_from"] = own_from
    elif record.get("ordinal", 0) < cursor.get("own_from", 0):
        return
    yield from _record(record, cursor)


def _record(record: Record, cursor: Cursor) -> Iterator[Event]:
    payload = events.table(record.get("payload"))
    time = events.moment(record.get("timestamp"))
    if record.get("type") == "session_meta":
        yield from _header(payload, cursor)
    elif record.get("type") == "response_item":
        for event in codex_calls.translate(payload, time, cursor):
            if not (cursor.get("items") and event.kind in ("command", "edit")):  # items repeat those
                yield event
    elif payload.get("type") == "turn_aborted":
        if payload.get("reason", "interrupted") == "interrupted":
            yield Event("interrupt", time=time)
    elif _item_type(payload) == "Plan":  # older files have this item too, and no other
        plans.propose(cursor, str(payload["item"].get("text") or ""))
    elif cursor.get("items") or _item_type(payload) == "UserMessage":
        cursor["items"] = True
        if _item_type(payload):
            yield from _item(payload["item"], time, cursor)
    else:
        yield from _older(payload, time, cursor)


def _header(header: Record, cursor: Cursor) -> Iterator[Event]:
    """It is written again when the conversation is resumed."""
    if "items" not in cursor and header.get("source") == "exec":
        yield Event("scripted")
    cursor["items"] = header.get("history_mode") == "paginated"
    if branch := events.table(header.get("git")).get("branch"):
        yield Event("branch", str(branch))


def _item(item: Record, time: float, cursor: Cursor) -> Iterator[Event]:
    match item.get("type"):
        case "UserMessage":
            yield from plans.with_plan(cursor, Event("user", events.text_of(item.get("content")), time))
        case "AgentMessage":
            yield Event("assistant", events.text_of(item.get("content")), time)
        case "CommandExecution" | "FileChange" if item.get("status") == "declined":
            yield Event("interrupt", time=time)
        case "CommandExecution":
            yield from tool_calls.events_of(cursor, "shell", item, _ended(item, time))
        case "FileChange" if item.get("status") == "completed":
            yield from _edits(item, time)
        case "McpToolCall":
            result = Result(time, failed=item.get("status") != "completed")
            yield from tool_calls.events_of(cursor, f"{item.get('server')}_{item.get('tool')}", {}, result)


def _older(payload: Record, time: float, cursor: Cursor) -> Iterator[Event]:
    match payload.get("type"):
        case "user_message" if payload.get("message"):
            yield from plans.with_plan(cursor, Event("user", str(payload["message"]), time))
        case "agent_message" if payload.get("message"):
            yield Event("assistant", str(payload["message"]), time)
        case "exec_command_end":  # only of a command that outlived its call is this news
            process = f"process {payload.get('process_id')}"
            yield from tool_calls.with_result(cursor, process, _ended(payload, time))
        case "patch_apply_end":
            tool_calls.take(cursor, payload.get("call_id"))  # so that the call's output adds nothing
            if payload.get("success"):
                yield from _edits(payload, time)


def _ended(command: Record, time: float) -> Result:
    code = command.get("exit_code")
    return Result(time, None if code is None else code != 0, str(command.get("aggregated_output") or ""))


def _edits(patch: Record, time: float) -> Iterator[Event]:
    for path, change in events.table(patch.get("changes")).items():
        yield Event("edit", path, time)
        if moved_to := events.table(change).get("move_path"):
            yield Event("edit", str(moved_to), time)

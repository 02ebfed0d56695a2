"""Codex: JSON lines in folders by date, in the current format and in that of 0.130."""

import os
import re
from collections.abc import Iterator

from memory_bank.history import client_files, events
from memory_bank.history.events import Cursor, Event, Record, Search, Transcript

FOLDER_IS_OPTIONAL = False


def find(search: Search) -> Iterator[Transcript]:
    for folder in search.client_folders("codex", "CODEX_HOME", ".codex"):
        for top in ("sessions", "archived_sessions"):
            yield from _below(os.path.join(folder, top), search)


def _below(folder: str, search: Search) -> Iterator[Transcript]:
    for entry in events.listing(folder):
        if entry.is_dir(follow_symlinks=False):
            yield from _below(entry.path, search)
        elif entry.name.startswith("rollout-") and entry.name.endswith(".jsonl"):
            name = entry.name.removesuffix(".jsonl")[len("rollout-2026-01-31T12-00-00-") :]
            yield from events.file_transcript("codex", entry.path, name or entry.name, search)
        elif entry.name.endswith((".jsonl.zst", ".jsonl.gz")):
            search.unreadable(entry.path, "it is compressed")


def folder_of(transcript: Transcript) -> str:
    first_record = next(client_files.records(transcript.path, {}), {})
    if events.table(first_record.get("payload")).get("parent_thread_id"):
        return os.devnull  # a subagent's, which belongs to no project
    return client_files.first_value(transcript.path, "cwd")


def read(transcript: Transcript, cursor: Cursor) -> Iterator[Event]:
    yield from client_files.opening(transcript.path, cursor)
    for record in client_files.records(transcript.path, cursor):
        payload = events.table(record.get("payload"))
        time = events.moment(record.get("timestamp"))
        if record is client_files.SKIPPED:
            yield Event("skipped")
        elif record.get("type") == "session_meta":
            cursor["items"] = payload.get("history_mode") == "paginated"
            yield Event("branch", str(events.table(payload.get("git")).get("branch") or ""))
        elif payload.get("type") == "item_completed":
            cursor["items"] = True
            yield from _item(events.table(payload.get("item")), time)
        elif not cursor.get("items"):  # with items, the other records repeat them
            yield from _older(payload, time, cursor)


def _item(item: Record, time: float) -> Iterator[Event]:
    match item.get("type"):
        case "UserMessage":
            yield Event("user", events.text_of(item.get("content")), time)
        case "AgentMessage":
            yield Event("assistant", events.text_of(item.get("content")), time)
        case "CommandExecution" if item.get("exit_code") is not None:
            output = str(item.get("aggregated_output") or "")
            command = events.command_text(item.get("command"))
            yield Event("command", command, time, failed=bool(item["exit_code"]), output=output)
        case "FileChange" if item.get("status") == "completed":
            yield from (Event("edit", path, time) for path in events.table(item.get("changes")))
        case "McpToolCall":
            tool = f"{item.get('server')}_{item.get('tool')}"
            yield from events.tool_events(tool, {}, time, failed=item.get("status") != "completed")


def _older(payload: Record, time: float, cursor: Cursor) -> Iterator[Event]:
    match payload.get("type"):
        case "user_message":
            yield Event("user", str(payload.get("message") or ""), time)
        case "agent_message":
            yield Event("assistant", str(payload.get("message") or ""), time)
        case "function_call":
            events.await_result(cursor, payload.get("call_id"), payload.get("name"), payload.get("arguments"))
        case "function_call_output":
            head, _, output = str(payload.get("output")).partition("\nOutput:\n")
            code = re.search(r"(?:exited with code|Exit code:) (-?\d+)", head)
            failed = code[1] != "0" if code else None
            yield from events.with_result(cursor, payload.get("call_id"), time, failed, output)
        case "patch_apply_end" if payload.get("success"):
            yield from (Event("edit", path, time) for path in events.table(payload.get("changes")))

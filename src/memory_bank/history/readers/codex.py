"""Codex: JSON lines in folders by date, in the current format and in that of 0.130."""

import os
import re
from collections.abc import Iterator

from memory_bank.history import events, sources
from memory_bank.history.events import Cursor, Event, Record, Search, Transcript


def find(search: Search) -> Iterator[Transcript]:
    for home in search.homes("codex", "CODEX_HOME", ".codex"):
        for top in ("sessions", "archived_sessions"):
            yield from _below(os.path.join(home, top), search)


def _below(folder: str, search: Search) -> Iterator[Transcript]:
    for each in events.listing(folder):
        if each.is_dir(follow_symlinks=False):
            yield from _below(each.path, search)
        elif each.name.startswith("rollout-") and each.name.endswith(".jsonl"):
            yield from events.file_transcript("codex", each.path, each.name[28:-6] or each.name, search)
        elif each.name.endswith((".jsonl.zst", ".jsonl.gz")):
            search.unreadable(each.path, "it is compressed")


def folder_of(transcript: Transcript) -> str:
    is_subagent = events.table(next(sources.records(transcript.path, {}), {}).get("payload")).get(
        "parent_thread_id"
    )
    return os.devnull if is_subagent else sources.first_value(transcript.path, "cwd")


def read(transcript: Transcript, cursor: Cursor) -> Iterator[Event]:
    yield from sources.opening(transcript.path, cursor)
    for record in sources.records(transcript.path, cursor):
        payload, time = events.table(record.get("payload")), events.moment(record.get("timestamp"))
        if record is sources.SKIPPED:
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
            yield Event(
                "command", events.command_text(item.get("command")), time, bool(item["exit_code"]), output
            )
        case "FileChange" if item.get("status") == "completed":
            yield from (Event("edit", path, time) for path in events.table(item.get("changes")))
        case "McpToolCall":
            yield from events.tool_events(
                f"{item.get('server')}_{item.get('tool')}", {}, time, item.get("status") != "completed"
            )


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
            yield from events.with_result(
                cursor, payload.get("call_id"), time, code[1] != "0" if code else None, output
            )
        case "patch_apply_end" if payload.get("success"):
            yield from (Event("edit", path, time) for path in events.table(payload.get("changes")))

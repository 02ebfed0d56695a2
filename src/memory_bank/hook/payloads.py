"""Values out of a client's payload, in which any key may be missing or hold anything."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from memory_bank.base.light_typing import Any

Payload = dict[str, Any]

PATH_KEYS = ("file_path", "filePath", "path", "notebook_path", "target_file")
PATCH_KEYS = ("command", "patchText", "patch", "input")
WORKDIR_KEYS = ("workdir", "cwd", "working_directory", "directory")


def text_at(table: Payload, *keys: str) -> str:
    """The first text under any of these keys."""
    for key in keys:
        value = table.get(key)
        if value and isinstance(value, str):
            return cleaned(value)
    return ""


def cleaned(text: str) -> str:
    """Safe for a path or the index."""
    return text.replace("\0", "").encode(errors="replace").decode()


def table_at(table: Payload, key: str) -> Payload:
    value = decoded(table.get(key))
    return value if isinstance(value, dict) else {}


def tool_of(payload: Payload) -> Payload:
    """The table in which some clients nest all that they say of a tool."""
    return (
        table_at(payload, "tool_result") or table_at(payload, "postToolUse") or table_at(payload, "tool_info")
    )


def decoded(value: object) -> object:
    """Some clients send a nested value as a string of JSON."""
    if isinstance(value, str) and value.startswith(("{", "[")):
        with suppress(ValueError):
            return json.loads(value)
    return value


def named_paths(tool_input: Payload) -> Iterator[str]:
    if path := text_at(tool_input, *PATH_KEYS):
        yield path
    for key in ("files", "file_paths", "paths"):
        listed = decoded(tool_input.get(key))
        if isinstance(listed, list):
            for file in listed:
                yield from named_paths(file if isinstance(file, dict) else {"path": file})


def patched_paths(patch: str) -> list[str]:
    """The files that a patch adds, changes, deletes or moves another to."""
    if "*** " not in patch:  # spares most calls compiling the pattern
        return []
    headers = re.findall(r"(?m)^\*\*\* (?:(?:Update|Add|Delete) File|Move to):(.+)$", patch)
    return [path.strip() for path in headers]


def call_of(payload: Payload) -> str:
    """The same in each hook that a client fires for one tool call. Not every client gives calls an ID."""
    session = text_at(payload, "conversation_id", "session_id", "taskId", "trajectory_id")
    return f"{session} {text_at(payload, 'tool_use_id', 'call_id')}"

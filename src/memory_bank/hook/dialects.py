"""Each client's payload in, and its one reply shape out. Any other shape is lost or fails the hook."""

import json
import os
import re
from collections.abc import Iterator
from typing import Any

from memory_bank.base.folders import Environment
from memory_bank.context.moment import Moment
from memory_bank.search.vocabulary import sounds_failed

Payload = dict[str, Any]

EVENT_NAMES = {"session-start": "SessionStart", "prompt": "UserPromptSubmit", "tool": "PostToolUse"}
COMPACTION_EVENTS = ("preCompact", "PreCompact", "PostCompaction")
PATH_KEYS = ("file_path", "filePath", "path", "notebook_path", "target_file")
MAX_FAILURE_CHARACTERS = 8000


def dialect_of(payload: Payload, env: Environment) -> str:
    """The payload decides where it can: clients run each other's hooks and inherit each other's variables."""
    transcript = _text(payload, "transcript_path")
    if "plugin" in payload:
        return "plugin"
    for key, dialect in (
        ("cursor_version", "cursor"),
        ("agent_action_name", "cascade"),
        ("hookName", "cline"),
    ):
        if key in payload:
            return dialect
    if os.path.basename(transcript).startswith("rollout-") or "turn_id" in payload:
        return "codex"
    if payload.get("client") or (env.get("CODEBUDDY_PROJECT_DIR") and ".claude" not in transcript):
        return "codebuddy"
    if env.get("DEVIN_PROJECT_DIR") and not transcript:
        return "devin"
    return (
        "codex"
        if "model" in payload and not transcript and not env.get("CLAUDE_PROJECT_DIR")
        else "claude-code"
    )


def folders_of(dialect: str, payload: Payload, env: Environment) -> list[str]:
    """Where the conversation may be, the likeliest first. An editor's workspace can have several roots."""
    roots = payload.get("workspace_roots") or payload.get("workspaceRoots")
    folders = [
        _text(payload, "cwd"),
        *(_local(root) for root in (roots if isinstance(roots, list) else []) if isinstance(root, str)),
        *(
            env.get(name, "")
            for name in ("DEVIN_PROJECT_DIR", "CURSOR_PROJECT_DIR")
            if dialect in name.lower()
        ),
        _text(_tool(payload), "cwd"),
    ]
    return list(filter(os.path.isdir, dict.fromkeys(folders))) or ["."]


def read_moment(dialect: str, payload: Payload) -> Moment:
    tool = _tool(payload)
    given = _table(payload, "tool_input") or _table(tool, "input") or _table(tool, "parameters") or tool
    compacted = payload.get("hook_event_name") in COMPACTION_EVENTS
    commands = given.get("commands") or given.get("command") or given.get("command_line") or ""
    command = "\n".join(_strings(commands))
    is_patch = command.startswith("*** Begin Patch")
    return Moment(
        client=_text(payload, "plugin") or {"devin": "windsurf", "cascade": "windsurf"}.get(dialect, dialect),
        session=_text(_table(payload, "sessionContext"), "rootSessionId")
        or _text(payload, "conversation_id", "session_id", "taskId", "trajectory_id"),
        agent=_text(payload, "agent_id") if dialect in ("claude-code", "codex") else "",
        source="compact" if compacted else re.sub(r"\W", "", _text(payload, "source"))[:20] or "startup",
        transcript=_text(payload, "transcript_path") or _text(tool, "transcript_path"),
        prompt=_text(payload, "prompt") or _text(_table(payload, "userPromptSubmit"), "prompt"),
        paths=tuple(_paths(given)),
        command="" if is_patch else command,
        failure="" if is_patch or not command else _failure(dialect, payload, tool)[-MAX_FAILURE_CHARACTERS:],
        keeps_history=dialect in ("claude-code", "codex"),
        asks_each_time=dialect == "plugin",
        starts_silently=dialect in ("cline", "cursor"),
        can_inject=dialect != "cascade" and not compacted,
    )


def reply(dialect: str, event: str, payload: Payload, text: str, notices: list[str]) -> str:
    if event == "stop":
        # Anything else that Stop can say would prolong the turn.
        shown = notices and dialect in ("claude-code", "codex")
        return json.dumps({"systemMessage": f"memory-bank: {' '.join(notices)}"}) if shown else ""
    # CodeBuddy keeps one hook's JSON and drops all others', but joins their plain text.
    if not text or dialect == "plugin" or (dialect == "codebuddy" and event != "tool"):
        return text
    if dialect == "cursor":
        return json.dumps({"additional_context": text} | ({"continue": True} if event == "prompt" else {}))
    if dialect == "cline":
        return json.dumps({"cancel": False, "contextModification": text})
    name = _text(payload, "hook_event_name") or EVENT_NAMES[event]
    return json.dumps({"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}})


def _tool(payload: Payload) -> Payload:
    return _table(payload, "tool_result") or _table(payload, "postToolUse") or _table(payload, "tool_info")


def _text(table: Payload, *keys: str) -> str:
    found = next((value for key in keys if isinstance(value := table.get(key), str) and value), "")
    return found.replace("\0", "").encode(errors="replace").decode()


def _table(table: Payload, key: str) -> Payload:
    value = _decoded(table.get(key))
    return value if isinstance(value, dict) else {}


def _decoded(value: object) -> object:
    """Some clients send a nested value as a string of JSON."""
    try:
        return json.loads(value) if isinstance(value, str) and value[:1] in ("{", "[") else value
    except ValueError:
        return value


def _strings(value: object) -> Iterator[str]:
    value = _decoded(value)
    if isinstance(value, str):
        yield value.encode(errors="replace").decode()
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings(each)


def _local(root: str) -> str:
    return root[1:] if re.match(r"/[A-Za-z]:/", root) else root  # Cursor on Windows writes /c:/…


def _paths(given: Payload) -> Iterator[str]:
    yield from filter(None, [_text(given, *PATH_KEYS)])
    for key in ("files", "file_paths", "paths"):
        listed = _decoded(given.get(key))
        for each in listed if isinstance(listed, list) else []:
            yield from _paths(each if isinstance(each, dict) else {"path": each})
    patch = _text(given, "command", "patchText", "patch", "input")
    yield from re.findall(r"(?m)^\*\*\* (?:Update|Add|Delete) File: (.+)$", patch) if "*** " in patch else ()


def _failure(dialect: str, payload: Payload, tool: Payload) -> str:
    if error := _text(payload, "error", "error_message"):
        return "" if payload.get("is_interrupt") else error
    response = _decoded(
        payload.get("tool_response") or payload.get("tool_output") or tool.get("output") or tool.get("result")
    )
    if isinstance(response, str):
        # Codex reports no exit code, so the output has to speak for itself.
        return response if dialect == "codex" and sounds_failed(response[-MAX_FAILURE_CHARACTERS:]) else ""
    results = [
        each for each in (response if isinstance(response, list) else [response]) if isinstance(each, dict)
    ]
    failed = [
        each
        for each in results
        if each.get("success") is False or each.get("is_error") or each.get("exitCode")
    ]
    return "\n".join(_strings([{key: each[key] for key in each if key != "query"} for each in failed]))

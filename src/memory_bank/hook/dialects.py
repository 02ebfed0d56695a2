"""Each client's payload in, and its one reply shape out. Any other shape is lost or fails the hook."""

import json
import os
import re
from collections.abc import Iterator, Sequence

from memory_bank.base.folders import Environment
from memory_bank.context.moment import Moment
from memory_bank.hook.payloads import (
    PATCH_KEYS,
    WORKDIR_KEYS,
    Payload,
    decoded,
    named_paths,
    patched_paths,
    table_at,
    text_at,
)

EVENT_NAMES = {
    "session-start": "SessionStart",
    "subagent-start": "SubagentStart",
    "prompt": "UserPromptSubmit",
    "tool": "PostToolUse",
}
COMPACTION_EVENTS = ("preCompact", "PreCompact", "PostCompaction")
# Plugins do not name the tool, and clients name theirs as they like. An edit is known by its new text.
NEW_TEXT_KEYS = {"content", "contents", "newstring", "newtext", "newsource", "edits", "diff", "codeedit"}
OUTPUT_AT_EACH_END = 500_000  # characters
# Keys that only one dialect's payload has.
TELLING_KEYS = {
    "plugin": "plugin",
    "cursor_version": "cursor",
    "agent_action_name": "cascade",
    "hookName": "cline",
}
PROJECT_VARIABLES = {"devin": "DEVIN_PROJECT_DIR", "cursor": "CURSOR_PROJECT_DIR"}
CLIENT_OF_DIALECT = {"devin": "windsurf", "cascade": "windsurf"}  # where the two names differ


def dialect_of(payload: Payload, env: Environment) -> str:
    """The payload decides where it can: clients run each other's hooks and inherit each other's variables."""
    transcript = text_at(payload, "transcript_path")
    for key, dialect in TELLING_KEYS.items():
        if key in payload:
            return dialect
    if os.path.basename(transcript).startswith("rollout-") or "turn_id" in payload:
        return "codex"
    if payload.get("client") or (env.get("CODEBUDDY_PROJECT_DIR") and ".claude" not in transcript):
        return "codebuddy"
    if env.get("DEVIN_PROJECT_DIR") and not transcript:
        return "devin"
    if "model" in payload and not transcript and not env.get("CLAUDE_PROJECT_DIR"):
        return "codex"
    return "claude-code"


def client_of(dialect: str, payload: Payload) -> str:
    return text_at(payload, "plugin") or CLIENT_OF_DIALECT.get(dialect, dialect)


def folders_of(dialect: str, payload: Payload, env: Environment) -> list[str]:
    """Where the conversation may be, the likeliest first. An editor's workspace can have several roots."""
    folders = [text_at(payload, "cwd")]
    roots = payload.get("workspace_roots") or payload.get("workspaceRoots")
    if isinstance(roots, list):
        folders += [_local(root) for root in roots if isinstance(root, str)]
    if dialect in PROJECT_VARIABLES:
        folders.append(env.get(PROJECT_VARIABLES[dialect], ""))
    folders.append(text_at(_tool(payload), "cwd"))
    return [folder for folder in dict.fromkeys(folders) if os.path.isdir(folder)] or ["."]


def read_moment(dialect: str, payload: Payload) -> Moment:
    tool = _tool(payload)
    tool_input = (
        table_at(payload, "tool_input") or table_at(tool, "input") or table_at(tool, "parameters") or tool
    )
    compacted = payload.get("hook_event_name") in COMPACTION_EVENTS
    command = _command(tool_input)
    output, exit_failed = _result(dialect, payload, tool) if command else ("", None)
    return Moment(
        client=client_of(dialect, payload),
        session=_session(payload),
        agent=_subagent(dialect, payload),
        source="compact" if compacted else _source(payload),
        transcript=text_at(payload, "transcript_path") or text_at(tool, "transcript_path"),
        prompt=text_at(payload, "prompt") or text_at(table_at(payload, "userPromptSubmit"), "prompt"),
        paths=(*named_paths(tool_input), *patched_paths(text_at(tool_input, *PATCH_KEYS))),
        is_edit=_is_edit(tool_input) and not text_at(payload, "error", "error_message"),
        command=command,
        workdir=text_at(tool_input, *WORKDIR_KEYS),
        output=_within_reason(output),
        exit_failed=exit_failed,
        keeps_history=dialect in ("claude-code", "codex"),
        asks_each_time=dialect == "plugin",
        starts_silently=dialect in ("cline", "cursor"),
        can_inject=dialect != "cascade" and not compacted,
    )


def reply(dialect: str, event: str, payload: Payload, text: str, notices: Sequence[str]) -> str:
    if event == "stop":
        # Anything else that Stop can say would prolong the turn.
        if notices and dialect in ("claude-code", "codex"):
            return json.dumps({"systemMessage": f"memory-bank: {' '.join(notices)}"})
        return ""
    # CodeBuddy keeps one hook's JSON and drops all others', but joins their plain text.
    if not text or dialect == "plugin" or (dialect == "codebuddy" and event != "tool"):
        return text
    if dialect == "cursor" and event == "prompt":
        return json.dumps({"additional_context": text, "continue": True})
    if dialect == "cursor":
        return json.dumps({"additional_context": text})
    if dialect == "cline":
        return json.dumps({"cancel": False, "contextModification": text})
    name = text_at(payload, "hook_event_name") or EVENT_NAMES[event]
    return json.dumps({"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}})


def _session(payload: Payload) -> str:
    root_session = text_at(table_at(payload, "sessionContext"), "rootSessionId")
    return root_session or text_at(payload, "conversation_id", "session_id", "taskId", "trajectory_id")


def _subagent(dialect: str, payload: Payload) -> str:
    """Cline gives the main agent an ID too. Cursor and Windsurf do not say whose a tool call is."""
    if dialect == "cline" and not payload.get("parent_agent_id"):
        return ""
    return "" if dialect in ("cursor", "devin", "cascade") else text_at(payload, "agent_id")


def _source(payload: Payload) -> str:
    """Why the conversation starts, as one short word."""
    return re.sub(r"\W", "", text_at(payload, "source"))[:20] or "startup"


def _command(tool_input: Payload) -> str:
    """The shell command, if the tool ran one. Codex sends its patches under the same key."""
    given = tool_input.get("commands") or tool_input.get("command") or tool_input.get("command_line")
    command = "\n".join(_strings(given))
    return "" if command.startswith("*** Begin Patch") else command


def _tool(payload: Payload) -> Payload:
    return (
        table_at(payload, "tool_result") or table_at(payload, "postToolUse") or table_at(payload, "tool_info")
    )


def _strings(value: object) -> Iterator[str]:
    """Every text within the value, however deep."""
    value = decoded(value)
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _strings(item)
    elif isinstance(value, str):
        yield value.encode(errors="replace").decode()


def _local(root: str) -> str:
    return root[1:] if re.match(r"/[A-Za-z]:/", root) else root  # Cursor on Windows writes /c:/…


def _is_edit(tool_input: Payload) -> bool:
    if any(key.replace("_", "").lower() in NEW_TEXT_KEYS for key in tool_input):
        return True
    return "*** Begin Patch" in text_at(tool_input, *PATCH_KEYS)


def _result(dialect: str, payload: Payload, tool: Payload) -> tuple[str, bool | None]:
    """What a command printed, and whether its exit status was a failure."""
    if error := text_at(payload, "error", "error_message"):
        return ("", None) if payload.get("is_interrupt") else (error, True)
    response = decoded(
        payload.get("tool_response") or payload.get("tool_output") or tool.get("output") or tool.get("result")
    )
    if isinstance(response, str):
        # Codex reports no exit code, so the output has to speak for itself.
        return "".join(_strings(response)), None if dialect == "codex" else False
    listed = response if isinstance(response, list) else [response]
    results = [result for result in listed if isinstance(result, dict)]
    failures = [result for result in results if _has_failed(result)]
    printed = [value for result in failures or results for key, value in result.items() if key != "query"]
    return "\n".join(_strings(printed)), bool(failures)


def _has_failed(result: Payload) -> bool:
    return result.get("success") is False or bool(result.get("is_error") or result.get("exitCode"))


def _within_reason(output: str) -> str:
    if len(output) <= 2 * OUTPUT_AT_EACH_END:
        return output
    return f"{output[:OUTPUT_AT_EACH_END]}\n{output[-OUTPUT_AT_EACH_END:]}"

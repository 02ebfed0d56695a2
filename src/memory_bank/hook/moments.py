"""A client's payload, as a moment of a conversation."""

import re
from collections.abc import Iterator

from memory_bank.context.moment import Moment
from memory_bank.hook.dialects import Dialect
from memory_bank.hook.payloads import (
    PATCH_KEYS,
    WORKDIR_KEYS,
    Payload,
    decoded,
    named_paths,
    patched_paths,
    table_at,
    text_at,
    tool_of,
)

COMPACTION_EVENTS = ("preCompact", "PreCompact", "PostCompaction")
# Plugins do not name the tool, and clients name theirs as they like. An edit is known by its new text.
NEW_TEXT_KEYS = {
    "content",
    "contents",
    "newstring",
    "newtext",
    "newsource",
    "edits",
    "diff",
    "codeedit",
    "newstr",
    "filetext",
}
OUTPUT_AT_EACH_END = 500_000  # characters


def read_moment(dialect: Dialect, payload: Payload) -> Moment:
    tool = tool_of(payload)
    tool_input = (
        table_at(payload, "tool_input") or table_at(tool, "input") or table_at(tool, "parameters") or tool
    )
    compacted = payload.get("hook_event_name") in COMPACTION_EVENTS
    command = _command(tool_input)
    output, exit_failed = _result(dialect, payload, tool) if command else ("", None)
    return Moment(
        client=dialect.client(payload),
        session=_session(payload),
        agent=dialect.subagent(payload),
        source="compact" if compacted else _source(payload),
        transcript=text_at(payload, "transcript_path") or text_at(tool, "transcript_path"),
        prompt=dialect.prompt(payload),
        prompt_id=dialect.prompt_id(payload),
        paths=(*named_paths(tool_input), *patched_paths(text_at(tool_input, *PATCH_KEYS))),
        is_edit=_is_edit(tool_input) and not text_at(payload, "error", "error_message"),
        command=command,
        workdir=text_at(tool_input, *WORKDIR_KEYS),
        output=dialect.printed(_within_reason(output)),
        exit_failed=exit_failed,
        keeps_history=dialect.keeps_history,
        asks_each_time=dialect.asks_each_time,
        starts_silently=dialect.starts_silently,
        can_inject=dialect.can_inject and not compacted,
    )


def _session(payload: Payload) -> str:
    root_session = text_at(table_at(payload, "sessionContext"), "rootSessionId")
    return root_session or text_at(payload, "conversation_id", "session_id", "taskId", "trajectory_id")


def _source(payload: Payload) -> str:
    """Why the conversation starts, as one short word."""
    return re.sub(r"\W", "", text_at(payload, "source"))[:20] or "startup"


def _command(tool_input: Payload) -> str:
    """The shell command, if the tool ran one. Codex sends its patches under the same key."""
    given = tool_input.get("commands") or tool_input.get("command") or tool_input.get("command_line")
    command = "\n".join(_strings(given))
    return "" if command.startswith("*** Begin Patch") else command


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


def _is_edit(tool_input: Payload) -> bool:
    if any(key.replace("_", "").lower() in NEW_TEXT_KEYS for key in tool_input):
        return True
    return "*** Begin Patch" in text_at(tool_input, *PATCH_KEYS)


def _result(dialect: Dialect, payload: Payload, tool: Payload) -> tuple[str, bool | None]:
    """What a command printed, and whether its exit status was a failure."""
    if error := text_at(payload, "error", "error_message"):
        return ("", None) if payload.get("is_interrupt") else (error, True)
    response = decoded(
        payload.get("tool_response") or payload.get("tool_output") or tool.get("output") or tool.get("result")
    )
    if isinstance(response, str):
        return "".join(_strings(response)), False if dialect.reports_failure else None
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

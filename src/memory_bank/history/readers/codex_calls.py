"""Codex's tool calls as its model made them: directly, or from JavaScript in "code mode"."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from memory_bank.history import events, plans, questions, tool_calls
from memory_bank.history.events import Cursor, Event, Record
from memory_bank.history.tool_calls import Call, Result

STRING = r"""("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`(?:[^`\\]|\\.)*`)"""
ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
# With its middle cut out, a long result is no longer JSON.
SHORTENED_REPORT = r'(?s)\{[^{}]*?"exit_code":(-?\d+),[^{}]*?"output":"(.*)"\}\s*\Z'
REFUSED = r"[^\n]{0,200}(?:rejected|aborted) by user"


def translate(payload: Record, time: float, cursor: Cursor) -> Iterator[Event]:
    call_id = payload.get("call_id")
    match payload.get("type"), payload.get("name"):
        case "custom_tool_call", "exec":
            yield from _script(str(payload.get("input")), call_id, time, cursor)
        case "custom_tool_call", name:
            tool_calls.await_result(cursor, call_id, name, payload.get("input"))
        case "function_call", "wait":
            cell = events.table(payload.get("arguments")).get("cell_id")
            if script := tool_calls.take(cursor, f"cell {cell}"):
                tool_calls.keep(cursor, call_id, script)
        case "function_call", "request_user_input":
            _keep_questions(events.table(payload.get("arguments")), call_id, cursor)
        case "function_call", name:
            tool = f"{payload['namespace']}_{name}" if "mcp" in str(payload.get("namespace")) else name
            tool_calls.await_result(cursor, call_id, tool, payload.get("arguments"))
        case "local_shell_call", _:
            tool_calls.await_result(cursor, call_id, "shell", payload.get("action"))
        case "function_call_output" | "custom_tool_call_output", _:
            if call := tool_calls.take(cursor, call_id):
                yield from _output(call, events.text_of(payload.get("output")), time, cursor)


def _keep_questions(given: Record, call_id: object, cursor: Cursor) -> None:
    """Answers come by the questions' IDs, in any order."""
    asked = events.blocks(given.get("questions"))
    items = plans.items({"id": question.get("id"), "content": question.get("question")} for question in asked)
    tool_calls.keep(cursor, call_id, Call(kind="question", texts=[], items=items))


def _answers(call: Call, output: str, time: float) -> Iterator[Event]:
    replies = events.table(events.table(output).get("answers"))
    for question in call["items"]:
        chosen = events.table(replies.get(question["id"])).get("answers") or ()
        answer = ", ".join(str(choice).removeprefix("user_note: ") for choice in chosen)
        yield from questions.answered([question["text"]], [answer], time)


def _script(code: str, call_id: object, time: float, cursor: Cursor) -> Iterator[Event]:
    """Only what is written out in the code can be known."""
    if "tools.update_plan(" in code:
        steps = zip(_values(code, "step"), _values(code, "status"), strict=False)
        if items := plans.items({"step": step, "status": status} for step, status in steps):
            yield plans.replace_todos(cursor, items)._replace(time=time)
    if "tools.exec_command(" in code:
        tool_calls.keep(cursor, call_id, Call(kind="command", texts=_values(code, "cmd")))
    elif polled := re.search(r"tools\.write_stdin\([^)]*?session_id\W+(\d+)", code):
        tool_calls.keep(cursor, call_id, Call(kind="poll", texts=[polled[1]]))


def _values(code: str, key: str) -> list[str]:
    """The strings that the code gives to this key."""
    return [_unquoted(literal) for literal in re.findall(rf"""(?s)\b{key}["']?\s*:\s*{STRING}""", code)]


def _unquoted(literal: str) -> str:
    with suppress(ValueError):
        return str(json.loads(literal))
    return _unescaped(literal[1:-1])


def _unescaped(text: str) -> str:
    text = text.replace("\\u001b", "\x1b")
    return re.sub(r"\\(.)", lambda escape: ESCAPES.get(escape[1], escape[1]), text)


def _output(call: Call, text: str, time: float, cursor: Cursor) -> Iterator[Event]:
    head, has_body, body = text.partition("\nOutput:\n")
    if call["kind"] == "question":
        yield from _answers(call, text, time)
    elif not has_body and re.match(REFUSED, text):
        yield Event("interrupt", time=time)
    elif cell := re.match(r"Script running with cell ID (\w+)", head):
        tool_calls.keep(cursor, f"cell {cell[1]}", call)
    elif head.startswith("Script "):
        yield from _script_output(call, body.lstrip("\n"), time, cursor)
    elif has_body:
        code = re.search(r"(?:exited with code|Exit code:) (-?\d+)", head)
        running = re.search(r"running with session ID (\d+)", head)
        result = Result(time, code[1] != "0" if code else None, body, process=running[1] if running else "")
        yield from tool_calls.finish(cursor, call, result)
    elif "metadata" in (report := events.table(text)):
        yield from tool_calls.finish(cursor, call, _reported(report | events.table(report["metadata"]), time))
    elif text.startswith(("Plan updated", "Success")) or call["texts"] == ["memory-bank done"]:
        yield from tool_calls.finish(cursor, call, Result(time, failed=False))
    # Any other output is an error from before the tool could run.


def _script_output(call: Call, body: str, time: float, cursor: Cursor) -> Iterator[Event]:
    """A script prints what it likes. An exit status is known only where it printed each whole result."""
    reports = [report for report in map(events.table, body.split("\n")) if "output" in report]
    if len(reports) == len(call["texts"]):
        results = [_reported(report, time) for report in reports]
    elif len(call["texts"]) == 1:
        shortened = re.match(SHORTENED_REPORT, body)
        if shortened:
            results = [Result(time, shortened[1] != "0", _unescaped(shortened[2]))]
        else:
            results = [Result(time, output=body)]
    else:
        results = [Result(time)] * len(call["texts"])
    for text, result in zip(call["texts"], results, strict=True):
        yield from tool_calls.finish(cursor, Call(kind=call["kind"], texts=[text]), result)


def _reported(report: Record, time: float) -> Result:
    code = report.get("exit_code")
    output = str(report.get("output") or "")
    if code is None:
        return Result(time, output=output, process=str(report.get("session_id") or ""))
    return Result(time, code != 0, output)

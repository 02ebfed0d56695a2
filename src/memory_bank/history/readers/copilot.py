"""GitHub Copilot's CLI: a folder for each conversation, with its events as JSON lines."""

import os
import re
import sqlite3
from collections.abc import Iterator
from functools import partial
from itertools import islice

from memory_bank.history import client_files, events, plans, questions, tool_calls
from memory_bank.history.events import Cursor, Event, Record, Search, Transcript
from memory_bank.history.tool_calls import Result

FOLDER_IS_OPTIONAL = False
# The last line of a command's result, which names its shell whether or not it has ended.
SHELL_STATUS = r"\n?<(?:command [^\n]*)?shellId: ([^\s>]+)[^\n]*>\s*\Z"
BEFORE_HOOK_TEXT = r'\n\nTool "[^"\n]+" succeeded\. Additional '
HEADLESS = "You are running in non-interactive mode"


def find(search: Search) -> Iterator[Transcript]:
    found: list[Transcript] = []
    for folder in search.client_folders("copilot", "COPILOT_HOME", ".copilot"):
        for session in events.listing(os.path.join(folder, "session-state")):
            path = os.path.join(session.path, "events.jsonl")
            found += events.file_transcript("copilot", path, session.name, search)
    # All projects share one folder, and a hook may have time for only the first few.
    return iter(sorted(found, key=lambda transcript: -transcript.time))


def folder_of(transcript: Transcript) -> str:
    for record in islice(client_files.records(transcript.path, {}), 20):
        if folder := events.table(events.table(record.get("data")).get("context")).get("cwd"):
            return str(folder)
    return ""


def read(transcript: Transcript, cursor: Cursor) -> Iterator[Event]:
    database = os.path.join(os.path.dirname(transcript.path), "session.db")
    return client_files.read(transcript.path, cursor, partial(_record, database=database))


def _record(record: Record, cursor: Cursor, database: str) -> list[Event]:
    found = _events(record, cursor)
    if record.get("agentId"):  # a subagent's edits are part of the parent's work; its talk is not
        return [event for event in found if event.kind == "edit"]
    data = events.table(record.get("data"))
    call_id = str(data.get("toolCallId"))
    if record.get("type") == "tool.execution_start" and data.get("toolName") == "sql":
        cursor["sql call"] = call_id
    elif record.get("type") == "tool.execution_complete" and call_id == cursor.get("sql call"):
        return _todos(database, cursor)
    return found


def _events(record: Record, cursor: Cursor) -> list[Event]:
    data = events.table(record.get("data"))
    time = events.moment(record.get("timestamp"))
    text = events.text_of(data.get("content"))
    match record.get("type"):
        case "session.start" | "session.resume" | "session.context_changed":
            branch = (events.table(data.get("context")) or data).get("branch")
            return [Event("branch", str(branch))] if branch else []
        case "system.message" if HEADLESS in text[:500]:
            return [Event("scripted")]
        case "user.message" if text and _is_spoken(data):
            return [Event("user", text, time)]
        case "assistant.message" if text:
            return [Event("assistant", text, time)]
        case "session.task_complete" if data.get("summary"):  # how a turn on autopilot ends
            return [Event("assistant", str(data["summary"]), time)]
        case "abort":
            return [Event("interrupt", time=time)]
        case "human_response.recorded":
            return _response(data, time, cursor)
        case "tool.execution_start":
            tool_calls.await_result(
                cursor, data.get("toolCallId"), data.get("toolName"), data.get("arguments")
            )
        case "tool.execution_complete":
            return _result(data, time, cursor)
    return []


def _is_spoken(message: Record) -> bool:
    """Skills, other agents and the client itself also write in the user's turn."""
    return message.get("source") in (None, "user") and not message.get("isAutopilotContinuation")


def _response(data: Record, time: float, cursor: Cursor) -> list[Event]:
    """What the user made of a plan or a form. The tool's result then tells only part of it again."""
    response = events.table(data.get("response"))
    if response.get("responseKind") == "exit_plan_mode":
        found = _verdict(response, time)
    elif "requestedSchema" in response:
        found = _form(response, time)
    else:
        return []
    tool_calls.take(cursor, data.get("toolCallId"))
    return found


def _verdict(response: Record, time: float) -> list[Event]:
    plan = response.get("planContent") or response.get("summary")
    if response.get("approved") and plan:
        return [Event("plan", str(plan), time)]
    feedback = response.get("feedback")
    return [Event("user", str(feedback), time)] if feedback else []


def _form(response: Record, time: float) -> list[Event]:
    fields = events.table(events.table(response.get("requestedSchema")).get("properties"))
    asked = []
    answers = []
    for name, value in events.table(response.get("content")).items():
        field = events.table(fields.get(name))
        label = field.get("title") or field.get("description") or name
        asked.append(str(label if len(fields) > 1 else response.get("message") or label))
        answers.append(_as_shown(value, field))
    return questions.answered(asked, answers, time)


def _as_shown(value: object, field: Record) -> str:
    """The user chose a label, and the form holds the code behind it."""
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, list):
        return ", ".join(_as_shown(item, events.table(field.get("items"))) for item in value)
    choices = events.blocks(field.get("oneOf") or field.get("anyOf"))
    labels = {str(choice.get("const")): choice.get("title") for choice in choices}
    codes, names = field.get("enum"), field.get("enumNames")
    if isinstance(codes, list) and isinstance(names, list):
        labels.update(zip(map(str, codes), names, strict=False))
    return str(labels.get(str(value)) or value)


def _result(data: Record, time: float, cursor: Cursor) -> list[Event]:
    call = tool_calls.take(cursor, data.get("toolCallId"))
    if not data.get("success"):  # it never ran: a command that fails is a call that succeeds
        return questions.refusal(str(events.table(data.get("error")).get("message")), time)
    output = str(events.table(data.get("result")).get("content") or "")
    output = re.split(BEFORE_HOOK_TEXT, output, maxsplit=1)[0]
    status = re.search(SHELL_STATUS, output)
    if not status:
        return tool_calls.finish(cursor, call, Result(time, output=output))
    result = Result(time, output=output[: status.start()])
    if code := re.search(r"exit code (-?\d+)", status[0]):
        return tool_calls.finish(cursor, call, result._replace(failed=code[1] != "0"))
    return tool_calls.finish(cursor, call, result._replace(process=status[1]))


def _todos(database: str, cursor: Cursor) -> list[Event]:
    """The agent keeps its list with SQL, so only the database says how it stands."""
    try:
        with client_files.database(database) as db:
            rows = db.execute("SELECT title, status FROM todos ORDER BY rowid").fetchall()
    except sqlite3.Error:  # busy or gone, which does not make the list empty
        return []
    todos = plans.items({"content": title, "status": status} for title, status in rows)
    return [] if todos == cursor.get("todos", []) else [plans.replace_todos(cursor, todos)]

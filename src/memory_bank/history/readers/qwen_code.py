"""Qwen Code: JSON lines of messages, whose parts are texts, calls and results."""

import os
import re
from collections.abc import Iterator
from functools import partial

from memory_bank.history import client_files, events, plans, questions, rewinds, subagents, tool_calls
from memory_bank.history.events import Cursor, Event, Record, Search, Transcript
from memory_bank.history.tool_calls import Result

FOLDER_IS_OPTIONAL = False
HOOK_TEXT = "<qwen:user-prompt-submit-context>"
ATTACHED = r"\n--- Content from (?:referenced files|MCP resource [^\n]*) ---"
EXPANDED_SKILL = r"Base directory for this skill: [^\n]*?([^/\\\n]+)\n"
IN_BACKGROUND = r"Background shell started\.\s+id: (\S+)"


def find(search: Search) -> Iterator[Transcript]:
    folders = search.client_folders("qwen-code", "QWEN_HOME", ".qwen")
    if moved := search.env.get("QWEN_RUNTIME_DIR"):
        folders.insert(0, moved)
    for folder in folders:
        for project in events.listing(os.path.join(folder, "projects")):
            if search.may_be_ours(project.name):
                yield from _in_project(project.path, search)


def _in_project(folder: str, search: Search) -> Iterator[Transcript]:
    for transcript in events.in_folder("qwen-code", os.path.join(folder, "chats"), search):
        files = events.listing(os.path.join(folder, "subagents", transcript.id))
        yield subagents.attach(transcript, [file.path for file in files if file.name.endswith(".jsonl")])


def folder_of(transcript: Transcript) -> str:
    return client_files.first_value(transcript.path, "cwd")


def read(transcript: Transcript, cursor: Cursor) -> Iterator[Event]:
    own = client_files.read(transcript.path, cursor, _record, partial(rewinds.abandoned, link_of=_link))
    return subagents.fold(own, transcript, cursor, _record)


def _link(record: Record) -> rewinds.Link | None:
    if "uuid" not in record:
        return None
    return rewinds.Link(
        str(record["uuid"]),
        str(record.get("parentUuid") or rewinds.ROOT),
        can_rewind=record.get("subtype") == "rewind",
        is_turn=_is_typed(record),
    )


def _is_typed(record: Record) -> bool:
    """Notifications and scheduled prompts also arrive in the user's turn."""
    return record.get("type") == "user" and record.get("provenance", "real_user") == "real_user"


def _record(record: Record, cursor: Cursor) -> Iterator[Event]:
    if "uuid" in record:
        cursor["last"] = str(record["uuid"])
    parts = events.blocks(events.table(record.get("message")).get("parts"))
    said = Event("assistant", _text(parts), events.moment(record.get("timestamp")), id=cursor.get("last", ""))
    if _is_typed(record):
        yield Event("branch", str(record.get("gitBranch") or ""))
        if text := cursor.pop("command", "") or _typed(record, said.text):
            yield from plans.with_plan(cursor, said._replace(kind="user", text=text))
    elif record.get("type") == "assistant":
        yield Event("branch", str(record.get("gitBranch") or ""))
        if said.text:
            yield said
        for call in _tables(parts, "functionCall"):
            tool_calls.await_result(cursor, call.get("id"), call.get("name"), call.get("args"))
    elif record.get("type") == "tool_result":
        outcome = events.table(record.get("toolCallResult"))
        for response in _tables(parts, "functionResponse"):
            yield from _result(response, outcome, Result(said.time, id=said.id), cursor)
    elif record.get("subtype") == "slash_command":
        _keep_command(events.table(record.get("systemPayload")), cursor)
    elif record.get("subtype") == "rewind":
        cursor.pop("command", None)


def _keep_command(command: Record, cursor: Cursor) -> None:
    """The user's next record has the command's template, so what was typed is kept to stand for it."""
    from memory_bank.base.redact import clean

    if command.get("phase") == "invocation":
        typed = str(command.get("rawCommand") or "") if command.get("sentToModel") else ""
        cursor["command"] = clean(typed[: tool_calls.MOST_CHARACTERS])


def _tables(parts: list[Record], key: str) -> list[Record]:
    return [events.table(part[key]) for part in parts if key in part]


def _text(parts: list[Record]) -> str:
    texts = [str(part["text"]) for part in parts if part.get("text") and not part.get("thought")]
    return "\n".join(text for text in texts if not text.startswith(HOOK_TEXT))


def _typed(record: Record, sent: str) -> str:
    """Without the files that @ attached. Of a skill, the line that was typed and not its expansion."""
    text = str(events.table(record.get("systemPayload")).get("displayText") or sent)
    skill = re.match(EXPANDED_SKILL, text)
    if not skill:
        return re.split(ATTACHED, text, maxsplit=1)[0].strip()
    arguments = text.partition("<skill-args>")[2].rpartition("</skill-args>")[0]
    return f"/{skill[1]} {arguments}".strip()


def _result(response: Record, outcome: Record, result: Result, cursor: Cursor) -> list[Event]:
    call = tool_calls.take(cursor, response.get("id"))
    if outcome.get("status") == "cancelled":
        command = call["texts"][0] if call and call["kind"] == "command" else ""
        return [Event("interrupt", command, result.time, id=result.id)]
    if call is None:
        return []
    reply = events.table(response.get("response"))
    shown = events.table(outcome.get("resultDisplay"))
    result = result._replace(failed="error" in reply, output=str(reply.get("output") or ""))
    if call["kind"] == "command":
        ran = _ran(shown, result)
        return tool_calls.finish(cursor, call, ran) if ran else []
    if call["kind"] == "question":
        answers = events.blocks(shown.get("answers"))
        chosen = {answer.get("question"): str(answer.get("answer") or "") for answer in answers}
        in_order = [chosen.get(question, "") for question in call["texts"]]
        spelled = questions.spelled_out(in_order, call.get("meanings", []))
        return questions.answered(call["texts"], spelled, result.time)
    if call["kind"] == "plan" and not result.output.startswith("User approved"):
        return []
    return tool_calls.finish(cursor, call, result)


def _ran(shown: Record, result: Result) -> Result | None:
    """Nothing for a command that a permission or a guard kept from starting."""
    if background := re.match(IN_BACKGROUND, result.output):
        return result._replace(process=background[1])
    if shown.get("type") == "shell_result":
        code = shown.get("exitCode")
        failed = result.failed if code is None else code != 0
        return result._replace(failed=failed, output=str(shown.get("output") or ""))
    return None if result.failed else result._replace(failed=None, output="")

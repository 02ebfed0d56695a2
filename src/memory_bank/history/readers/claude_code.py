"""Claude Code: JSON lines that form a tree, one folder for each working folder."""

import os
import re
from collections.abc import Iterator
from functools import partial

from memory_bank.history import client_files, events, plans, questions, rewinds, subagents, tool_calls
from memory_bank.history.events import Cursor, Event, Record, Search, Transcript
from memory_bank.history.tool_calls import Call, Result

FOLDER_IS_OPTIONAL = True  # it also leaves files that hold no message
NOT_SPOKEN = ("isMeta", "isCompactSummary", "isApiErrorMessage")
INTERRUPTED = "[Request interrupted by user"
# In the queue: notices about tasks, and slash commands, which wait for the turn to end.
NOT_FOR_THE_MODEL_NOW = ('{"task_id"', "<task-notification>", "/")
MOST_QUEUED = 10
IN_BACKGROUND = r"Command [^\n]{0,80}?background\w*[^\n]{0,30}?ID: (\w+)"


def find(search: Search) -> Iterator[Transcript]:
    for folder in search.client_folders("claude-code", "CLAUDE_CONFIG_DIR", ".claude"):
        for transcript in events.by_project_folder("claude-code", os.path.join(folder, "projects"), search):
            yield subagents.attach(transcript, subagents.beside(transcript.path.removesuffix(".jsonl")))


def folder_of(transcript: Transcript) -> str:
    return client_files.first_value(transcript.path, "cwd")


def read(transcript: Transcript, cursor: Cursor) -> Iterator[Event]:
    own = client_files.read(transcript.path, cursor, _record, partial(rewinds.abandoned, link_of=_link))
    return subagents.fold(own, transcript, cursor, _tools)


def _link(record: Record) -> rewinds.Link | None:
    if "uuid" not in record or record.get("isSidechain"):
        return None
    parent = record.get("parentUuid") or record.get("logicalParentUuid")
    is_prompt = record.get("type") == "user" and not _results(record)
    if not parent and is_prompt and "parentUuid" in record and not record.get("isCompactSummary"):
        parent = rewinds.ROOT
    return rewinds.Link(
        str(record["uuid"]),
        parent if isinstance(parent, str) else None,
        can_rewind=is_prompt or record.get("type") in ("system", "attachment"),
        is_turn=is_prompt and _is_typed(record),
    )


def _record(record: Record, cursor: Cursor) -> Iterator[Event]:
    if record.get("isSidechain"):  # early versions kept subagents in the parent's file
        yield from (
            event for event in _tools(record, cursor.setdefault("inline", {})) if event.kind == "edit"
        )
        return
    if "uuid" in record:
        cursor["last"] = str(record["uuid"])
    attachment = events.table(record.get("attachment"))
    if attachment:
        yield from _attachment(attachment, record, cursor)
    elif record.get("type") == "queue-operation" and not cursor.get("has_attachments"):
        yield from _queue(record, cursor)
    elif record.get("type") in ("user", "assistant") and not any(map(record.get, NOT_SPOKEN)):
        yield Event("branch", str(record.get("gitBranch") or ""))
        if record["type"] == "assistant":
            yield from _reply(record)
        yield from _tools(record, cursor)
        if record["type"] == "user" and _is_typed(record):
            yield from _prompt(record, cursor)


def _attachment(attachment: Record, record: Record, cursor: Cursor) -> Iterator[Event]:
    """A message that was typed while a tool ran reaches the model as an attachment."""
    cursor["has_attachments"] = True
    is_prompt = attachment.get("commandMode", "prompt") == "prompt"
    if attachment.get("type") == "queued_command" and is_prompt and _is_typed(attachment):
        text = events.text_of(attachment.get("prompt"))
        if text and not _was_told(text, cursor):
            yield _event("user", text, record)


def _queue(record: Record, cursor: Cursor) -> Iterator[Event]:
    """Versions that write no attachments show such a message only as it passes through the queue."""
    queue = cursor.setdefault("queue", [])
    match record.get("operation"):
        case "enqueue":
            text = events.text_of(record.get("content"))
            if text and not text.startswith(NOT_FOR_THE_MODEL_NOW):
                queue.append(_kept(text))
                del queue[:-MOST_QUEUED]
        case "dequeue":  # it follows as a prompt of its own
            del queue[:1]
        case "popAll":  # the user took them back to edit them
            queue.clear()
        case "remove" if queue:
            cursor["told"] = cursor.pop("queue")
            yield from (_event("user", text, record) for text in queue)


def _kept(text: str) -> str:
    from memory_bank.base.redact import clean

    return clean(text[: tool_calls.MOST_CHARACTERS])


def _was_told(text: str, cursor: Cursor) -> bool:
    """Whether the queue has already shown this message."""
    told = cursor.get("told")
    if not told or _kept(text) not in told:
        return False
    told.remove(_kept(text))
    return True


def _event(kind: events.EventKind, text: str, record: Record) -> Event:
    return Event(kind, text, events.moment(record.get("timestamp")), id=str(record.get("uuid") or ""))


def _content(record: Record) -> list[Record]:
    return events.blocks(events.table(record.get("message")).get("content"))


def _results(record: Record) -> list[Record]:
    return [block for block in _content(record) if block.get("type") == "tool_result"]


def _is_typed(message: Record) -> bool:
    """Task notifications and other agents' messages also arrive in the user's turn."""
    origin = events.table(message.get("origin")).get("kind", "human")
    return origin == "human" and not any(map(message.get, NOT_SPOKEN))


def _reply(record: Record) -> Iterator[Event]:
    is_from_the_client = events.table(record.get("message")).get("model") == "<synthetic>"
    if not is_from_the_client and (text := events.text_of(_content(record))):
        yield _event("assistant", text, record)


def _prompt(record: Record, cursor: Cursor) -> Iterator[Event]:
    """Text beside a result is what the user typed while allowing the call, unless a tool was loaded."""
    text = events.text_of(_content(record))
    returned = [block for result in _results(record) for block in events.blocks(result.get("content"))]
    if not text or text == "Tool loaded." or any(block.get("type") == "tool_reference" for block in returned):
        return
    if text.startswith(INTERRUPTED):
        yield _event("interrupt", "", record)
        return
    # Apps that a person types into come in through the SDK's libraries: "sdk-ts" and "sdk-py".
    if not cursor.get("prompted") and record.get("entrypoint") == "sdk-cli" and not record.get("origin"):
        yield Event("scripted")
    cursor["prompted"] = True
    if not _was_told(text, cursor):
        yield from plans.with_plan(cursor, _event("user", text, record))
    cursor.pop("told", None)


def _tools(record: Record, cursor: Cursor) -> Iterator[Event]:
    for block in _content(record):
        if block.get("type") == "tool_use":
            tool_calls.await_result(cursor, block.get("id"), block.get("name"), block.get("input"))
        elif block.get("type") == "tool_result":
            yield from _result(block, record, cursor)


def _result(block: Record, record: Record, cursor: Cursor) -> Iterator[Event]:
    call = tool_calls.take(cursor, block.get("tool_use_id"))
    output = events.text_of(block.get("content"))
    failed = bool(block.get("is_error"))
    result = Result(events.moment(record.get("timestamp")), failed, output, id=str(record.get("uuid") or ""))
    if not failed:
        yield from tool_calls.finish(cursor, call, _success(call, result, record))
    elif refusal := questions.refusal(output, result.time, result.id):
        stopped, *reason = refusal
        yield stopped._replace(text=", ".join(call["texts"]) if call and call["kind"] == "command" else "")
        yield from reason
    elif output.startswith(INTERRUPTED):
        yield _event("interrupt", "", record)
    elif output.startswith("Exit code") and INTERRUPTED in output[:100]:
        yield from tool_calls.finish(cursor, call, result._replace(failed=None))
        yield _event("interrupt", "", record)
    elif output.startswith(("Exit code", "Command timed out")):  # after any other error it never ran
        yield from tool_calls.finish(cursor, call, result)


def _success(call: Call | None, result: Result, record: Record) -> Result:
    """That a tool did its job does not always mean that a command has ended."""
    if call and call["kind"] == "poll":
        code = re.search(r"<exit_code>(-?\d+)</exit_code>", result.output[:1000])
        if not code:
            return result._replace(failed=None)
        printed = result.output[code.end() :]
        return result._replace(failed=code[1] != "0", output=re.sub(r"</?(?:output|std\w+)>", "", printed))
    details = events.table(record.get("toolUseResult"))
    announced = re.match(IN_BACKGROUND, result.output)
    if process := details.get("backgroundTaskId") or (announced and announced[1]):
        return result._replace(process=str(process))
    return result._replace(failed=None) if details.get("interrupted") else result

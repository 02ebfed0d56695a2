"""`start`: the brief."""

from typing import TypedDict

from memory_bank.bank.settings import load_settings
from memory_bank.bank.workspace import Delivered, Workspace, why_no_bank
from memory_bank.base.errors import Refusal
from memory_bank.commands.result import Result
from memory_bank.context.deliveries import log_answer
from memory_bank.context.opening import open_session
from memory_bank.records.progress import caller_in
from memory_bank.work.identity import author_of
from memory_bank.work.threads import Thread


class ThreadRow(TypedDict):
    id: str
    author: str
    branch: str
    topic: str
    next: str


class Brief(TypedDict):
    text: str
    threads: list[ThreadRow]  # the one given in full, then the others


def run(ws: Workspace, topic: str = "") -> Result[Brief]:
    if not ws.banks:
        raise Refusal(why_no_bank(ws))
    brief = open_session(ws, load_settings(ws), topic)
    ws.notices.clear()  # the brief has said them
    if client := caller_in(ws.env).client:  # in a person's own shell, it reaches no model
        ws.delivered.append(Delivered("brief"))
        if brief.threads:
            ws.delivered.append(Delivered("hand-over"))
        log_answer(ws, client, brief.text)
    return Result({"text": brief.text, "threads": [_row(ws, thread) for thread in brief.threads]}, brief.text)


def _row(ws: Workspace, thread: Thread) -> ThreadRow:
    return ThreadRow(
        id=thread.id,
        author=thread.details.author if thread.is_session else author_of(ws),
        branch=thread.branch,
        topic=thread.entry.title,
        next=thread.details.next,
    )

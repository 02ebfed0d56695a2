"""`start`: the brief."""

import sqlite3
from contextlib import closing, suppress
from typing import TypedDict

from memory_bank.bank.errors import Refusal
from memory_bank.bank.settings import Settings, load_settings
from memory_bank.bank.workspace import NO_BANK, Workspace
from memory_bank.commands.brief import write_brief
from memory_bank.commands.pages import refresh_pages, settle_pages
from memory_bank.commands.reading import UNHURRIED, Patience, open_index, recovering
from memory_bank.commands.result import Result
from memory_bank.commands.work import begin_work
from memory_bank.search.refresh import is_complete


class Brief(TypedDict):
    text: str


def run(ws: Workspace, topic: str = "") -> Result[Brief]:
    if not ws.banks:
        raise Refusal(NO_BANK)
    text = open_session(ws, load_settings(ws), topic)
    ws.notices.clear()  # the brief has said them
    return Result({"text": text}, text)


@recovering
def open_session(
    ws: Workspace,
    settings: Settings,
    topic: str = "",
    patience: Patience = UNHURRIED,
    new_conversation: bool = False,
) -> str:
    settle_pages(ws, patience.lock_seconds)
    with closing(open_index(ws, patience)) as db:
        if ws.home:
            begin_work(ws, new_conversation=new_conversation)
        # The brief matters more than the pages: it must arrive from a full disk or a broken config too.
        with suppress(OSError, Refusal, sqlite3.OperationalError):
            if is_complete(db):
                refresh_pages(ws, db, settings, {})
        return write_brief(ws, db, settings, topic)

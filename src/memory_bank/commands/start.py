"""`start`: the brief."""

from typing import TypedDict

from memory_bank.bank.settings import load_settings
from memory_bank.bank.workspace import NO_BANK, Workspace
from memory_bank.base.errors import Refusal
from memory_bank.commands.result import Result
from memory_bank.context.opening import open_session


class Brief(TypedDict):
    text: str


def run(ws: Workspace, topic: str = "") -> Result[Brief]:
    if not ws.banks:
        raise Refusal(NO_BANK)
    text = open_session(ws, load_settings(ws), topic).text
    ws.notices.clear()  # the brief has said them
    return Result({"text": text}, text)

"""A tool has run."""

from memory_bank.bank.workspace import Workspace
from memory_bank.context.conversation import conversation_of
from memory_bank.context.moment import Moment
from memory_bank.context.on_start import late_start
from memory_bank.context.unasked import recall_unasked


def answer(ws: Workspace, moment: Moment) -> str:
    conversation = conversation_of(ws, moment.session)
    conversation.clear("echo-compact")
    if not moment.can_inject:
        return ""
    if text := late_start(ws, moment, conversation):
        return text
    has_cue = moment.paths or (moment.command and not moment.command.startswith("memory-bank "))
    if not has_cue or not ws.banks:
        return ""
    return recall_unasked(ws, moment._replace(prompt=""), conversation)

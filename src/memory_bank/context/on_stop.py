"""The end of a turn."""

import os

from memory_bank.bank.local import state_path, write_json
from memory_bank.bank.workspace import Workspace
from memory_bank.base.names import derived_id
from memory_bank.context.conversation import conversation_of
from memory_bank.context.moment import LOCK_SECONDS, Moment
from memory_bank.records.settling import settle_pages


def answer(ws: Workspace, moment: Moment) -> str:
    conversation_of(ws, moment.session).clear("echo-")
    _note_transcript(ws, moment)
    settle_pages(ws, LOCK_SECONDS)
    return ""


def _note_transcript(ws: Workspace, moment: Moment) -> None:
    """Some clients' transcripts can be anywhere, or do not say which project they are from.

    Capture asks the adapters which clients those are, since reading one would cost more than this hook.
    """
    if not moment.transcript or not ws.project_bank:
        return
    if folder := state_path(ws, "transcripts"):
        path = os.path.join(folder, derived_id(moment.transcript))
        if not os.path.exists(path):
            write_json(path, {"client": moment.client, "id": moment.session, "path": moment.transcript})

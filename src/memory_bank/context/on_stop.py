"""The end of a turn."""

import os

from memory_bank.bank.workspace import Workspace
from memory_bank.base.names import derived_id
from memory_bank.context.conversation import conversation_of
from memory_bank.context.moment import LOCK_SECONDS, Moment


def answer(ws: Workspace, moment: Moment) -> str:
    from memory_bank.records.settling import settle_pages

    conversation_of(ws, moment.session).clear("echo-")
    _note_transcript(ws, moment)
    settle_pages(ws, LOCK_SECONDS)
    return ""


def _note_transcript(ws: Workspace, moment: Moment) -> None:
    """These clients' transcripts can be anywhere, or do not say which project they are from."""
    if ws.project_bank and moment.transcript and moment.client in ("cursor", "windsurf", "pi"):
        from memory_bank.bank.local import state_path, write_json

        folder = state_path(ws, "transcripts")
        if folder and not os.path.exists(path := os.path.join(folder, derived_id(moment.transcript))):
            write_json(path, {"client": moment.client, "id": moment.session, "path": moment.transcript})

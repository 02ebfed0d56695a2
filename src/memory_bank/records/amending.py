"""Changing a record's fields or adding to its text, within what its type allows."""

import re
from typing import NamedTuple

from memory_bank.bank.inputs import accept_text
from memory_bank.bank.model import PLAIN_TYPES, STATUSES, USUAL_STATUSES, Entry, task_state
from memory_bank.bank.workspace import Workspace
from memory_bank.base.errors import BadUsage, Refusal
from memory_bank.base.markdown import one_line, shorten
from memory_bank.base.redact import hide_private
from memory_bank.records.changing import changed
from memory_bank.records.progress import note_progress
from memory_bank.records.tasks import find_tasks
from memory_bank.records.writer import Writer

Fields = dict[str, str | list[str]]


class Amendment(NamedTuple):
    fields: Fields  # those that any record may have
    addition: str
    status: str | None
    type: str | None


def amend(writer: Writer, entry: Entry, amendment: Amendment) -> None:
    ws = writer.ws
    fields = dict(amendment.fields)
    if amendment.type:
        if entry.type not in PLAIN_TYPES:
            cure = f"`memory-bank note TITLE --type {amendment.type} --supersedes {entry.id}`"
            raise Refusal(f"The type {entry.type} cannot be changed. Replace the record: {cure}.")
        fields["type"] = amendment.type
    status = ""
    if amendment.status:
        status = _checked_status(ws, entry, amendment.status)
        fields["status"] = status
    if amendment.addition and entry.type in ("hypothesis", "experiment"):  # the latest word on it
        fields.setdefault("outcome", shorten(one_line(hide_private(amendment.addition)), 300))
    writer.save(changed(entry, fields, amendment.addition or str(fields.get("outcome", ""))))
    if entry.type == "task" and (state := task_state(status)):
        note_progress(ws, dict.fromkeys(find_tasks(writer.db, [entry.id]), state))


def _checked_status(ws: Workspace, entry: Entry, typed: str) -> str:
    status = accept_text(ws, typed).strip().lower()
    if entry.type == "plan":
        raise Refusal(f"A plan's status changes with `memory-bank plan close {entry.id}`.")
    usual = STATUSES.get(entry.type, USUAL_STATUSES)
    if status in usual:
        return status
    if entry.type == "task" or not re.fullmatch(r"[\w -]{1,30}", status):
        raise BadUsage(f"{status!r} is not a status of a {entry.type}. Choose from {', '.join(usual)}.")
    ws.tell(f"{status!r} is kept as given. The usual statuses of a {entry.type}: {', '.join(usual)}.")
    return status

"""`set`: change a record's fields, or add to its text."""

import re

from memory_bank.bank.inputs import accept_line, accept_tags, accept_text
from memory_bank.bank.model import LABEL, PLAIN_TYPES, STATUSES, USUAL_STATUSES, Entry, task_state
from memory_bank.bank.workspace import Workspace
from memory_bank.base.errors import BadUsage, Refusal
from memory_bank.base.markdown import one_line, shorten
from memory_bank.base.redact import hide_private
from memory_bank.commands.result import Result, Saved
from memory_bank.records.changing import changed, editable, expiry
from memory_bank.records.progress import note_progress
from memory_bank.records.tasks import find_tasks
from memory_bank.records.writing import writing
from memory_bank.search.reading import recovering


@recovering
def run(
    ws: Workspace,
    name: str,
    status: str | None = None,
    tags: str | None = None,
    append: str | None = None,
    expires: str | None = None,
    outcome: str | None = None,
    label: str | None = None,
    kind: str | None = None,
) -> Result[Saved]:
    addition = accept_text(ws, append)
    fields: dict[str, str | list[str]] = {} if tags is None else {"tags": accept_tags(ws, tags)}
    fields |= {"expires": expiry(expires)} if expires else {}
    fields |= {"outcome": accept_line(ws, outcome, "outcome")} if outcome else {}
    if label:
        if not re.fullmatch(LABEL, label.upper()):
            raise BadUsage(f"A label looks like ADR-012 or H-003, not {label!r}.")
        fields["label"] = label.upper()
    if not (status or fields or addition or kind):
        raise BadUsage(
            "Nothing to change. Give --status, --type, --tags, --append, --outcome, --label or --expires."
        )
    with writing(ws) as writer:
        entry = editable(writer, name)
        if kind:
            if entry.type not in PLAIN_TYPES:
                cure = f"`memory-bank note TITLE --type {kind} --supersedes {entry.id}`"
                raise Refusal(f"The type {entry.type} cannot be changed. Replace the record: {cure}.")
            fields["type"] = kind
        if status:
            fields["status"] = _checked_status(ws, entry, accept_text(ws, status).strip().lower())
        if addition and entry.type in ("hypothesis", "experiment"):  # the latest word on it
            fields.setdefault("outcome", shorten(one_line(hide_private(addition)), 300))
        writer.save(changed(entry, fields, addition or str(fields.get("outcome", ""))))
        state = task_state(str(fields.get("status", "")))
        if entry.type == "task" and state:
            note_progress(ws, dict.fromkeys(find_tasks(writer.db, [entry.id]), state))
    data = Saved(id=entry.id, path=ws.shown(entry.path), scope=entry.scope)
    tested = entry.details.hypothesis if status else ""
    after = (
        f"\nIf that settles its hypothesis: `memory-bank set {tested} --status {status}`" if tested else ""
    )
    return Result(data, f"Changed {entry.id} ({entry.scope}): {data['path']}{after}")


def _checked_status(ws: Workspace, entry: Entry, status: str) -> str:
    usual = STATUSES.get(entry.type, USUAL_STATUSES)
    if entry.type == "plan":
        raise Refusal(f"A plan's status changes with `memory-bank plan close {entry.id}`.")
    if status in usual:
        return status
    if entry.type == "task" or not re.fullmatch(r"[\w -]{1,30}", status):
        raise BadUsage(f"{status!r} is not a status of a {entry.type}. Choose from {', '.join(usual)}.")
    ws.tell(f"{status!r} is kept as given. The usual statuses of a {entry.type}: {', '.join(usual)}.")
    return status

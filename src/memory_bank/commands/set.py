"""`set`: change a record's status or tags, or add to its text."""

import re

from memory_bank.bank import dates, files, frontmatter
from memory_bank.bank.errors import BadUsage, Refusal
from memory_bank.bank.markdown import append_paragraph
from memory_bank.bank.records import STATUSES, USUAL_STATUSES, Entry
from memory_bank.bank.workspace import Workspace
from memory_bank.commands import task
from memory_bank.commands.inputs import accept_tags, accept_text
from memory_bank.commands.note import is_whole_file
from memory_bank.commands.reading import recovering
from memory_bank.commands.result import Result, Saved
from memory_bank.commands.writing import Writer, claim, commit, writing
from memory_bank.search import catalog


@recovering
def run(
    ws: Workspace,
    name: str,
    status: str | None = None,
    tags: str | None = None,
    append: str | None = None,
    expires: str | None = None,
) -> Result[Saved]:
    addition = accept_text(ws, append)
    fields: dict[str, str | list[str]] = {} if tags is None else {"tags": accept_tags(ws, tags)}
    if expires:
        fields["expires"] = (
            "" if expires == "never" else dates.parse_moment(expires, "--expires", ahead=True)[:10]
        )
    if not (status or fields or addition):
        raise BadUsage("Nothing to change. Give --status, --tags, --append or --expires.")
    with writing(ws) as writer:
        entry = editable(writer, name)
        if status:
            fields["status"] = _checked_status(ws, entry, accept_text(ws, status).strip().lower())
        file = files.read_for_edit(entry.path)
        text = frontmatter.update(file.text, fields) if fields else file.text
        commit(writer, {entry.path: file.encode(append_paragraph(text, addition) if addition else text)})
        if entry.type == "task" and status:
            task.note_progress(
                ws, dict.fromkeys(task.find_tasks(writer.db, [entry.id]), str(fields["status"]))
            )
    data = Saved(id=entry.id, path=ws.shown(entry.path), scope=entry.scope)
    return Result(data, f"Changed {entry.id} ({entry.scope}): {data['path']}")


def editable(writer: Writer, name: str) -> Entry:
    """The named record, locked, provided that it has a file to itself."""
    ws = writer.ws
    if in_plan := catalog.tasks(writer.db, "id = ? AND plan != ''", (name,)):
        where = f"{ws.shown(in_plan[0].path)}:{in_plan[0].line}"
        raise Refusal(
            f"{name} is a task of a plan. Use `memory-bank task done|skip {name}`, or edit {where}."
        )
    entry = catalog.find(writer.db, ws, name)
    claim(writer, entry.scope)
    if not is_whole_file(entry):
        raise Refusal(
            f"{name} is one entry of a longer file. Edit {ws.shown(entry.path)}:{entry.line} instead."
        )
    return entry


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

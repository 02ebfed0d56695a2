"""Adding one record, as a whole writing command."""

from collections.abc import Sequence

from memory_bank.bank.inputs import accept_line
from memory_bank.bank.model import Task
from memory_bank.bank.scopes import Scope
from memory_bank.bank.tasks import item_text
from memory_bank.bank.workspace import Workspace
from memory_bank.records.ordering import accept_priority, awaited_ids
from memory_bank.records.saving import Draft, Record, save_record
from memory_bank.records.writing import writing
from memory_bank.search.reading import recovering


@recovering
def add_record(ws: Workspace, draft: Draft) -> Record:
    with writing(ws, draft.scope) as writer:
        return save_record(writer, draft)


@recovering
def add_task(
    ws: Workspace,
    typed: str,
    scope: Scope | None = None,
    after: Sequence[str] = (),
    priority: str | None = None,
) -> Task:
    """One that belongs to no plan."""
    text = item_text(accept_line(ws, typed, "task"))
    rank = accept_priority(priority or "")
    with writing(ws, scope) as writer:
        awaited = awaited_ids(writer.db, after, ws.bank(scope).scope)
        draft = Draft(text, type="task", scope=scope, names_branch=False, after=awaited)
        if priority:
            draft = draft._replace(priority=str(rank))
        record = save_record(writer, draft)
    task = Task(record.file.id, text, "open", record.file.path, line=0, scope=record.bank.scope)
    return task._replace(after=" ".join(awaited), priority=rank)

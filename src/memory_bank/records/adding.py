"""Adding one record, as a whole writing command."""

from memory_bank.bank.inputs import accept_line
from memory_bank.bank.model import Scope, Task
from memory_bank.bank.tasks import item_text
from memory_bank.bank.workspace import Workspace
from memory_bank.records.saving import Draft, Record, save_record
from memory_bank.records.writing import writing
from memory_bank.search.reading import recovering


@recovering
def add_record(ws: Workspace, draft: Draft) -> Record:
    with writing(ws, draft.scope) as writer:
        return save_record(writer, draft)


def add_task(ws: Workspace, typed: str, scope: Scope | None = None) -> Task:
    """One that belongs to no plan."""
    text = item_text(accept_line(ws, typed, "task"))
    record = add_record(ws, Draft(text, type="task", scope=scope, names_branch=False))
    return Task(record.file.id, text, "open", record.file.path, line=0, scope=record.bank.scope)

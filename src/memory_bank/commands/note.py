"""`note`, `idea` and `hypothesis`: save one record."""

from collections.abc import Callable, Sequence

from memory_bank.bank.compose import NewFile, new_record
from memory_bank.bank.model import RecordType
from memory_bank.bank.scopes import Scope
from memory_bank.bank.workspace import Workspace
from memory_bank.commands.result import Result, SavedRecord, record_result
from memory_bank.records.saving import changes_for, settle, typed_draft
from memory_bank.records.writing import writing
from memory_bank.search.reading import recovering


@recovering
def run(
    ws: Workspace,
    title: str,
    text: str | None = None,
    kind: RecordType | None = None,
    tags: str | None = None,
    supersedes: Sequence[str] = (),
    expires: str | None = None,
    scope: Scope | None = None,
    code: Sequence[str] = (),
    composer: Callable[..., NewFile] = new_record,
    inherit_code: bool = True,
    keys: str | None = None,
    about: Sequence[str] = (),
) -> Result[SavedRecord]:
    """Nothing of ours gives a `composer`. It was released, so a script's own still writes the file."""
    draft = typed_draft(
        ws, title, text, kind, tags, supersedes, expires, scope, code, inherit_code, keys=keys, about=about
    )
    with writing(ws, scope) as writer:
        record = settle(writer, draft)
        if composer is not new_record:
            file = composer(record.bank, record.type, draft.title, draft.text, record.fields)
            record = record._replace(file=file)
        writer.save(changes_for(ws, record))
    return record_result(ws, record)

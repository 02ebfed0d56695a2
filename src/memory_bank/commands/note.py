"""`note`, `idea` and `hypothesis`: save one record."""

from collections.abc import Callable, Sequence

from memory_bank.bank.compose import NewFields, NewFile, new_record
from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.commands.inputs import accept_line, accept_tags, accept_text
from memory_bank.commands.reading import recovering
from memory_bank.commands.records import code_fields, expiry, next_label, retire, work_branch
from memory_bank.commands.result import Result, Saved
from memory_bank.commands.writing import claim, commit, writing
from memory_bank.search import catalog

Composer = Callable[[Bank, str, str, str, NewFields], NewFile]


class SavedRecord(Saved):
    label: str


@recovering
def run(
    ws: Workspace,
    title: str,
    text: str | None = None,
    kind: str = "note",
    tags: str | None = None,
    supersedes: Sequence[str] = (),
    expires: str | None = None,
    scope: str | None = None,
    code: Sequence[str] = (),
    composer: Composer = new_record,
) -> Result[SavedRecord]:
    title, text = accept_line(ws, title, "title"), accept_text(ws, text)
    fields: NewFields = {
        "tags": accept_tags(ws, tags),
        "expires": expiry(expires),
        **code_fields(ws, code, scope),
    }
    with writing(ws, scope) as writer:
        old = [catalog.find(writer.db, ws, name) for name in supersedes]
        # A replacement stays where the old record was, unless it is told where to go.
        bank = claim(
            writer, scope or next((each.scope for each in old if each.scope in ("private", "global")), None)
        )
        label = next_label(writer.db, kind, bank.scope)
        fields = {
            **fields,
            "label": label,
            "supersedes": [each.id for each in old],
            "branch": work_branch(ws, bank),
        }
        record = composer(bank, kind, title, text, fields)
        commit(writer, {record.path: record.data} | retire(ws, bank, old, record, label or title))
    data = SavedRecord(id=record.id, path=ws.shown(record.path), scope=bank.scope, label=label)
    replaced = "".join(f" It supersedes {each.id}." for each in old)
    return Result(
        data,
        f"Saved {kind} {f'{label} ' if label else ''}{record.id} ({bank.scope}): {data['path']}{replaced}",
    )

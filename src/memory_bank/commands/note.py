"""`note`, `idea` and `hypothesis`: save one record."""

from collections.abc import Callable, Sequence

from memory_bank.bank.citations import citation_fields, citations_of
from memory_bank.bank.compose import NewFields, NewFile, new_record
from memory_bank.bank.inputs import accept_line, accept_tags, accept_text
from memory_bank.bank.model import RECORD_TYPES, Entry
from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.base.errors import Refusal
from memory_bank.commands.result import Result, Saved
from memory_bank.records.changing import code_fields, expiry, next_label, retire, work_branch
from memory_bank.records.writing import writing
from memory_bank.search import catalog
from memory_bank.search.reading import recovering

Composer = Callable[[Bank, str, str, str, NewFields], NewFile]


INHERITED_TYPES = set(RECORD_TYPES) - {"task"}


class SavedRecord(Saved):
    label: str


@recovering
def run(
    ws: Workspace,
    title: str,
    text: str | None = None,
    kind: str | None = None,
    tags: str | None = None,
    supersedes: Sequence[str] = (),
    expires: str | None = None,
    scope: str | None = None,
    code: Sequence[str] = (),
    composer: Composer = new_record,
    inherit_code: bool = True,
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
        bank = writer.lock(
            scope or next((each.scope for each in old if each.scope in ("private", "global")), None)
        )
        # It is about the same thing, unless it is told otherwise.
        kind = kind or next((each.type for each in old if each.type in INHERITED_TYPES), "note")
        if tags is None:
            fields = {**fields, "tags": list(dict.fromkeys(tag for each in old for tag in each.tags.split()))}
        if old and inherit_code and not code and bank.scope != "global":
            fields = {**fields, **_inherited_code(ws, old)}
        label = next_label(writer.db, kind, bank.scope)
        fields = {
            **fields,
            "label": label,
            "supersedes": [each.id for each in old],
            "branch": work_branch(ws, bank),
        }
        record = composer(bank, kind, title, text, fields)
        writer.save({record.path: record.data} | retire(ws, bank, old, record, label or title))
    data = SavedRecord(id=record.id, path=ws.shown(record.path), scope=bank.scope, label=label)
    replaced = "".join(f"\nIt supersedes {each.id}." for each in old)
    return Result(
        data,
        f"Saved {kind} {f'{label} ' if label else ''}{record.id} ({bank.scope}): {data['path']}{replaced}",
    )


def _inherited_code(ws: Workspace, old: Sequence[Entry]) -> dict[str, list[str]]:
    from memory_bank.codebase.citing import cite_again

    again = []
    for citation in (citation for entry in old for citation in citations_of(entry)):
        try:
            again.append(cite_again(ws.project, citation))
        except Refusal:
            ws.tell(f"{citation.name} is gone, so the new record does not cite it.")
    return citation_fields(list(dict.fromkeys(again)))

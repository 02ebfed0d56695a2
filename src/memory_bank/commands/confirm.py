"""`confirm`: say that a record still holds for the code as it is now."""

from collections.abc import Sequence

from memory_bank.bank.citations import Citation, citation_fields, citations_of
from memory_bank.bank.model import Entry
from memory_bank.bank.workspace import Workspace
from memory_bank.base import dates
from memory_bank.base.errors import Refusal
from memory_bank.codebase.citing import cite_again
from memory_bank.commands.result import Result, Saved
from memory_bank.records.changing import changed, cited, editable
from memory_bank.records.writing import writing
from memory_bank.search.reading import recovering


@recovering
def run(ws: Workspace, name: str, code: Sequence[str] = ()) -> Result[Saved]:
    with writing(ws) as writer:
        entry = editable(writer, name)
        citations = cited(ws, code, entry.scope) if code else _cited_again(ws, entry)
        fields = citation_fields(citations)
        writer.save(changed(entry, {**fields, "confirmed": dates.today()}))
    data = Saved(id=entry.id, path=ws.shown(entry.path), scope=entry.scope)
    return Result(data, f"Confirmed {entry.id} ({entry.scope}): {data['path']}")


def _cited_again(ws: Workspace, entry: Entry) -> list[Citation]:
    try:
        return [cite_again(ws.project, citation) for citation in citations_of(entry)]
    except Refusal as refusal:
        raise Refusal(f"{refusal} Give the new place with --code, or supersede the record.") from None

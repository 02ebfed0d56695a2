"""`confirm`: say that records still hold for the code as it is now."""

from collections.abc import Sequence

from memory_bank.bank.citations import Citation, citations_of
from memory_bank.bank.model import Entry
from memory_bank.bank.workspace import Workspace
from memory_bank.commands.result import Result, Saved
from memory_bank.records.changing import about_paths, cited, editable
from memory_bank.records.confirming import NewPlaces, confirm_all
from memory_bank.records.writing import writing
from memory_bank.search.reading import recovering


class Confirmed(Saved):
    """The first record, and then all of them."""

    confirmed: list[Saved]


@recovering
def run(
    ws: Workspace, name: str, code: Sequence[str] = (), others: Sequence[str] = (), about: Sequence[str] = ()
) -> Result[Confirmed]:
    """All of the records, or none."""
    with writing(ws) as writer:
        entries = list(dict.fromkeys(editable(writer, typed) for typed in (name, *others)))
        scope = "global" if any(entry.scope == "global" for entry in entries) else entries[0].scope
        # Records that are confirmed together may differ in the rest of what they cite, so that stays.
        new = NewPlaces(
            cited(ws, code, scope), about_paths(ws, about, scope), keeps_the_rest=len(entries) > 1
        )
        now_cited = confirm_all(writer, entries, new)
    lines = [_line(ws, entry, citations) for entry, citations in now_cited.items()]
    saved = [Saved(id=entry.id, path=ws.shown(entry.path), scope=entry.scope) for entry in entries]
    return Result(Confirmed(**saved[0], confirmed=saved), "\n".join(lines))


def _line(ws: Workspace, entry: Entry, citations: Sequence[Citation]) -> str:
    before = {citation.name for citation in citations_of(entry)}
    new = [citation.name for citation in citations if citation.name not in before]
    line = f"Confirmed {entry.id} ({entry.scope}): {ws.shown(entry.path)}"
    return f"{line}\n  It now cites {', '.join(new)}." if new else line

"""`confirm`: say that records still hold for the code as it is now."""

from collections.abc import Container, Sequence

from memory_bank.bank.citations import Citation, about_of, citation_fields, citations_of
from memory_bank.bank.compose import NewFields
from memory_bank.bank.model import Entry
from memory_bank.bank.workspace import Workspace
from memory_bank.base import dates, git
from memory_bank.base.errors import Refusal
from memory_bank.base.files import Changes
from memory_bank.codebase.citing import cite_all_again, why_not_citable
from memory_bank.commands.result import Result, Saved
from memory_bank.records.changing import about_paths, changed, cited, editable
from memory_bank.records.staleness import Standing, checker_for, standings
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
        new_code = cited(ws, code, scope)
        new_about = about_paths(ws, about, scope)
        checker = checker_for(ws, writer.db)
        found = standings(checker, entries)
        if not all(standing.is_checked for standing in found):
            git.require_working(ws.project)
        again = cite_all_again(checker, [citation for entry in entries for citation in citations_of(entry)])
        # Records that are confirmed together may differ in the rest of what they cite, so that stays.
        keeps_the_rest = len(entries) > 1
        changes: Changes = {}
        lines = []
        for standing in found:
            entry = standing.entry
            if not new_code:
                _require_code(ws, entry, again)
            if not new_about:
                _require_subjects(standing)
            kept_code = [again[old] for old in citations_of(entry) if old in again]
            citations = new_code if new_code and not keeps_the_rest else [*kept_code, *new_code]
            fields: NewFields = {**citation_fields(list(dict.fromkeys(citations)))}
            if new_about:
                kept_about = _subjects_left(standing) if keeps_the_rest else []
                fields = {**fields, "about": list(dict.fromkeys([*kept_about, *new_about]))}
            changes |= changed(entry, {**fields, "confirmed": dates.today()})
            lines.append(_line(ws, entry, citations))
        writer.save(changes)
    saved = [Saved(id=entry.id, path=ws.shown(entry.path), scope=entry.scope) for entry in entries]
    return Result(Confirmed(**saved[0], confirmed=saved), "\n".join(lines))


def _require_code(ws: Workspace, entry: Entry, still_there: Container[Citation]) -> None:
    for citation in citations_of(entry):
        if citation not in still_there:
            raise _refusal(entry, why_not_citable(ws.project, citation.path, citation.symbol), "--code")


def _require_subjects(standing: Standing) -> None:
    for change in standing.changes:
        if change.subject:
            raise _refusal(standing.entry, f"{change.problem}.", "--about")


def _refusal(entry: Entry, why: str, flag: str) -> Refusal:
    return Refusal(
        f"Nothing was confirmed. {entry.id}: {why} Give the new place with {flag}, or supersede the record."
    )


def _subjects_left(standing: Standing) -> list[str]:
    gone = {change.subject for change in standing.changes}
    return [subject for subject in about_of(standing.entry) if subject not in gone]


def _line(ws: Workspace, entry: Entry, citations: Sequence[Citation]) -> str:
    before = {citation.name for citation in citations_of(entry)}
    new = [citation.name for citation in citations if citation.name not in before]
    line = f"Confirmed {entry.id} ({entry.scope}): {ws.shown(entry.path)}"
    return f"{line}\n  It now cites {', '.join(new)}." if new else line

"""Saying that records still hold for the code as it is now."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from memory_bank.bank.citations import Citation, about_of, citation_fields, citations_of
from memory_bank.bank.compose import NewFields
from memory_bank.bank.model import Entry
from memory_bank.base import dates, files, frontmatter, git
from memory_bank.base.errors import Refusal
from memory_bank.base.files import Changes
from memory_bank.base.names import derived_id
from memory_bank.codebase.citing import cite_all_again, why_not_citable
from memory_bank.records.changing import changed
from memory_bank.records.staleness import Standing, checker_for, standings
from memory_bank.records.writer import Writer


class NewPlaces(NamedTuple):
    code: list[Citation]
    about: list[str]
    keeps_the_rest: bool  # or else they take the place of all that a record had


class PlaceGone(Refusal):
    def __init__(self, entry: Entry, why: str, flag: str) -> None:
        super().__init__(
            f"Nothing was confirmed. {entry.id}: {why} "
            f"Give the new place with {flag}, or supersede the record."
        )
        self.why = why


class NotAsSeen(Refusal):
    """A record or its code has changed since the person looked at it."""


def version_of(entry: Entry, again: Mapping[Citation, Citation]) -> str:
    """Of a record's words and its code as it is now, which `again` has. Confirming leaves it the same."""
    code = [again.get(old, old._replace(checksum="")) for old in citations_of(entry)]
    sums = sorted({f"{citation.checksum} {citation.name}" for citation in code})
    words = frontmatter.parse(files.read_text(entry.path)).body
    return derived_id(entry.title, words, *sums, *about_of(entry))


def confirm_all(
    writer: Writer, entries: Sequence[Entry], new: NewPlaces, seen: Mapping[Entry, str] | None = None
) -> dict[Entry, list[Citation]]:
    """All or none; gives what each now cites. `seen` has the versions that a person was shown."""
    project = writer.ws.project
    checker = checker_for(writer.ws, writer.db)
    found = standings(checker, entries)
    if not all(standing.is_checked for standing in found):
        git.require_working(project)
    again = cite_all_again(checker, [citation for entry in entries for citation in citations_of(entry)])
    if seen and any(version_of(entry, again) != version for entry, version in seen.items()):
        raise NotAsSeen("Nothing was confirmed: the code or the record has changed since it was shown.")
    changes: Changes = {}
    cited = {}
    for standing in found:
        entry = standing.entry
        if not new.code:
            _require_code(project, entry, again)
        if not new.about:
            _require_subjects(standing)
        kept_code = [again[old] for old in citations_of(entry) if old in again]
        cited[entry] = new.code if new.code and not new.keeps_the_rest else [*kept_code, *new.code]
        fields: NewFields = {**citation_fields(list(dict.fromkeys(cited[entry])))}
        if new.about:
            kept_about = _subjects_left(standing) if new.keeps_the_rest else []
            fields = {**fields, "about": list(dict.fromkeys([*kept_about, *new.about]))}
        changes |= changed(entry, {**fields, "confirmed": dates.today()})
    writer.save(changes)
    return cited


def _require_code(project: str, entry: Entry, again: Mapping[Citation, Citation]) -> None:
    for citation in citations_of(entry):
        if citation not in again:
            raise PlaceGone(entry, why_not_citable(project, citation.path, citation.symbol), "--code")


def _require_subjects(standing: Standing) -> None:
    for change in standing.changes:
        if change.subject:
            raise PlaceGone(standing.entry, f"{change.problem}.", "--about")


def _subjects_left(standing: Standing) -> list[str]:
    gone = {change.subject for change in standing.changes}
    return [subject for subject in about_of(standing.entry) if subject not in gone]

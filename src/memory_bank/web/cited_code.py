"""The code that a record cites, as the page shows it: as it is now, and beside what it was."""

import os
from collections.abc import Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from memory_bank.bank.citations import Citation, about_of, citations_of
from memory_bank.bank.workspace import Workspace
from memory_bank.base import git
from memory_bank.base.documents import project_text
from memory_bank.base.encoding import decode
from memory_bank.base.markdown import plain_newlines
from memory_bank.base.redact import clean
from memory_bank.codebase import past, symbols
from memory_bank.codebase.checking import Freshness, check_all
from memory_bank.codebase.citing import cite_all_again
from memory_bank.codebase.freshness import NO_ANSWER, Checker
from memory_bank.codebase.map.kinds import language_name
from memory_bank.codebase.tokens import language_of
from memory_bank.records.confirming import version_of
from memory_bank.records.staleness import Change, Standing

MOST_FRESH_LINES = 40
MOST_STALE_LINES = 400
CONTEXT_LINES = 5

State = Literal["unchanged", "unchecked", "changed", "renamed", "gone"]


class Line(NamedTuple):
    number: int
    text: str
    kind: Literal["same", "removed", "added", "gap"] = "same"


class Excerpt(NamedTuple):
    name: str
    state: State
    new_name: str
    hint: str  # a command that shows the change
    may_be_shown: bool
    is_diff: bool  # or else the old code is not known, or not needed
    lines: list[Line]
    lines_left: int


class CitedCode(NamedTuple):
    excerpts: list[Excerpt]
    subjects: list[str]
    gone_subjects: list[Change]
    version: str  # what a confirmation has to find still there


def cited_code(ws: Workspace, checker: Checker, standing: Standing) -> CitedCode:
    entry = standing.entry
    if entry.sibling_branch:  # it speaks of that branch's code
        return CitedCode([], [], [], "")
    # Before the code is read, so that a change in between refuses the confirmation.
    [version] = versions(checker, [standing])
    hints = {change.citation: change.hint for change in standing.changes}
    excerpts = [
        _excerpt(ws, checker, citation, place, hints.get(citation, ""))
        for citation, place in check_all(checker, citations_of(entry)).items()
    ]
    gone = [change for change in standing.changes if change.subject]
    subjects = [subject for subject in about_of(entry) if all(subject != change.subject for change in gone)]
    return CitedCode(excerpts, subjects, gone, version)


def versions(checker: Checker, standings: list[Standing]) -> list[str]:
    again = {}
    with suppress(*NO_ANSWER):
        again = cite_all_again(
            checker, [old for standing in standings for old in citations_of(standing.entry)]
        )
    return [version_of(standing.entry, again) for standing in standings]


def _excerpt(ws: Workspace, checker: Checker, citation: Citation, place: Freshness, hint: str) -> Excerpt:
    may_be_shown = _may_be_shown(ws, place.path)
    lines = []
    before = None
    if may_be_shown:
        lines = _cited_lines(project_text(ws.project, place.path), place.path, place.symbol)
        if place.problem:
            with suppress(*NO_ANSWER):
                before = past.file_as_cited(checker, citation)
    if before is not None:
        lines = list(_diff(_cited_lines(decode(before).text, citation.path, citation.symbol), lines))
    most = MOST_STALE_LINES if place.problem else MOST_FRESH_LINES
    return Excerpt(
        name=citation._replace(path=place.path).name,
        state=_state(citation, place),
        new_name=place.symbol,
        hint=hint,
        may_be_shown=may_be_shown,
        is_diff=before is not None,
        lines=lines[:most],
        lines_left=len(lines[most:]),
    )


def _state(citation: Citation, place: Freshness) -> State:
    if place.is_gone:
        return "gone"
    if place.symbol != citation.symbol:
        return "renamed"
    if place.problem:
        return "changed"
    return "unchanged" if place.is_checked else "unchecked"


def _cited_lines(source: str, path: str, symbol: str) -> list[Line]:
    """The whole file is redacted first: a secret may start above the definition."""
    if not source:
        return []
    text = plain_newlines(source)
    lines = [Line(number, line) for number, line in enumerate(clean(text).rstrip("\n").split("\n"), 1)]
    if not symbol:
        return lines
    definitions = symbols.locate(text, language_of(path), symbol)
    return [line for found in definitions for line in lines[found.first_line - 1 : found.last_line]]


def _diff(old: list[Line], new: list[Line]) -> Iterator[Line]:
    matcher = SequenceMatcher(None, [line.text for line in old], [line.text for line in new])
    for number, hunk in enumerate(matcher.get_grouped_opcodes(CONTEXT_LINES)):
        if number:
            yield Line(0, "", "gap")
        for operation, old_start, old_end, new_start, new_end in hunk:
            if operation == "equal":
                yield from new[new_start:new_end]
            else:
                yield from (line._replace(kind="removed") for line in old[old_start:old_end])
                yield from (line._replace(kind="added") for line in new[new_start:new_end])


def _may_be_shown(ws: Workspace, path: str) -> bool:
    """Anyone's note can cite any file, so only source code that git does not ignore is shown."""
    real = ws.shown(os.path.realpath(os.path.join(ws.project, path)))
    if not language_name(real):
        return False
    try:
        return not git.lookup(ws.project, "check-ignore", "--", f"./{real}")
    except git.GitFailed:
        return False

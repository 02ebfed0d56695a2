"""Checking records against the code, with the index remembering what has been worked out."""

import re
import time
from collections.abc import Collection, Sequence
from contextlib import suppress

from memory_bank.bank.citations import Citation, about_of, citations_of, covers
from memory_bank.bank.model import Entry
from memory_bank.bank.workspace import Workspace
from memory_bank.base.light_typing import NamedTuple
from memory_bank.codebase.checking import by_file, check_all, is_there
from memory_bank.codebase.freshness import NO_ANSWER, Checker
from memory_bank.search import catalog
from memory_bank.search.filters import Filters
from memory_bank.search.memos import IndexMemos
from memory_bank.search.store import Index

HOOK_SECONDS = 0.4
IN_FORCE = Filters(without_statuses=("deprecated", "rejected"))


class Change(NamedTuple):
    """One reason why a record is stale."""

    problem: str
    is_gone: bool  # so that `confirm` has to be told the new place
    citation: Citation | None = None
    subject: str = ""  # the item of `about`, where it is not a citation
    hint: str = ""  # a command that shows the change
    offer: str = ""  # where a subject that is gone may be now

    @property
    def text(self) -> str:
        return f"{self.problem} ({self.hint})" if self.hint else self.problem


class Standing(NamedTuple):
    """How a record stands to the code."""

    entry: Entry
    changes: list[Change]
    moves: dict[Citation, str]  # to where; moved code is still fresh
    is_checked: bool  # all of it. What a hook has no time for, it finishes on a later call

    @property
    def reason(self) -> str:
        return "; ".join(change.text for change in self.changes)


def checker_for(ws: Workspace, db: Index, seconds: float = float("inf")) -> Checker:
    return Checker(ws.project, IndexMemos(db), time.monotonic() + seconds)


def standings(checker: Checker, entries: Sequence[Entry]) -> list[Standing]:
    """Give all the entries at once: they share the parsing, and the runs of git."""
    here = [entry for entry in entries if not entry.sibling_branch]
    found = check_all(checker, (citation for entry in here for citation in citations_of(entry)))
    results = []
    for entry in entries:
        if entry.sibling_branch:  # it speaks of that branch's code
            results.append(Standing(entry, [], {}, is_checked=not citations_of(entry)))
            continue
        changes = []
        moves = {}
        is_checked = True
        for citation in citations_of(entry):
            freshness = found[citation]
            is_checked = is_checked and freshness.is_checked
            if freshness.problem:
                changes.append(Change(freshness.problem, freshness.is_gone, citation))
            elif freshness.path != citation.path:
                moves[citation] = freshness.path
        try:
            changes += _gone_subjects(checker, entry)
        except NO_ANSWER:
            is_checked = False
        results.append(Standing(entry, changes, moves, is_checked))
    with suppress(*NO_ANSWER):
        return _with_hints(checker, results)
    return results


def _gone_subjects(checker: Checker, entry: Entry) -> list[Change]:
    changes = []
    for subject in about_of(entry):
        if not is_there(checker, subject):
            offer = _namesake(checker, subject)
            problem = f"{subject} is gone, perhaps to {offer}" if offer else f"{subject} is gone"
            changes.append(Change(problem, is_gone=True, subject=subject, offer=offer))
    return changes


def _namesake(checker: Checker, subject: str) -> str:
    """An offer of the one other file or folder with that name. Nothing is stored that could prove it."""
    name = subject.rpartition("/")[2]
    places = set()
    with suppress(*NO_ANSWER):
        for path in checker.files(checker.project):
            if name in path and name in (parts := path.split("/")):
                places.add("/".join(parts[: parts.index(name) + 1]))
    places.discard(subject)
    return places.pop() if len(places) == 1 else ""


def _with_hints(checker: Checker, results: list[Standing]) -> list[Standing]:
    """After a squash or a rebase the recorded commit is gone. The last from before the record stands in."""
    origins = {
        (change.citation.commit, int(standing.entry.time))
        for standing in results
        for change in standing.changes
        if change.citation and change.citation.commit
    }
    if not origins or checker.checkout is None:
        return results
    from memory_bank.codebase import past

    surviving = past.surviving(checker, {commit for commit, _ in origins})
    stand_ins = past.commits_before(checker, {when for commit, when in origins if commit not in surviving})

    def hinted(change: Change, entry: Entry) -> Change:
        if not change.citation or not change.citation.commit:
            return change
        commit = change.citation.commit
        base = commit if commit in surviving else stand_ins[int(entry.time)]
        command = f"git diff {base}" if base else "git log -p"
        return change._replace(hint=f"{command} -- {_quoted(change.citation.path)}")

    return [
        standing._replace(changes=[hinted(change, standing.entry) for change in standing.changes])
        for standing in results
    ]


def _quoted(path: str) -> str:
    if re.fullmatch(r"[\w./-]+", path):
        return path
    import shlex

    return shlex.quote(path)


def all_standings(checker: Checker, db: Index) -> list[Standing]:
    return standings(checker, catalog.citing_code(db, IN_FORCE))


def made_stale(checker: Checker, db: Index, base: str, paths: Collection[str]) -> list[Standing]:
    """The records that went stale by what was done to these files since `base`, with only those changes."""
    from memory_bank.codebase import past, tree

    touched = {*paths, *(folder for path in paths for folder in tree.folders_above(path))}

    def is_touched(subject: str) -> bool:
        return any(covers(subject, path) for path in paths)

    entries = [
        entry
        for entry in catalog.citing_code(db, IN_FORCE)
        if any(citation.path in touched for citation in citations_of(entry))
        or any(map(is_touched, about_of(entry)))
    ]
    found = standings(checker, entries)
    stale = [change.citation for standing in found for change in standing.changes if change.citation]
    changed = past.changed_among(checker, by_file(stale), base, set(paths))
    results = []
    for standing in found:
        own = [
            change for change in standing.changes if change.citation in changed or is_touched(change.subject)
        ]
        if own:
            results.append(standing._replace(changes=own))
    return results

"""What explains a spot in the code: the records that cite it, its reverts, and the commits with a reason."""

import os
import re
from typing import NamedTuple

from memory_bank.bank.citations import citations_of
from memory_bank.bank.model import Entry
from memory_bank.bank.workspace import Workspace
from memory_bank.base.markdown import size
from memory_bank.codebase.freshness import Checker
from memory_bank.codebase.lineage import Spot, sweeping
from memory_bank.codebase.spots import definitions_at
from memory_bank.context.by_file import citing
from memory_bank.history import reasons
from memory_bank.history.fix_commits import TRIVIAL
from memory_bank.search.related.commits import Commit, is_worthless, read_commits
from memory_bank.search.store import Index

LEAST_BODY_BYTES = 60  # a shorter one says again what the subject says
MOST_REVERTS_FIRST = 3
MOST_WEIGHED = 60  # far more than are shown


class Reason(NamedTuple):
    commit: Commit
    why: str  # its body, from where the reason starts
    is_revert: bool
    reverted_in: str  # the short hash of the later commit that took it back


def records_about(ws: Workspace, db: Index, spot: Spot, checker: Checker) -> list[Entry]:
    """For a part of a file: those that cite that part first, and none that cite only other parts."""
    verdicts = citing(ws, db, [os.path.join(ws.project, spot.path)], checker)
    found = list(dict.fromkeys(verdict.entry for verdict in verdicts))
    if not spot.line and not spot.symbol:
        return found
    wanted = [(spot.line, spot.line)] if spot.line else _lines_of(ws, spot)
    exact = []
    general = []
    for entry in found:
        cited = [citation.symbol for citation in citations_of(entry) if citation.path == spot.path]
        spans = [span for name in cited if name for span in _lines_of(ws, Spot(spot.path, symbol=name))]
        if any(first <= end and start <= last for first, last in spans for start, end in wanted):
            exact.append(entry)
        elif not spans or "" in cited:
            general.append(entry)
    return exact + general


def _lines_of(ws: Workspace, spot: Spot) -> list[tuple[int, int]]:
    return [(definition.first_line, definition.last_line) for definition in definitions_at(ws, spot)]


def reasons_for(ws: Workspace, spot: Spot, hashes: list[str]) -> list[Reason]:
    """The most telling first: the latest reverts, then stated reasons, then any other explanation."""
    commits = read_commits(ws.project, hashes)
    reverted = {named: commit.short_hash for commit in commits for named in reasons.reverted_by(commit.body)}
    found = [_reason(commit, reverted) for commit in commits if not is_worthless(commit)]
    reverts = [reason for reason in found if reason.is_revert]
    changes = [reason for reason in found if not reason.is_revert]
    serious = [reason for reason in changes if not re.search(TRIVIAL, reason.commit.subject)]
    stated = [reason for reason in serious if reasons.explains(f"{reason.commit.subject} {reason.why}")]
    described = [reason for reason in serious if size(reason.why) >= LEAST_BODY_BYTES]
    # So few commits touch a line or a definition that their subjects alone say something.
    named = serious if spot.line or spot.symbol else []
    ranked = list(dict.fromkeys([*reverts[:MOST_REVERTS_FIRST], *stated, *described, *reverts, *named]))
    too_wide = sweeping(ws.project, [reason.commit.hash for reason in ranked[:MOST_WEIGHED]])
    return [reason for reason in ranked if reason.is_revert or reason.commit.hash not in too_wide]


def _reason(commit: Commit, reverted: dict[str, str]) -> Reason:
    return Reason(
        commit,
        why=reasons.from_its_reason(commit.body),
        is_revert=reasons.is_revert(commit.subject, commit.body),
        reverted_in=next((later for named, later in reverted.items() if commit.hash.startswith(named)), ""),
    )

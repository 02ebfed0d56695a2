"""`doctor`, for what the bank says about the code: records that cite it, guards, and the map."""

import os
from collections.abc import Iterator
from contextlib import suppress

from memory_bank.bank.findings import Finding
from memory_bank.bank.workspace import Workspace
from memory_bank.base import git
from memory_bank.base.errors import Refusal
from memory_bank.base.files import read_text
from memory_bank.base.markdown import counted
from memory_bank.records.stale_groups import confirm_command
from memory_bank.records.staleness import all_standings, checker_for, made_stale
from memory_bank.search import audit
from memory_bank.search.store import Index
from memory_bank.work.breaches import Span, check_guards, cure, removal_text, waiver_text

# The map is well behind after this many commits, or once this share of its files has changed.
MAP_COMMITS = 50
MAP_SHARE = 0.3
MAP_LEAST_FILES = 10


def branch_findings(ws: Workspace, db: Index, since: str) -> Iterator[Finding]:
    """What this branch did since it left the other."""
    commit = git.commit_of(ws.project, since)
    if not commit:
        raise Refusal(f"--since {since} is not a commit here. In CI, fetch that branch first.")
    fork = git.lookup(ws.project, "merge-base", commit, "HEAD").strip()
    changed = git.changed_since(ws.project, fork or commit)
    yield from stale_records(ws, db, Span(fork or commit, changed))
    yield from _guard_findings(ws, Span(fork, changed))


def deleted_bank_findings(ws: Workspace, since: str) -> Iterator[Finding]:
    """Deleting the whole bank is one more way to remove a guard."""
    with suppress(git.GitFailed):  # no bank is known to have been here
        if fork := git.lookup(ws.project, "merge-base", "--end-of-options", since, "HEAD").strip():
            yield from _guard_findings(ws, Span(fork, git.changed_since(ws.project, fork)))


def _guard_findings(ws: Workspace, span: Span) -> Iterator[Finding]:
    outcome = check_guards(ws, span)
    if outcome.unchecked:
        yield Finding("guards-unchecked", "error", "", outcome.unchecked)
    for breach in outcome.breaches:
        message = f"It {breach.what} Next: {cure([breach])}."
        yield Finding("guard-broken", "error", os.path.join(ws.project, breach.file), message)
    # Not warnings: under --strict, nothing could then take a guard back or waive it.
    for guard in outcome.removed:
        yield Finding("guard-removed", "info", guard.path, removal_text(guard))
    for waiver in outcome.waived:
        path = os.path.join(ws.project, waiver.file)
        yield Finding("guard-waived", "info", path, f"Its change {waiver_text(waiver)}")


def stale_records(ws: Workspace, db: Index, span: Span | None) -> Iterator[Finding]:
    checker = checker_for(ws, db)
    found = all_standings(checker, db)
    stale = found
    if span:
        stale = made_stale(checker, db, span.base, span.changed)
    for standing in stale:
        entry = standing.entry
        for change in standing.changes:
            cure = (
                f"If it still holds, `{confirm_command([standing])}`; "
                f"if not, `memory-bank note TITLE --supersedes {entry.id}`."
            )
            yield Finding("stale", "warning", entry.path, f"“{entry.title}” is stale: {change.text}. {cure}")
    for standing in found:
        entry = standing.entry
        for citation, place in standing.moves.items():
            message = f"{citation.name} has moved to {place}. `memory-bank confirm {entry.id}` records that."
            yield Finding("code-moved", "info", entry.path, message)
        if not standing.is_checked:
            message = f"“{entry.title}” is unchecked: a later release made its fingerprint. Upgrade."
            yield Finding("unchecked", "info", entry.path, message)


def outdated_map(ws: Workspace, db: Index) -> Iterator[Finding]:
    """By the page that is furthest behind. A map of one folder is not expected to follow the whole."""
    if not ws.project_bank:
        return
    folder = ws.project_bank.path("codebase")
    paths = [path for path in audit.map_paths(db) if os.path.dirname(path) == folder]
    if not paths:
        return
    from memory_bank.codebase.map.measured_section import stamp_of

    path_by_stamp = {}
    for path in paths:
        if stamp := stamp_of(read_text(path)):
            path_by_stamp[stamp] = path
    for stamp, path in path_by_stamp.items():
        base = git.commit_of(ws.project, stamp.commit)
        if not base:
            continue
        commits, changed_files = _code_changes_since(ws, base)
        if commits >= MAP_COMMITS or changed_files >= max(MAP_LEAST_FILES, stamp.files * MAP_SHARE):
            message = (
                f"{counted(commits, 'commit')} changed {counted(changed_files, 'code file')} since "
                "it was measured. Run `memory-bank map`."
            )
            yield Finding("map-outdated", "warning", path, message)
            return


def _code_changes_since(ws: Workspace, base: str) -> tuple[int, int]:
    """How many commits, and how many code files."""
    from memory_bank.codebase.map.churn import ONLY_CODE
    from memory_bank.codebase.map.kinds import language_name

    commits = git.output(ws.project, "rev-list", "--count", "--no-merges", f"{base}..HEAD", *ONLY_CODE)
    changed = git.paths(ws.project, "diff", "--name-only", "--relative", base, "HEAD", *ONLY_CODE)
    return int(commits or 0), sum(1 for path in changed if language_name(path))

"""`doctor`, for merges: the conflicts that need no judgement, and the files that tell git about a bank."""

import os
from collections.abc import Iterator
from contextlib import suppress

from memory_bank.bank.findings import Finding
from memory_bank.bank.layout import PROSE, files_named
from memory_bank.bank.scaffold import TOOL_FILES, missing_tool_files
from memory_bank.bank.workspace import Bank
from memory_bank.base import files, git
from memory_bank.base.conflicts import Conflict, Piece, both_sides, each_side, read_conflicts
from memory_bank.base.encoding import decode
from memory_bank.base.errors import Refusal
from memory_bank.base.markdown import conflict_line
from memory_bank.health.findings import FIX
from memory_bank.work.status_file import with_both_statuses


def tool_file_faults(bank: Bank) -> Iterator[Finding]:
    for name in missing_tool_files(bank):
        yield Finding("tool-file", "info", bank.path(name), f"It is missing. It {TOOL_FILES[name]}. {FIX}")


def resolutions(bank: Bank) -> dict[str, bytes]:
    """By path, each conflicted file of rules or status that can be resolved with both sides kept."""
    resolved = {}
    rule_files = files_named(bank, PROSE["rules"])
    for path in rule_files + files_named(bank, PROSE["status"]):
        with suppress(OSError, Refusal):  # the conflict is then reported as one for a person
            file = files.read_for_edit(path)
            pieces = read_conflicts(file.text) if conflict_line(file.text) else None
            if pieces is None:
                continue
            if path in rule_files:
                text = both_sides(pieces) if _both_only_added(path, pieces) else None
            else:
                text = with_both_statuses(*each_side(pieces))
            if text is not None:
                resolved[path] = file.encode(text)
    return resolved


def _both_only_added(path: str, pieces: list[Piece]) -> bool:
    """Otherwise, keeping both sides would bring back a rule that somebody reworded or removed."""
    conflicts = [piece for piece in pieces if isinstance(piece, Conflict)]
    if all(conflict.base is not None for conflict in conflicts):
        return all(
            _said(conflict.base or []) <= _said(conflict.ours) & _said(conflict.theirs)
            for conflict in conflicts
        )
    folder, name = os.path.split(path)
    if not git.paths(folder, "ls-files", "--unmerged", "--", name):
        return _never_lost_a_line(folder, name)
    base, ours, theirs = (_staged_lines(folder, name, stage) for stage in (1, 2, 3))
    disputed = _said([line for conflict in conflicts for line in conflict.ours + conflict.theirs])
    changed_by_both = base - ours - theirs
    changed_by_either = base - (ours & theirs)
    return not changed_by_both and not changed_by_either & disputed


def _said(lines: list[str]) -> set[str]:
    return {line.strip() for line in lines if line.strip()}


def _staged_lines(folder: str, name: str, stage: int) -> set[str]:
    """A file that both branches created has no first stage."""
    if not git.lookup(folder, "rev-parse", "-q", "--verify", f":{stage}:./{name}"):
        return set()
    return _said(decode(git.ask(folder, "cat-file", "blob", f":{stage}:./{name}")).text.split("\n"))


def _never_lost_a_line(folder: str, name: str) -> bool:
    """Once the markers are staged or committed, only the file's history says what the sides did."""
    log = ["log", "--all", "--full-history", "--no-textconv", "--format=", "--numstat", "--", name]
    removed = [row.split("\t")[1] for row in git.lookup(folder, *log).splitlines() if row]
    return set(removed) == {"0"}

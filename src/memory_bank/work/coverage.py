"""Which lines the tests never ran, those of the plan's own files first."""

from collections.abc import Set
from typing import TypedDict

from memory_bank.bank.model import Entry
from memory_bank.bank.workspace import Workspace
from memory_bank.base import git
from memory_bank.base.redact import clean
from memory_bank.codebase import reports

Coverage = dict[str, dict[int, bool]]  # by file, whether each measured line ran


class Gap(TypedDict):
    path: str
    percent: int
    lines: str
    changed: bool


def total_percent(coverage: Coverage) -> int:
    return reports.percent([ran for lines in coverage.values() for ran in lines.values()])


def changed_files(ws: Workspace, plan: Entry | None) -> set[str]:
    """Since the plan began; without one, since the last commit."""
    began = plan.details.commit if plan else ""
    base = git.commit_of(ws.project, began or "HEAD")
    return set(git.changed_since(ws.project, base))


def gaps_in(coverage: Coverage, changed: Set[str]) -> list[Gap]:
    def changed_then_most_missed(path: str) -> tuple[bool, int]:
        missed = sum(not ran for ran in coverage[path].values())
        return path not in changed, -missed

    gaps = []
    for path in sorted(coverage, key=changed_then_most_missed):
        lines = coverage[path]
        if missing := reports.gaps(lines):
            percent = reports.percent(list(lines.values()))
            gaps.append(Gap(path=clean(path), percent=percent, lines=missing, changed=path in changed))
    return gaps

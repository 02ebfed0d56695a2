"""Checking a diff against the path guards, which catches what no hook saw."""

import os
import shlex
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypedDict

from memory_bank.bank.scopes import Scope
from memory_bank.bank.waivers import Waiver, bank_for_waivers, content_of, waivers_in
from memory_bank.bank.workspace import Workspace
from memory_bank.base import git
from memory_bank.base.markdown import one_line, shorten
from memory_bank.base.redact import clean
from memory_bank.work.guarded_diff import Diff, is_shallow, past_the_trunk
from memory_bank.work.path_guards import (
    PathGuard,
    first_commits,
    guards_at,
    guards_in_force,
    note_ages,
    team_bank,
    team_rule_files,
)

Change = Literal["added", "changed", "deleted"]

UNCHECKED = "The guards were not checked."
NO_BASE = (
    "This clone lacks the commit at which the work began. "
    "Run `git fetch --unshallow`; in GitHub Actions, check out with `fetch-depth: 0`."
)
OWNERS = {"team": "the team's rule", "private": "the user's private rule", "global": "the user's global rule"}


class Span(NamedTuple):
    """The work to check."""

    base: str  # empty if there is no such commit here
    changed: Sequence[str]  # since the base, the bank's files too
    # When a session or a plan began: only its own changes count. None for a branch, where all do.
    began: float | None = None


class BreachRow(TypedDict):
    path: str
    change: Change
    rule: str
    rule_id: str  # empty if the work removed the guard
    scope: Scope
    guard: str


class Breach(NamedTuple):
    file: str
    change: Change
    guard: PathGuard

    @property
    def what(self) -> str:
        """To follow the file's name."""
        guard = self.guard
        owner = OWNERS.get(guard.bank.scope, f"{guard.bank.scope_name}'s rule")
        return f'was {self.change} against {owner} "{shorten(guard.rule, 120)}" ({guard.text}).'

    def row(self) -> BreachRow:
        return BreachRow(
            path=clean(self.file),
            change=self.change,
            rule=self.guard.rule,
            rule_id=self.guard.rule_id,
            scope=self.guard.bank.scope,
            guard=self.guard.text,
        )


class Outcome(NamedTuple):
    breaches: Sequence[Breach] = ()
    waived: Sequence[Waiver] = ()
    removed: Sequence[PathGuard] = ()  # by this work
    unchecked: str = ""  # why, if there are guards and the work could not be held against them


def check_guards(ws: Workspace, span: Span) -> Outcome:
    """Asks git nothing unless there is a path guard, or the work changed the rules."""
    in_force = guards_in_force(ws)
    files = team_rule_files(ws, span.changed)
    if not in_force and set(files).isdisjoint(span.changed):
        return Outcome()
    if git.find_checkout(ws.project) is None:
        ws.tell(f"{UNCHECKED} This project is not in git.")
        return Outcome()
    if not span.base and (span.began is None or is_shallow(ws.project)):
        return not_checked(ws, NO_BASE)
    try:
        return _check(ws, span, in_force, files)
    except (git.GitFailed, OSError) as failure:
        return Outcome(unchecked=f"{UNCHECKED} {failure}")


def not_checked(ws: Workspace, why: str) -> Outcome:
    return Outcome(unchecked=f"{UNCHECKED} {why}") if guards_in_force(ws) else Outcome()


def _check(ws: Workspace, span: Span, in_force: list[PathGuard], files: list[str]) -> Outcome:
    at_base = guards_at(ws, span.base, files)
    if not in_force and not at_base:
        return Outcome()
    base = span.base if span.began is None else past_the_trunk(ws.project, span.base)
    if base != span.base:
        at_base = guards_at(ws, base, files)
    keys_in_force = {guard.key for guard in in_force}
    removed = [guard for guard in at_base if guard.key not in keys_in_force]
    diff = Diff(ws.project, base)
    ages = note_ages(ws, in_force)
    old_keys = {guard.key for guard in at_base}
    first = first_commits(ws, base, files) if keys_in_force - old_keys else {}
    suspects = _suspects(ws, diff, base, in_force + removed)
    if span.began is not None:
        # A rule that is made during a session also protects what the session had committed by then.
        arrivals = {age: diff.last_commit_before(age) for age in set(ages.values())}
        for guard in in_force:
            if guard.key not in old_keys and (arrival := first.get(guard.key) or arrivals[ages[guard.key]]):
                suspects += _suspects(ws, diff, arrival, [guard])
        suspects = [
            suspect
            for suspect in suspects
            if diff.is_own(suspect.file) and diff.changed_at(suspect.file) >= span.began
        ]

    def came_after_the_rule(suspect: Breach) -> bool:
        key = suspect.guard.key
        if key in old_keys:
            return True
        if key in first and suspect.file not in diff.uncommitted:
            if suspect.file in diff.since(first[key]):
                return True
            if span.began is None:  # in CI, the files' times are the checkout's
                return False
        return diff.changed_at(suspect.file) > ages[key]

    breaches, waived = _without_waived(ws, list(filter(came_after_the_rule, suspects)))
    return Outcome(breaches, waived, removed)


def _suspects(ws: Workspace, diff: Diff, commit: str, guards: list[PathGuard]) -> list[Breach]:
    """Every covered change since the commit. The bank is left out: our own commands write there."""
    bank_folder = ws.shown(team_bank(ws).root) + "/"
    found = []
    for file in sorted(diff.since(commit)):
        covering = [guard for guard in guards if guard.guard.covers(file)]
        if not covering or file.startswith(bank_folder):
            continue
        change: Change = "added"
        if file in diff.files_at(commit):
            change = "changed" if os.path.lexists(os.path.join(ws.project, file)) else "deleted"
        found += [
            Breach(file, change, guard)
            for guard in covering
            if guard.guard.kind == "path" or change != "added"
        ]
    return found


def _without_waived(ws: Workspace, suspects: list[Breach]) -> tuple[list[Breach], list[Waiver]]:
    """One breach for each file, and the waivers that let the other files through."""
    banks = {bank_for_waivers(ws, suspect.guard.bank) for suspect in suspects}
    waivers = {bank: waivers_in(bank).values() for bank in banks}
    breaches: dict[str, Breach] = {}
    used = []
    for suspect in suspects:
        of_bank = waivers[bank_for_waivers(ws, suspect.guard.bank)]
        of_file = [waiver for waiver in of_bank if waiver.file == suspect.file]
        waiver = next((waiver for waiver in of_file if waiver.content == content_of(ws, waiver.file)), None)
        if waiver is None:
            breaches.setdefault(suspect.file, suspect)
        elif waiver not in used:
            used.append(waiver)
    return list(breaches.values()), used


def cure(breaches: Sequence[Breach]) -> str:
    path = shlex.quote(clean(breaches[0].file)) if len(breaches) == 1 else "PATH"
    return f'undo the change, or ask the user, who can allow it with `memory-bank waive {path} "WHY"`'


def removal_text(guard: PathGuard) -> str:
    return f'This work removes a guard ({guard.text}) of the rule "{shorten(guard.rule, 120)}".'


def notes(outcome: Outcome) -> list[str]:
    """What fails nothing, but a reviewer should know."""
    lines = [removal_text(guard) for guard in outcome.removed]
    return lines + [f"{clean(waiver.file)} {waiver_text(waiver)}" for waiver in outcome.waived]


def waiver_text(waiver: Waiver) -> str:
    """To follow the file's name."""
    text = f"was waived by {shorten(waiver.author, 60)} on {waiver.created[:10]}: {shorten(waiver.why, 160)}"
    return one_line(clean(text))

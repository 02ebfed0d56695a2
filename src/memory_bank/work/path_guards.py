"""The guards that a diff can break: those in force, those that a commit had, and how old each is."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from memory_bank.bank.guards import Guard
from memory_bank.bank.layout import PROSE, files_named
from memory_bank.bank.local import read_json, state_path, write_json
from memory_bank.bank.rules import public_rules, rules_of
from memory_bank.bank.workspace import BANK_FOLDER, Bank, Workspace
from memory_bank.base import git
from memory_bank.base.encoding import decode
from memory_bank.base.names import derived_id
from memory_bank.base.redact import clean

KINDS = ("path", "edit")
MOST_VERSIONS = 20  # of the rules, among which a removed guard is looked for


class PathGuard(NamedTuple):
    guard: Guard
    rule: str
    rule_id: str  # empty if the rule is read from a commit
    bank: Bank
    path: str  # of the rule's file

    @property
    def text(self) -> str:
        return clean(str(self.guard))

    @property
    def key(self) -> str:
        """Rewording a rule does not make its guard a new one."""
        return derived_id(self.bank.scope_name, *self.guard)


def guards_in_force(ws: Workspace) -> list[PathGuard]:
    return [
        PathGuard(guard, rule.title, rule.id, bank, rule.path)
        for bank in ws.banks
        for rule in rules_of(bank)
        for guard in rule.guards
        if guard.kind in KINDS
    ]


def team_bank(ws: Workspace) -> Bank:
    """Where it is, or where it was if the work deleted it."""
    return ws.team or Bank("team", os.path.join(ws.project, BANK_FOLDER), limit=ws.project)


def team_rule_files(ws: Workspace, changed: Sequence[str]) -> list[str]:
    """The team's files of rules, from the project's top: the present ones, and any that the work deleted."""
    bank = team_bank(ws)
    present = [ws.shown(os.path.realpath(path)) for path in files_named(bank, PROSE["rules"])]
    usual = {ws.shown(bank.path(name)).lower() for name in PROSE["rules"]}
    files = {*present, *(file for file in changed if file.lower() in usual)}
    return sorted(file for file in files if not os.path.isabs(file))


def guards_at(ws: Workspace, commit: str, files: Sequence[str]) -> list[PathGuard]:
    if not commit or not files:
        return []
    found = []
    # Listed first, so that a file which git cannot read is not taken for one that was not there.
    for file in git.paths(ws.project, "ls-tree", "--name-only", commit, "--", *files):
        text = decode(git.ask(ws.project, "cat-file", "blob", f"{commit}:./{file}")).text
        found += [
            PathGuard(guard, clean(rule.text), "", team_bank(ws), os.path.join(ws.project, file))
            for rule in public_rules(text)
            for guard in rule.guards
            if guard.kind in KINDS
        ]
    return found


def guards_of_late(ws: Workspace) -> list[PathGuard]:
    """Those that a check may hold the work to, although the work has removed them."""
    if ws.team is None:
        return []
    files = team_rule_files(ws, [ws.shown(ws.team.path(name)) for name in PROSE["rules"]])
    if not files or not git.head_commit(ws.project):
        return []
    commits = git.output(ws.project, "rev-list", f"-{MOST_VERSIONS}", "HEAD", "--", *files)
    return [guard for commit in commits.split() for guard in guards_at(ws, commit, files)]


def first_commits(ws: Workspace, base: str, files: Sequence[str]) -> dict[str, str]:
    """By a guard's key, the first commit since the base that has it."""
    if not base or not files:
        return {}
    first: dict[str, str] = {}
    commits = git.output(ws.project, "rev-list", "--topo-order", "--reverse", f"{base}..HEAD", "--", *files)
    for commit in commits.split():
        for guard in guards_at(ws, commit, files):
            first.setdefault(guard.key, commit)
    return first


def note_ages(ws: Workspace, guards: Sequence[PathGuard]) -> dict[str, float]:
    """By its key, the earliest time at which each guard is known to have stood on this machine.

    That is when its file was last written. It is kept, so that the next rule does not make it younger.
    """
    if not guards:
        return {}
    state = state_path(ws, "guard-ages.json")
    known = {key: seen for key, seen in read_json(state).items() if isinstance(seen, float)}
    ages = {guard.key: known.get(guard.key) or os.path.getmtime(guard.path) for guard in guards}
    if ages != known:
        write_json(state, ages)
    return ages

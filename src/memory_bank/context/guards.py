"""Which guards forbid what a tool is about to do."""

import os
from collections.abc import Iterator, Sequence

from memory_bank.bank.guards import OWN_PROGRAM, Guard
from memory_bank.bank.layout import rule_files
from memory_bank.bank.rules import Rule, public_rules, rules_of
from memory_bank.bank.workspace import Workspace
from memory_bank.base.folders import home_folder
from memory_bank.base.light_typing import NamedTuple
from memory_bank.context.guarded_files import forbidden_writes


class Attempt(NamedTuple):
    paths: tuple[str, ...] = ()  # files that it would write, move or delete
    command: str = ""  # a shell line
    workdir: str = ""  # where the tool was told to work, if it was


class Denial(NamedTuple):
    rule: Rule
    guard: Guard
    what: str  # the file, from the project's top, or the command


def denials(ws: Workspace, attempt: Attempt) -> list[Denial]:
    """One for each rule that forbids the attempt, the user's own rules first."""
    forbidden = forbidden_by(ws, _guards_in_force(ws), attempt)
    if not forbidden:
        return []
    # Only now are rules redacted and given their IDs, which costs more than all of the above.
    found = []
    for bank in ws.banks:
        for rule in rules_of(bank):
            if guard := next((guard for guard in rule.guards if guard in forbidden), None):
                found.append(Denial(rule, guard, forbidden[guard]))
    return found


def _guards_in_force(ws: Workspace) -> list[Guard]:
    rules = [rule for bank in ws.banks for _, text in rule_files(bank) for rule in public_rules(text)]
    return [guard for rule in rules for guard in rule.guards if guard.kind != "about"]


def forbidden_by(ws: Workspace, guards: Sequence[Guard], attempt: Attempt) -> dict[Guard, str]:
    """Each guard that the attempt breaks, and the first file or command that breaks it."""
    folder = os.path.join(ws.cwd, attempt.workdir)
    writes = [os.path.join(folder, _expanded(ws, path)) for path in attempt.paths]
    forbidden: dict[Guard, str] = {}
    if attempt.command and guards:
        from memory_bank.base.shell.effects import effects_of

        effects = effects_of(attempt.command, folder, ws.env)
        writes += effects.writes
        forbidden.update(_forbidden_commands(guards, effects.commands))
    path_guards = [guard for guard in guards if guard.kind != "command"]
    if path_guards:
        forbidden.update(forbidden_writes(ws, path_guards, writes))
    return forbidden


def _expanded(ws: Workspace, path: str) -> str:
    """Clients' edit tools take `~/` for the home folder, as a shell does."""
    return home_folder(ws.env) + path[1:] if path.startswith("~/") else path


def _forbidden_commands(guards: Sequence[Guard], commands: list[list[str]]) -> Iterator[tuple[Guard, str]]:
    from memory_bank.base.shell.effects import runs

    others = [command for command in commands if not runs(command, [OWN_PROGRAM])]
    for guard in guards:
        if guard.kind == "command":
            words = guard.pattern.split()
            if command := next((command for command in others if runs(command, words)), None):
                yield guard, " ".join(command)

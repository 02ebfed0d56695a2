"""`waive`: let one change to a guarded file through, on record. It is a person's verb."""

import os
from collections.abc import Sequence
from typing import TypedDict

from memory_bank.bank.inputs import accept_line
from memory_bank.bank.scopes import Scope
from memory_bank.bank.waivers import (
    DELETED,
    Waiver,
    bank_for_waivers,
    content_of,
    end_waivers_ahead,
    waive_ahead,
    waiver_file,
    waivers_in,
)
from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.base import dates, git
from memory_bank.base.errors import Refusal
from memory_bank.base.files import Changes
from memory_bank.commands.result import Result
from memory_bank.records.writing import writing
from memory_bank.search.reading import recovering
from memory_bank.work.identity import author_of
from memory_bank.work.path_guards import PathGuard, guards_in_force, guards_of_late


class WaiverRow(TypedDict):
    file: str
    path: str  # of the waiver
    scope: Scope
    rules: list[str]


class Waived(TypedDict):
    waivers: list[WaiverRow]
    ahead: list[str]


@recovering
def run(ws: Workspace, paths: Sequence[str], why: str, ahead: bool = False) -> Result[Waived]:
    why = accept_line(ws, why, "reason")
    if os.path.lexists(os.path.join(ws.cwd, why)):
        raise Refusal(f"{why} is a path. End the command with the reason, in quotes.")
    files = list(dict.fromkeys(_project_file(ws, path) for path in paths))
    guards = guards_in_force(ws)
    team_guards = [guard.guard for guard in guards if guard.bank.scope == "team"]
    if not all(any(guard.covers(file) for guard in team_guards) for file in files):
        guards += guards_of_late(ws)
    rules = {file: _rules_by_bank(ws, file, guards) for file in files}
    if ahead:
        waive_ahead(ws, files)
        text = (
            f"The next write to {', '.join(files)} passes, within an hour. "
            "Then record the result: run this again without --ahead."
        )
        return Result(Waived(waivers=[], ahead=files), text)
    rows = _record(ws, rules, why)
    end_waivers_ahead(ws, files)
    lines = [f"Waived {row['file']} as it is now ({row['scope']}): {row['path']}" for row in rows]
    if any(row["scope"] == "team" for row in rows):
        lines.append("Commit the waiver with the change.")
    lines.append("Any later change fails again. To let an agent make one, add --ahead.")
    return Result(Waived(waivers=rows, ahead=[]), "\n".join(lines))


def _project_file(ws: Workspace, typed: str) -> str:
    """From the project's top. Messages name files that way, so that form works in any folder."""
    here, from_top = (os.path.normpath(os.path.join(start, typed)) for start in (ws.cwd, ws.project))
    is_from_top = not os.path.isdir(os.path.dirname(here)) and os.path.isdir(os.path.dirname(from_top))
    folder, name = os.path.split(from_top if is_from_top else here)
    path = os.path.join(os.path.realpath(folder), name)
    if os.path.isdir(path) and not os.path.islink(path) and not git.checkout_at(path):
        raise Refusal(f"{typed} is a folder. Name each file.")
    file = ws.shown(path)
    if os.path.isabs(file):
        raise Refusal(f"{typed} is not in this project. Name a file inside it.")
    return file


def _rules_by_bank(ws: Workspace, file: str, guards: list[PathGuard]) -> dict[Bank, list[str]]:
    """By the bank that is to hold the waiver."""
    rules: dict[Bank, list[str]] = {}
    for guard in guards:
        if guard.guard.covers(file):
            named = rules.setdefault(bank_for_waivers(ws, guard.bank), [])
            if guard.rule not in named:
                named.append(guard.rule)
    if not rules:
        raise Refusal(f"No guard covers {file}, so there is nothing to waive. See `memory-bank rules`.")
    return rules


def _record(ws: Workspace, rules: dict[str, dict[Bank, list[str]]], why: str) -> list[WaiverRow]:
    contents = {file: content_of(ws, file) for file in rules}
    for file, content in contents.items():
        if content == DELETED and not git.lookup(ws.project, "rev-list", "-1", "HEAD", "--", file):
            raise Refusal(f"There is no {file}, and git knows of none. Check the name, or add --ahead.")
    author = author_of(ws)
    rows = []
    changes: Changes = {}
    with writing(ws, "private") as writer:
        for file, by_bank in rules.items():
            for rule_bank, titles in by_bank.items():
                bank = writer.lock(rule_bank.scope)
                waiver = Waiver(
                    file, contents[file], rules=titles, why=why, author=author, created=dates.now()
                )
                path = _saved_as(bank, waiver)
                if not path:
                    new = waiver_file(bank, waiver)
                    [path] = new
                    changes |= new
                rows.append(WaiverRow(file=file, path=ws.shown(path), scope=bank.scope, rules=titles))
        writer.save(changes, link_from_pages=False)
    return rows


def _saved_as(bank: Bank, waiver: Waiver) -> str:
    for path, saved in waivers_in(bank).items():
        if (saved.file, saved.content) == (waiver.file, waiver.content):
            return path
    return ""

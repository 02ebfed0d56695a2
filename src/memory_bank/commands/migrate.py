"""`migrate`: make another tool's bank one of ours. Its files move whole, and none is rewritten."""

import os
from typing import TypedDict

from memory_bank.bank.settings import require_known_format
from memory_bank.bank.workspace import Workspace, why_no_bank
from memory_bank.base.errors import Refusal
from memory_bank.commands.result import Change, Result
from memory_bank.records.migration import Migration, carry_out, plan_migration
from memory_bank.search.reading import recovering


class Migrated(TypedDict):
    changes: list[Change]
    moves: dict[str, str]


@recovering
def run(ws: Workspace, dry_run: bool = False) -> Result[Migrated]:
    bank = ws.team
    if bank is None or not bank.exists():
        raise Refusal(why_no_bank(ws))
    require_known_format(bank)
    if bank.is_native():
        return Result(
            Migrated(changes=[], moves={}), "The bank is in the current format. Nothing to migrate."
        )
    migration = plan_migration(ws, bank)
    data = _described(ws, migration)  # while it can still tell a new file from a changed one
    if dry_run:
        lines = ["Would migrate:", *_change_lines(data), "`memory-bank migrate` does it."]
    else:
        carry_out(ws, bank, migration)
        lines = [
            "Migrated:",
            *_change_lines(data),
            "Commit the bank. The page names are generated from now on.",
        ]
    return Result(data, "\n".join(lines))


def _described(ws: Workspace, migration: Migration) -> Migrated:
    moves = {ws.shown(old): ws.shown(new) for old, new in migration.moves.items()}
    changes = [Change(path=path, action="move") for path in moves]
    for path in migration.additions:
        changes.append(Change(path=ws.shown(path), action="update" if os.path.exists(path) else "create"))
    return Migrated(changes=changes, moves=moves)


def _change_lines(data: Migrated) -> list[str]:
    lines = []
    for change in data["changes"]:
        line = f"  {change['action']:<6} {change['path']}"
        if target := data["moves"].get(change["path"]):
            line += f" -> {target}"
        lines.append(line)
    return lines

"""`migrate`: make another tool's bank one of ours. Its files move whole, and none is rewritten."""

import os
from contextlib import closing
from typing import TypedDict

from memory_bank.bank.layout import MIGRATED, hand_kept_role
from memory_bank.bank.local import locked
from memory_bank.bank.scaffold import bare_bank, ignored_paths, prose_files
from memory_bank.bank.settings import load_settings, require_known_format
from memory_bank.bank.workspace import CONFIG, NO_BANK, Bank, Workspace
from memory_bank.base import files, git
from memory_bank.base.errors import Refusal
from memory_bank.base.files import Changes
from memory_bank.base.markdown import append_paragraph
from memory_bank.base.names import unused_path
from memory_bank.codebase.project import describe
from memory_bank.commands.result import Change, Result
from memory_bank.records.pages import refresh_pages
from memory_bank.search.reading import open_index, recovering


class Migrated(TypedDict):
    changes: list[Change]
    moves: dict[str, str]


@recovering
def run(ws: Workspace, dry_run: bool = False) -> Result[Migrated]:
    bank = ws.team
    if bank is None or not bank.exists():
        raise Refusal(NO_BANK)
    require_known_format(bank)
    if bank.is_native():
        return Result(
            Migrated(changes=[], moves={}), "The bank is in the current format. Nothing to migrate."
        )
    names = [
        name
        for name in sorted(os.listdir(bank.root))
        if hand_kept_role(name, False) and MIGRATED not in name.lower()
    ]
    moves: dict[str, str] = {}
    for name in names:
        twins = sum(
            name.lower() == os.path.basename(each).lower() for each in moves
        )  # RESEARCH.md, research.md
        moves[bank.path(name)] = unused_path(
            bank.path(f"{name[:-3]}{MIGRATED}{f'-{twins + 1}' * bool(twins)}.md")
        )
    additions = _additions(ws, bank)
    data = Migrated(
        changes=[Change(path=ws.shown(path), action="move") for path in moves]
        + [
            Change(path=ws.shown(path), action="update" if os.path.exists(path) else "create")
            for path in additions
        ],
        moves={ws.shown(old): ws.shown(new) for old, new in moves.items()},
    )
    if not dry_run:
        _carry_out(ws, bank, moves, additions)
    lines = ["Would migrate:" if dry_run else "Migrated:"]
    lines += [
        f"  {each['action']:<6} {' -> '.join(filter(None, (each['path'], data['moves'].get(each['path']))))}"
        for each in data["changes"]
    ]
    last = (
        "`memory-bank migrate` does it."
        if dry_run
        else "Commit the bank. The page names are generated from now on."
    )
    return Result(data, "\n".join([*lines, last]))


def _additions(ws: Workspace, bank: Bank) -> Changes:
    language = load_settings(ws).language
    changes = prose_files(bank, describe(ws.project), language)
    ignore = bank.path(".gitignore")
    if os.path.isfile(ignore) and not os.path.islink(ignore):
        file = files.read_for_edit(ignore)
        if missing := [each for each in ignored_paths(False) if each not in file.text.split()]:
            changes[ignore] = file.encode(append_paragraph(file.text, "\n".join(missing)))
    return changes | bare_bank(bank, language)


def _carry_out(ws: Workspace, bank: Bank, moves: dict[str, str], additions: Changes) -> None:
    """The config comes last. Until it is there nothing is generated, so a second run finishes a killed
    one."""
    with locked(bank):
        config = {bank.path(CONFIG): additions[bank.path(CONFIG)]}
        files.save({path: data for path, data in additions.items() if path not in config})
        for old, new in moves.items():
            os.rename(old, new)
        tracked = [name for name in git.paths(bank.root, "ls-files") if "/" not in name]
        if pages := [
            name for name in tracked if hand_kept_role(name, False) and MIGRATED not in name.lower()
        ]:
            kept = [name for name in os.listdir(bank.root) if hand_kept_role(name, True)]
            for command in (
                ["add", "--force", "--", *kept],
                ["rm", "-q", "--cached", "--force", "--", *pages],
            ):
                ok, said = git.run(bank.root, *command)
                if not ok:
                    raise Refusal(
                        f"git failed: {said.decode(errors='replace').strip()} Then run `memory-bank "
                        "migrate` again."
                    )
        files.save(config)
    with closing(open_index(ws)) as db:
        refresh_pages(ws, db, load_settings(ws), {})

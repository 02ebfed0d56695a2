"""Making another tool's bank one of ours. Its files move whole, and none is rewritten."""

import os
from collections import Counter
from typing import NamedTuple

from memory_bank.bank.layout import MIGRATED, hand_kept_role
from memory_bank.bank.local import locked
from memory_bank.bank.scaffold import bare_bank, ignored_paths, prose_files
from memory_bank.bank.settings import load_settings
from memory_bank.bank.workspace import CONFIG, Bank, Workspace, is_generated
from memory_bank.base import files, git
from memory_bank.base.errors import Refusal
from memory_bank.base.files import Changes
from memory_bank.base.markdown import append_paragraph
from memory_bank.base.names import unused_path
from memory_bank.codebase.project import describe
from memory_bank.records.pages import render_pages_now


class Migration(NamedTuple):
    moves: dict[str, str]  # hand-kept files make way for the generated pages of the same names
    additions: Changes


def plan_migration(ws: Workspace, bank: Bank) -> Migration:
    names = new_names(sorted(name for name in os.listdir(bank.root) if not is_generated(bank.path(name))))
    moves = {bank.path(old): unused_path(bank.path(new)) for old, new in names.items()}
    return Migration(moves, _additions(ws, bank))


def new_names(names: list[str]) -> dict[str, str]:
    """Names that differ only in case, like RESEARCH.md and research.md, are told apart by a number."""
    renamed = {}
    seen = Counter[str]()
    for name in filter(_has_to_move, names):
        seen[name.lower()] += 1
        count = seen[name.lower()]
        number = f"-{count}" if count > 1 else ""
        renamed[name] = f"{name[: -len('.md')]}{MIGRATED}{number}.md"
    return renamed


def _has_to_move(name: str) -> bool:
    return bool(hand_kept_role(name, False)) and MIGRATED not in name.lower()


def _additions(ws: Workspace, bank: Bank) -> Changes:
    language = load_settings(ws).language
    changes = prose_files(bank, describe(ws.project), language)
    ignore = bank.path(".gitignore")
    if os.path.isfile(ignore) and not os.path.islink(ignore):
        file = files.read_for_edit(ignore)
        present = file.text.split()
        if missing := [pattern for pattern in ignored_paths(commit_pages=False) if pattern not in present]:
            changes[ignore] = file.encode(append_paragraph(file.text, "\n".join(missing)))
    return changes | bare_bank(bank, language)


def carry_out(ws: Workspace, bank: Bank, migration: Migration) -> None:
    """The config comes last. Until it is there nothing is generated, so a second run finishes a killed
    one."""
    config = bank.path(CONFIG)
    with locked(bank):
        files.save({path: data for path, data in migration.additions.items() if path != config})
        for old, new in migration.moves.items():
            os.rename(old, new)
        _move_in_git(bank)
        files.save({config: migration.additions[config]})
    render_pages_now(ws)


def _move_in_git(bank: Bank) -> None:
    tracked = [name for name in git.paths(bank.root, "ls-files") if "/" not in name]
    old_names = [name for name in tracked if _has_to_move(name)]
    if not old_names:
        return
    kept = [name for name in os.listdir(bank.root) if hand_kept_role(name, True)]
    for command in (["add", "--force", "--", *kept], ["rm", "-q", "--cached", "--force", "--", *old_names]):
        ok, said = git.run(bank.root, *command)
        if not ok:
            reason = said.decode(errors="replace").strip()
            raise Refusal(f"git failed: {reason} Then run `memory-bank migrate` again.")

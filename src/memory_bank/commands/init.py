"""`init`: create the project's bank, or add what an existing one lacks."""

import os
from contextlib import closing
from typing import TypedDict

from memory_bank.bank.configfile import with_settings
from memory_bank.bank.layout import is_markdown
from memory_bank.bank.scaffold import FOLDERS, PAGE_PATTERNS, bare_bank, prose_files
from memory_bank.bank.settings import bank_config, load_settings, require_known_format
from memory_bank.bank.workspace import BANK_FOLDER, CONFIG, Bank, Workspace, pin_private_key
from memory_bank.base import files
from memory_bank.base.errors import Refusal
from memory_bank.base.files import Changes
from memory_bank.base.folders import home_folder
from memory_bank.base.markdown import split_lines
from memory_bank.codebase.project import describe
from memory_bank.commands.result import Result
from memory_bank.install.record import installed_language
from memory_bank.records.pages import refresh_pages
from memory_bank.records.progress import begin_work
from memory_bank.records.settling import settle_pages
from memory_bank.search.reading import UNHURRIED, open_index, recovering


class Initialised(TypedDict):
    path: str
    scope: str
    created: list[str]


@recovering
def run(
    ws: Workspace, private: bool = False, commit_pages: bool = False, language: str | None = None
) -> Result[Initialised]:
    if not private and not ws.team and ws.project == os.path.realpath(home_folder(ws.env)):
        raise Refusal("This is your home folder. Run `memory-bank init` in a project, or save with --global.")
    bank = (
        ws.private if private else ws.team or Bank("team", os.path.join(ws.project, BANK_FOLDER), ws.project)
    )
    data = Initialised(path=ws.shown(bank.root), scope=bank.scope, created=[])
    if _belongs_to_another_tool(bank):
        return Result(
            data,
            f"{data['path']} was made by another tool. Nothing was changed: it works as it is, so run "
            "`memory-bank start`. `memory-bank migrate --dry-run` shows how it would be converted.",
        )
    require_known_format(bank)
    chosen = language or load_settings(ws).language or installed_language(ws)
    changes = prose_files(bank, describe(ws.project), chosen)
    if bank.is_native():
        changes |= _reconfigured(bank, language, commit_pages)
    changes = bare_bank(bank, chosen, commit_pages or bank_config(bank).get("commit_pages") is True) | changes
    data["created"] = sorted(ws.shown(path) for path in changes if not os.path.exists(path))
    # The config first: killed halfway, this is a bank of ours for the next `init` to finish.
    files.save(dict(sorted(changes.items(), key=lambda change: change[0] != bank.path(CONFIG))))
    for folder in FOLDERS:
        os.makedirs(bank.path(folder), exist_ok=True)
    if private:
        os.chmod(bank.root, 0o700)
        pin_private_key(ws.project)
    ws = ws if private else ws._replace(team=bank)
    settle_pages(ws, UNHURRIED.lock_seconds)
    with closing(open_index(ws)) as db:
        refresh_pages(ws, db, load_settings(ws), {})
    begin_work(ws)
    if not changes:
        return Result(data, f"{data['path']} is already a memory bank. Nothing was changed.")
    sharing = "It is yours alone and outside git." if private else "Commit it to share it."
    return Result(
        data,
        f"Set up the {bank.scope} bank in {data['path']}. {sharing}\n"
        "Next: say where the project stands in its STATUS.md, and add hard rules with `memory-bank "
        'remember "…"`.',
    )


def _belongs_to_another_tool(bank: Bank) -> bool:
    if bank.scope != "team" or bank.is_native():
        return False
    return any(is_markdown(name) for _, _, names in os.walk(bank.root) for name in names)


def _reconfigured(bank: Bank, language: str | None, commit_pages: bool) -> Changes:
    """Flags given to a second `init` change those settings and nothing else."""
    given: dict[str, str | bool] = {"language": language or "", "commit_pages": commit_pages}
    changes = with_settings(bank.path(CONFIG), {key: value for key, value in given.items() if value})
    ignore = bank.path(".gitignore")
    if commit_pages and not os.path.islink(ignore):
        lines = split_lines(files.read_text(ignore))
        if (kept := [line for line in lines if line.strip() not in PAGE_PATTERNS]) != lines:
            changes[ignore] = "".join(kept).encode()
    return changes

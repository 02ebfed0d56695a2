"""Creating a project's bank, or adding what an existing one lacks."""

import os
from typing import NamedTuple

from memory_bank.bank import private_key
from memory_bank.bank.configfile import with_settings
from memory_bank.bank.layout import is_markdown
from memory_bank.bank.scaffold import FOLDERS, PAGE_PATTERNS, bare_bank, prose_files
from memory_bank.bank.settings import bank_config, load_settings, require_known_format
from memory_bank.bank.workspace import BANK_FOLDER, CONFIG, WIDEN, Bank, Workspace, is_generated, is_left_out
from memory_bank.base import files
from memory_bank.base.errors import Refusal
from memory_bank.base.files import Changes
from memory_bank.base.folders import home_folder
from memory_bank.base.markdown import split_lines
from memory_bank.codebase.project import describe
from memory_bank.install.record import chosen_language
from memory_bank.records.pages import render_pages_now
from memory_bank.records.progress import begin_work
from memory_bank.records.settling import settle_pages
from memory_bank.search.reading import UNHURRIED


class Written(NamedTuple):
    paths: list[str]
    created: list[str]  # those among them that are new


def bank_to_set_up(ws: Workspace, private: bool) -> Bank:
    if private:
        return ws.private
    if ws.team:
        return ws.team
    if is_left_out(ws):
        raise Refusal(WIDEN)
    if ws.project == os.path.realpath(home_folder(ws.env)):
        raise Refusal("This is your home folder. Run `memory-bank init` in a project, or save with --global.")
    return Bank("team", os.path.join(ws.project, BANK_FOLDER), ws.project)


def belongs_to_another_tool(bank: Bank) -> bool:
    if bank.scope != "team" or bank.is_native():
        return False
    paths = (os.path.join(parent, name) for parent, _, names in os.walk(bank.root) for name in names)
    return any(is_markdown(os.path.basename(path)) and not is_generated(path) for path in paths)


def set_up_bank(ws: Workspace, bank: Bank, language: str | None, commit_pages: bool) -> Written:
    require_known_format(bank)
    changes = _wanted_files(ws, bank, language, commit_pages)
    created = [path for path in changes if not os.path.exists(path)]
    # The config first: killed halfway, this is a bank of ours for the next `init` to finish.
    config_first = sorted(changes, key=lambda path: path != bank.path(CONFIG))
    files.save({path: changes[path] for path in config_first})
    for folder in FOLDERS:
        os.makedirs(bank.path(folder), exist_ok=True)
    if bank.scope == "private":
        os.chmod(bank.root, 0o700)
        private_key.pin(bank.root, ws.project)
    else:
        ws = ws._replace(team=bank)
    settle_pages(ws, UNHURRIED.lock_seconds)
    render_pages_now(ws)
    begin_work(ws)
    return Written(list(changes), created)


def _wanted_files(ws: Workspace, bank: Bank, language: str | None, commit_pages: bool) -> Changes:
    wording = language or chosen_language(ws, load_settings(ws))
    changes = prose_files(bank, describe(ws.project), wording)
    if bank.is_native():
        changes |= _reconfigured(bank, language, commit_pages)
    pages_in_git = commit_pages or bank_config(bank).get("commit_pages") is True
    return bare_bank(bank, wording, pages_in_git) | changes


def _reconfigured(bank: Bank, language: str | None, commit_pages: bool) -> Changes:
    """Flags given to a second `init` change those settings and nothing else."""
    given: dict[str, str | bool] = {}
    if language:
        given["language"] = language
    if commit_pages:
        given["commit_pages"] = True
    changes = with_settings(bank.path(CONFIG), given)
    ignore = bank.path(".gitignore")
    if commit_pages and not os.path.islink(ignore):
        lines = split_lines(files.read_text(ignore))
        kept = [line for line in lines if line.strip() not in PAGE_PATTERNS]
        if kept != lines:
            changes[ignore] = "".join(kept).encode()
    return changes

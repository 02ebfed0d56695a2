"""Where an install keeps its record, and the few questions that hooks ask of it."""

import os

from memory_bank.bank.local import read_json
from memory_bank.bank.settings import LANGUAGES, Settings
from memory_bank.bank.workspace import Workspace
from memory_bank.base import git
from memory_bank.base.files import is_inside, read_text
from memory_bank.base.folders import data_folder
from memory_bank.base.light_typing import Any

RECORD = "install.json"
RULES = "rules.md"
PROJECT_FOLDER = os.path.join(".agents", "memory-bank")
MOST_RULES_BYTES = 2490


def project_top(ws: Workspace) -> str:
    checkout = git.find_checkout(ws.project)
    return checkout.top if checkout and not ws.team else ws.project


def user_record(ws: Workspace) -> dict[str, Any]:
    return read_json(os.path.join(data_folder(ws.env), RECORD))


def installed_language(ws: Workspace) -> str:
    project_record = read_json(os.path.join(project_top(ws), PROJECT_FOLDER, RECORD))
    for record in (project_record, user_record(ws)):
        language = record.get("language")
        if isinstance(language, str) and language in LANGUAGES:
            return language
    return ""


def chosen_language(ws: Workspace, settings: Settings) -> str:
    """The setting, or else what `install --language` was given."""
    return settings.language or installed_language(ws)


def installed_rules(ws: Workspace) -> str:
    """The rules as installed, with the user's options and edits."""
    from memory_bank.base.markdown import shorten

    if own := read_text(os.path.join(data_folder(ws.env), RULES)):
        return shorten(own.strip(), MOST_RULES_BYTES)
    for folder in git.ancestors(ws.project):
        path = os.path.join(folder, PROJECT_FOLDER, RULES)
        if os.path.isfile(path) and not os.path.islink(path) and is_inside(path, folder):
            return shorten(read_text(path).strip(), MOST_RULES_BYTES)
        if git.checkout_at(folder):
            break
    return ""


def rules_for_hook(ws: Workspace, client: str, even_without_install: bool) -> str:
    """The rules, unless the client already loads them from a file of the user-scope install.

    A project install writes only a pointer into clients' files and leaves the rules to this function.
    That is how a model gets them once when a teammate has installed in both scopes.
    """
    if client in user_record(ws).get("rules_in_files", ()):
        return ""
    rules = installed_rules(ws)
    if rules or not even_without_install:
        return rules
    from memory_bank.install.texts import rules_text

    return rules_text("standard", "").strip()

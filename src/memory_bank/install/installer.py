"""Installing, repairing and uninstalling. Each says what to end up with, and the engine does the rest."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from memory_bank.bank.faults import fault_log
from memory_bank.bank.settings import load_settings
from memory_bank.bank.wording import Translator
from memory_bank.bank.workspace import Workspace
from memory_bank.base import files
from memory_bank.base.errors import BadUsage, Refusal
from memory_bank.base.folders import home_folder
from memory_bank.install import engine
from memory_bank.install.adapters import all_adapters, is_detected, parse_clients, resolve_folders
from memory_bank.install.changes import FileChange
from memory_bank.install.git_hook import hook_file
from memory_bank.install.launcher import find_launcher
from memory_bank.install.ledger import Ledger, Site, Target, compare_versions, load_ledger
from memory_bank.install.next_steps import steps_after_install, steps_after_uninstall, steps_without_a_client
from memory_bank.install.pieces import Piece
from memory_bank.install.record import project_top
from memory_bank.package import VERSION


class Request(NamedTuple):
    """What is left as None stays as it was installed, or takes its default."""

    clients: str | None
    language: str | None
    rules: str | None
    extras: Sequence[str]
    git_hook: bool
    if_detected: bool = False  # finding no client is no error


class Outcome(NamedTuple):
    clients: list[str]
    changes: list[FileChange]  # those made, or in a dry run those planned
    remarks: list[str]
    failures: list[tuple[str, str]]
    steps: list[str]
    language: str
    by_hand: str = ""  # the entries that read-only files lack, to be shown just as they are


def site_for(ws: Workspace, scope: str | None, project_root: str | None = None) -> Site:
    root = os.path.realpath(os.path.join(ws.cwd, project_root)) if project_root else project_top(ws)
    if not os.path.isdir(root):
        raise Refusal(f"--project-root {root} is not a folder.")
    if scope != "project":
        return Site("user", root, ws.env)
    if root == os.path.realpath(home_folder(ws.env)):
        raise Refusal("This is your home folder. Run it in a project, or leave --scope project out.")
    return Site("project", root, ws.env)


def default_clients(ws: Workspace, installed: list[str]) -> list[str]:
    if configured := load_settings(ws).clients:
        return parse_clients(configured)
    return [
        name for name, adapter in all_adapters().items() if name in installed or is_detected(adapter, ws.env)
    ]


def install(ws: Workspace, site: Site, request: Request, dry_run: bool) -> Outcome:
    old = load_ledger(site)
    if compare_versions(old.version) > 0:
        raise Refusal(
            f"memory-bank {old.version} made this install, and this is {VERSION}. "
            "Upgrade, or uninstall first."
        )
    chosen = default_clients(ws, old.clients) if request.clients is None else parse_clients(request.clients)
    language = language_of(ws, site, old, request.language)
    if not chosen and request.if_detected and request.clients is None:
        return Outcome([], [], [], [], steps_without_a_client(ws, Translator(language)), language)
    if not chosen:
        raise BadUsage(
            f"No coding client was detected. Name yours with --clients: {', '.join(all_adapters())}, or all."
        )
    asked = replace(
        _brought_up_to_date(site, old),
        targets=_targets(site, old, chosen, request.extras),
        language=language,
        rules=request.rules or old.rules,
    )
    git_hook = hook_file(site.project) if request.git_hook else ""
    if git_hook and site.scope == "user":
        asked.git_hooks = sorted({*old.git_hooks, git_hook})

    difference = engine.diff(site, old, asked, git_hook)
    steps = steps_after_install(ws, site, chosen, difference.wanted.pieces, Translator(asked.language))
    changes = difference.changes if dry_run else engine.apply(site, old, difference)
    by_hand = "".join(f"\n\nAdd to {path}:\n{text.rstrip()}" for path, text in difference.by_hand.items())
    return Outcome(chosen, changes, difference.remarks, difference.failures, steps, asked.language, by_hand)


def repair(site: Site) -> list[FileChange]:
    """Install again what was asked for. A newer release's install is left as it is."""
    old = load_ledger(site)
    if not old.targets or compare_versions(old.version) > 0:
        return []
    return engine.apply(site, old, engine.diff(site, old, _brought_up_to_date(site, old)))


def uninstall(site: Site, clients: str | None, dry_run: bool) -> Outcome:
    old = load_ledger(site)
    chosen = [name for name in old.clients if clients is None or name in parse_clients(clients)]
    asked = replace(old, targets=[target for target in old.targets if target.client not in chosen])
    if asked.targets and compare_versions(old.version) > 0:  # those that stay would get our older files
        raise Refusal(
            f"memory-bank {old.version} made this install, and this is {VERSION}. "
            "Upgrade, or uninstall without --clients."
        )
    if not asked.targets and site.scope == "user" and not dry_run:
        files.save({fault_log(site.env): None})
    steps = steps_after_uninstall(site, Translator(old.language))

    difference = engine.diff(site, old, asked)
    changes = difference.changes if dry_run else engine.apply(site, old, difference)
    failures = difference.failures
    if asked.targets:  # trouble with the files of the clients that stay is for `doctor`
        unfinished = _with_pieces_to_remove(old, difference.wanted.pieces)
        failures = [(path, cause) for path, cause in failures if path in unfinished]
    return Outcome(chosen, changes, difference.remarks, failures, steps, old.language)


def _with_pieces_to_remove(old: Ledger, pieces: list[Piece]) -> set[str]:
    staying = {(os.path.realpath(piece.path), piece.kind, piece.keys) for piece in pieces}
    return {
        path
        for path, record in old.files.items()
        if any((path, owned.kind, tuple(owned.keys)) not in staying for owned in record.pieces)
    }


def _brought_up_to_date(site: Site, old: Ledger) -> Ledger:
    launcher = find_launcher(old.launcher) if site.scope == "user" else ""
    return replace(old, version=VERSION, launcher=launcher)


def language_of(ws: Workspace, site: Site, old: Ledger, asked: str | None) -> str:
    return asked or old.language or _preferred_language(ws, site)


def _preferred_language(ws: Workspace, site: Site) -> str:
    if site.scope == "project":
        return load_settings(ws).language
    # One project's language must not become the language of a user's every project.
    outside_projects = ws._replace(project=ws.everywhere.root, team=None, private=ws.everywhere)
    return load_settings(outside_projects).language


def _targets(site: Site, old: Ledger, chosen: list[str], extras: Sequence[str]) -> list[Target]:
    """What was installed stays, with its extras. A client whose folder has moved gets a second target."""
    targets = list(old.targets)
    for name in chosen:
        folders = resolve_folders(all_adapters()[name], site.env) if site.scope == "user" else {}
        for index, target in enumerate(targets):
            if target.client == name and target.folders.items() <= folders.items():
                targets[index] = Target(name, folders, sorted({*extras, *target.extras}))
                break
        else:
            targets.append(Target(name, folders, sorted(extras)))
    return targets

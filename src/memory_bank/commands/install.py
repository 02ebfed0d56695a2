"""`install` and `uninstall`."""

import os
from typing import NamedTuple, TypedDict

from memory_bank.bank.workspace import Workspace
from memory_bank.base import files
from memory_bank.base.extras import require_extra
from memory_bank.base.folders import home_folder
from memory_bank.base.markdown import counted
from memory_bank.commands.result import Change, Result
from memory_bank.install import installer
from memory_bank.install.adapters import all_adapters, client_title
from memory_bank.install.ledger import Site, load_ledger

SKILL_FOLDER = "/skills/mb/"


class Installed(TypedDict):
    changes: list[Change]
    clients: list[str]
    kept: list[str]
    problems: list[str]
    steps: list[str]


class Choice(NamedTuple):
    name: str
    title: str
    ticked: bool


def client_choices(
    ws: Workspace, scope: str | None, project_root: str | None, removing: bool
) -> list[Choice]:
    installed = load_ledger(installer.site_for(ws, scope, project_root)).clients
    ticked = installed if removing else installer.default_clients(ws, installed)
    return [
        Choice(name, adapter.title, name in ticked)
        for name, adapter in all_adapters().items()
        if name in installed or not removing
    ]


def run(
    ws: Workspace,
    clients: str | None = None,
    scope: str | None = None,
    project_root: str | None = None,
    language: str | None = None,
    rules: str | None = None,
    dry_run: bool = False,
    aliases: bool = False,
    git_hook: bool = False,
    mcp: bool = False,
) -> Result[Installed]:
    site = installer.site_for(ws, scope, project_root)
    extras = []
    if aliases:
        extras.append("aliases")
    if mcp:
        require_extra("mcp", "mcp")
        extras.append("mcp")
    request = installer.Request(
        clients=clients, language=language, rules=rules, extras=extras, git_hook=git_hook
    )
    outcome = installer.install(ws, site, request, dry_run)
    return _result(site, outcome, "Would install for" if dry_run else "Installed for", dry_run)


def uninstall(
    ws: Workspace,
    clients: str | None = None,
    scope: str | None = None,
    project_root: str | None = None,
    dry_run: bool = False,
) -> Result[Installed]:
    site = installer.site_for(ws, scope, project_root)
    outcome = installer.uninstall(site, clients, dry_run)
    return _result(site, outcome, "Would uninstall from" if dry_run else "Uninstalled from", dry_run)


def _result(site: Site, outcome: installer.Outcome, done: str, dry_run: bool) -> Result[Installed]:
    data = Installed(
        changes=[
            Change(path=files.relative(change.path, site.project), action=change.action)
            for change in outcome.changes
        ],
        clients=outcome.clients,
        kept=outcome.remarks,
        problems=[f"{path} was left untouched: {cause}" for path, cause in outcome.failures],
        steps=outcome.steps,
    )
    lines = [
        _headline(site, outcome, done, dry_run),
        *_change_lines(data["changes"]),
        *_section("Left as it was:", data["kept"]),
        *_section("Not done; fix these and run it again:", data["problems"]),
        *_section("Next:", data["steps"]),
    ]
    text = "\n".join(lines).replace(home_folder(site.env) + os.sep, "~" + os.sep)
    return Result(data, text + outcome.by_hand, ok=not outcome.failures)


def _headline(site: Site, outcome: installer.Outcome, done: str, dry_run: bool) -> str:
    if not outcome.clients and not outcome.changes:
        return f"Nothing to uninstall in {site.scope} scope."
    if outcome.changes:
        tally = f"{counted(len(outcome.changes), 'file')} {'would change' if dry_run else 'changed'}"
    else:
        tally = "nothing to change"
    titles = ", ".join(client_title(name) for name in outcome.clients)
    return f"{done} {titles} ({site.scope} scope): {tally}."


def _change_lines(changes: list[Change]) -> list[str]:
    """One line for each file, except that a skill's references go with its folder."""
    lines = []
    for change in changes:
        above, skill_folder, _ = change["path"].replace(os.sep, "/").partition(SKILL_FOLDER)
        lines.append(f"  {change['action']:<6} {os.path.normpath(above + skill_folder)}")
    return list(dict.fromkeys(lines))


def _section(title: str, items: list[str]) -> list[str]:
    if not items:
        return []
    return ["", title, *(f"- {item}" for item in items)]

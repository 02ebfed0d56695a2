"""`install` and `uninstall`."""

import os
from typing import NamedTuple, TypedDict

from memory_bank.bank.wording import Translator
from memory_bank.bank.workspace import Workspace
from memory_bank.base import files
from memory_bank.base.extras import require_extra
from memory_bank.base.folders import home_folder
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


def menu_language(ws: Workspace, scope: str | None, project_root: str | None, asked: str | None) -> str:
    site = installer.site_for(ws, scope, project_root)
    return installer.language_of(ws, site, load_ledger(site), asked)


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
    if_detected: bool = False,
) -> Result[Installed]:
    site = installer.site_for(ws, scope, project_root)
    extras = []
    if aliases:
        extras.append("aliases")
    if mcp:
        require_extra("mcp")
        extras.append("mcp")
    request = installer.Request(
        clients=clients,
        language=language,
        rules=rules,
        extras=extras,
        git_hook=git_hook,
        if_detected=if_detected,
    )
    outcome = installer.install(ws, site, request, dry_run)
    _ = Translator(outcome.language)
    done = _("Would install for") if dry_run else _("Installed for")
    headline = _headline(site, outcome, done, dry_run) or _(
        "No coding client was detected, so none was set up."
    )
    return _result(site, outcome, headline)


def uninstall(
    ws: Workspace,
    clients: str | None = None,
    scope: str | None = None,
    project_root: str | None = None,
    dry_run: bool = False,
) -> Result[Installed]:
    site = installer.site_for(ws, scope, project_root)
    outcome = installer.uninstall(site, clients, dry_run)
    _ = Translator(outcome.language)
    done = _("Would uninstall from") if dry_run else _("Uninstalled from")
    nothing = _("Nothing to uninstall in {scope}.", scope=_scope_name(site, _))
    return _result(site, outcome, _headline(site, outcome, done, dry_run) or nothing)


def _result(site: Site, outcome: installer.Outcome, headline: str) -> Result[Installed]:
    _ = Translator(outcome.language)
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
        headline,
        *_change_lines(data["changes"], _),
        *_section(_("Left as it was:"), data["kept"]),
        *_section(_("Not done; fix these and run it again:"), data["problems"]),
        *_section(_("Next:"), data["steps"]),
    ]
    text = "\n".join(lines).replace(home_folder(site.env) + os.sep, "~" + os.sep)
    return Result(data, text + outcome.by_hand, ok=not outcome.failures)


def _scope_name(site: Site, _: Translator) -> str:
    return _("user scope") if site.scope == "user" else _("project scope")


def _headline(site: Site, outcome: installer.Outcome, done: str, dry_run: bool) -> str:
    """Empty if there was no client to work on."""
    if not outcome.clients and not outcome.changes:
        return ""
    _ = Translator(outcome.language)
    scope = _scope_name(site, _)
    count = len(outcome.changes)
    changed = _("1 file") if count == 1 else _("{count} files", count=count)
    if not count:
        tally = _("nothing to change")
    elif dry_run:
        tally = _("{files} would change", files=changed)
    else:
        tally = _("{files} changed", files=changed)
    titles = ", ".join(client_title(name) for name in outcome.clients)
    return _("{done} {clients} ({scope}): {tally}.", done=done, clients=titles, scope=scope, tally=tally)


def _change_lines(changes: list[Change], _: Translator) -> list[str]:
    """One line for each file, except that a skill's references go with its folder."""
    actions = {"create": _("create"), "update": _("update"), "remove": _("remove")}
    by_path: dict[str, str] = {}
    for change in changes:
        above, skill_folder, _file = change["path"].replace(os.sep, "/").partition(SKILL_FOLDER)
        path = os.path.normpath(above + skill_folder)
        if by_path.setdefault(path, change["action"]) != change["action"]:
            by_path[path] = "update"
    return [f"  {actions[action]:<6} {path}" for path, action in by_path.items()]


def _section(title: str, items: list[str]) -> list[str]:
    if not items:
        return []
    return ["", title, *(f"- {item}" for item in items)]

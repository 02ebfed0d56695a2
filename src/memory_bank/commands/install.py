"""`install` and `uninstall`."""

import os
import shutil
from dataclasses import replace
from typing import NamedTuple, TypedDict

from memory_bank.bank.faults import fault_log
from memory_bank.bank.settings import load_settings
from memory_bank.bank.workspace import Workspace
from memory_bank.base import files, git
from memory_bank.base.errors import BadUsage, Refusal
from memory_bank.base.extras import require_extra
from memory_bank.base.folders import home_folder
from memory_bank.base.markdown import counted
from memory_bank.commands.result import Change, Result
from memory_bank.install import engine
from memory_bank.install import git_hook as post_commit
from memory_bank.install.adapters import all_adapters, is_detected, parse_clients, resolve_folders
from memory_bank.install.launcher import PROGRAM, find_launcher
from memory_bank.install.ledger import Ledger, Site, Target, compare_versions, load_ledger
from memory_bank.install.leftovers import find_leftovers
from memory_bank.install.record import RULES, project_top
from memory_bank.package import VERSION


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


def site_for(ws: Workspace, scope: str | None, project_root: str | None = None) -> Site:
    root = os.path.realpath(os.path.join(ws.cwd, project_root)) if project_root else project_top(ws)
    if not os.path.isdir(root):
        raise Refusal(f"--project-root {root} is not a folder.")
    if scope == "project" and root == os.path.realpath(home_folder(ws.env)):
        raise Refusal("This is your home folder. Run it in a project, or leave --scope project out.")
    return Site("project" if scope == "project" else "user", root, ws.env)


def client_choices(
    ws: Workspace, scope: str | None, project_root: str | None, removing: bool
) -> list[Choice]:
    installed = load_ledger(site_for(ws, scope, project_root)).clients
    ticked = installed if removing else _default_clients(ws, installed)
    shown = [each for each in all_adapters().values() if each.name in installed or not removing]
    return [Choice(each.name, each.title, each.name in ticked) for each in shown]


def _default_clients(ws: Workspace, installed: list[str]) -> list[str]:
    if configured := load_settings(ws).clients:
        return parse_clients(configured)
    return [
        name for name, adapter in all_adapters().items() if name in installed or is_detected(adapter, ws.env)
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
    site, extras = site_for(ws, scope, project_root), ["aliases"] * aliases + ["mcp"] * mcp
    if mcp:
        require_extra("mcp", "mcp")
    old = load_ledger(site)
    if compare_versions(old.version) > 0:
        raise Refusal(
            f"memory-bank {old.version} made this install, and this is {VERSION}. Upgrade, or "
            "uninstall first."
        )
    chosen = _default_clients(ws, old.clients) if clients is None else parse_clients(clients)
    if not chosen:
        raise BadUsage(
            f"No coding client was detected. Name yours with --clients: {', '.join(all_adapters())}, or all."
        )
    # One project's language must not become the language of a user's every project.
    preferred = (
        load_settings(ws).language
        if site.scope == "project"
        else load_settings(_outside_projects(ws)).language
    )
    asked = replace(
        old,
        version=VERSION,
        targets=_targets(ws, site, old, chosen, extras),
        language=language or old.language or preferred,
        rules=rules or old.rules,
        launcher=find_launcher(old.launcher) if site.scope == "user" else "",
    )
    hooks = [post_commit.hook_file(site.project)] if git_hook else []
    asked.git_hooks = sorted({*old.git_hooks, *hooks}) if site.scope == "user" else []
    more = [
        Change(path=path, action=post_commit.add(path, find_launcher(old.launcher), dry_run))
        for path in hooks
    ]
    done = "Would install" if dry_run else "Installed"
    return _carry_out(ws, site, old, asked, chosen, dry_run, f"{done} for", _steps(ws, site, chosen), more)


def _targets(ws: Workspace, site: Site, old: Ledger, chosen: list[str], extras: list[str]) -> list[Target]:
    """What was installed before stays, with its extras. A client whose folder has moved gets a second
    target."""
    targets = list(old.targets)
    for name in chosen:
        folders = resolve_folders(all_adapters()[name], ws.env) if site.scope == "user" else {}
        same = next(
            (each for each in targets if each.client == name and each.folders.items() <= folders.items()),
            None,
        )
        target = Target(name, folders, sorted({*extras, *(same.extras if same else ())}))
        targets = [target if each is same else each for each in targets] if same else [*targets, target]
    return targets


def _outside_projects(ws: Workspace) -> Workspace:
    return ws._replace(project=ws.everywhere.root, team=None, private=ws.everywhere)


def uninstall(
    ws: Workspace,
    clients: str | None = None,
    scope: str | None = None,
    project_root: str | None = None,
    dry_run: bool = False,
) -> Result[Installed]:
    site = site_for(ws, scope, project_root)
    old = load_ledger(site)
    chosen = [name for name in old.clients if clients is None or name in parse_clients(clients)]
    asked = replace(old, targets=[target for target in old.targets if target.client not in chosen])
    other = site._replace(scope="project" if site.scope == "user" else "user")
    steps = [f"There is also a {other.scope} install: `memory-bank uninstall --scope {other.scope}`."]
    if not asked.targets and site.scope == "user" and not dry_run:
        files.save({fault_log(ws.env): None})
    in_project = site.scope == "project" and git.find_checkout(site.project)
    hooks = (
        []
        if asked.targets
        else [post_commit.hook_file(site.project)]
        if in_project
        else old.git_hooks * (site.scope == "user")
    )
    more = [Change(path=path, action=post_commit.remove(path, dry_run)) for path in hooks]
    done = "Would uninstall" if dry_run else "Uninstalled"
    return _carry_out(
        ws, site, old, asked, chosen, dry_run, f"{done} from", steps * os.path.exists(other.ledger_path), more
    )


def _carry_out(
    ws: Workspace,
    site: Site,
    old: Ledger,
    asked: Ledger,
    chosen: list[str],
    dry_run: bool,
    done: str,
    steps: list[str],
    more: list[Change],
) -> Result[Installed]:
    found = engine.diff(site, old, asked)
    made = [
        (each.path, each.action) for each in (found.changes if dry_run else engine.apply(site, old, found))
    ]
    made += [(each["path"], each["action"]) for each in more if each["action"]]
    data = Installed(
        changes=[Change(path=files.relative(path, site.project), action=action) for path, action in made],
        clients=chosen,
        kept=list(dict.fromkeys(found.kept + found.wanted.remarks)),
        problems=[f"{path} was left untouched: {cause}" for path, cause in found.failures],
        steps=steps,
    )
    titles = ", ".join(all_adapters()[name].title for name in chosen)
    tally = (
        counted(len(made), "file") + (" would change" if dry_run else " changed")
        if made
        else "nothing to change"
    )
    lines = [
        f"{done} {titles} ({site.scope} scope): {tally}."
        if chosen or made
        else f"Nothing to uninstall in {site.scope} scope."
    ]
    lines += _change_lines(data["changes"])
    sections = {
        "Left as it was:": data["kept"],
        "Not done; fix these and run it again:": data["problems"],
        "Next:": steps,
    }
    lines += [
        line
        for title, items in sections.items()
        if items
        for line in ("", title, *(f"- {each}" for each in items))
    ]
    return Result(
        data, "\n".join(lines).replace(home_folder(ws.env) + os.sep, "~" + os.sep), ok=not found.failures
    )


def _change_lines(changes: list[Change]) -> list[str]:
    """One line for each file, except that a skill's references go with its folder."""
    marker = "/skills/mb/"
    shown = [
        (each["action"], "".join(each["path"].replace(os.sep, "/").partition(marker)[:2])) for each in changes
    ]
    return [f"  {action:<6} {os.path.normpath(path)}" for action, path in dict.fromkeys(shown)]


def _steps(ws: Workspace, site: Site, chosen: list[str]) -> list[str]:
    adapters = [all_adapters()[name] for name in chosen]
    launcher, on_path = find_launcher(), shutil.which(PROGRAM, path=ws.env.get("PATH", ""))
    steps = []
    if not on_path or os.path.realpath(on_path) != os.path.realpath(launcher):
        steps.append(
            f"Put {os.path.dirname(launcher)} first on PATH in your shell profile: agents run "
            f"`{PROGRAM}` by name."
        )
    rules = os.path.join(site.own_folder, RULES)
    steps += [
        f"{each.title}: {each.steps[site.scope].format(rules=rules)}"
        for each in adapters
        if site.scope in each.steps
    ]
    if any(find_leftovers(home_folder(ws.env), site.project)):
        steps.append("memory-bank-skill is installed too. `memory-bank doctor` explains how to switch.")
    if site.scope == "project":
        steps.append("Commit these files. Teammates need memory-bank on their machines too.")
    if ws.project_bank is None:
        steps.append("Run `memory-bank init` in each project that should have a memory.")
    typed = " or ".join(f"`{command}`" for command in dict.fromkeys(each.command for each in adapters))
    return [*steps, f"Start a new chat. {typed} lists what you can ask for."]

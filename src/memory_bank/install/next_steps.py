"""What the user must still do after `install` or `uninstall`."""

import os
import shutil

from memory_bank.bank.workspace import Workspace
from memory_bank.base.folders import home_folder
from memory_bank.install.adapters import all_adapters
from memory_bank.install.launcher import PROGRAM, find_launcher
from memory_bank.install.ledger import Site
from memory_bank.install.leftovers import find_leftovers
from memory_bank.install.record import RULES


def steps_after_install(ws: Workspace, site: Site, clients: list[str]) -> list[str]:
    steps = []
    launcher = find_launcher()
    on_path = shutil.which(PROGRAM, path=ws.env.get("PATH", ""))
    if not on_path or os.path.realpath(on_path) != os.path.realpath(launcher):
        steps.append(
            f"Put {os.path.dirname(launcher)} first on PATH in your shell profile: "
            f"agents run `{PROGRAM}` by name."
        )
    adapters = [all_adapters()[name] for name in clients]
    rules_file = os.path.join(site.own_folder, RULES)
    for adapter in adapters:
        if step := adapter.steps.get(site.scope):
            steps.append(f"{adapter.title}: {step.format(rules=rules_file)}")
    if any(find_leftovers(home_folder(ws.env), site.project)):
        steps.append("memory-bank-skill is installed too. `memory-bank doctor` explains how to switch.")
    if site.scope == "project":
        steps.append("Commit these files. Teammates need memory-bank on their machines too.")
    if ws.project_bank is None:
        steps.append("Run `memory-bank init` in each project that should have a memory.")
    commands = dict.fromkeys(f"`{adapter.command}`" for adapter in adapters)
    steps.append(f"Start a new chat. {' or '.join(commands)} lists what you can ask for.")
    return steps


def steps_after_uninstall(site: Site) -> list[str]:
    other = site._replace(scope="project" if site.scope == "user" else "user")
    if not os.path.exists(other.ledger_path):
        return []
    return [f"There is also a {other.scope} install: `memory-bank uninstall --scope {other.scope}`."]

"""What the user must still do after `install` or `uninstall`."""

import os
import shutil
from collections.abc import Iterator

from memory_bank.bank.workspace import Workspace
from memory_bank.base.folders import home_folder
from memory_bank.install.adapters import all_adapters
from memory_bank.install.disablers import new_hooks_to_trust
from memory_bank.install.launcher import PROGRAM, find_launcher
from memory_bank.install.ledger import Site
from memory_bank.install.leftovers import find_leftovers
from memory_bank.install.pieces import Piece
from memory_bank.install.record import RULES


def steps_after_install(ws: Workspace, site: Site, clients: list[str], pieces: list[Piece]) -> list[str]:
    steps = []
    launcher = find_launcher()
    on_path = shutil.which(PROGRAM, path=ws.env.get("PATH", ""))
    if not on_path or os.path.realpath(on_path) != os.path.realpath(launcher):
        steps.append(
            f"Put {os.path.dirname(launcher)} first on PATH in your shell profile: "
            f"agents run `{PROGRAM}` by name."
        )
    adapters = [all_adapters()[name] for name in clients]
    steps += _steps_in_clients(site, clients, pieces)
    if any(find_leftovers(home_folder(ws.env), site.project)):
        steps.append("memory-bank-skill is installed too. `memory-bank doctor` explains how to switch.")
    if site.scope == "project":
        steps.append("Commit these files. Teammates need memory-bank on their machines too.")
    if ws.project_bank is None:
        steps.append("Run `memory-bank init` in each project that should have a memory.")
    commands = dict.fromkeys(f"`{adapter.command}`" for adapter in adapters)
    steps.append(f"Start a new chat. {' or '.join(commands)} lists what you can ask for.")
    return steps


def _steps_in_clients(site: Site, clients: list[str], pieces: list[Piece]) -> Iterator[str]:
    """An upgrade reaches every installed client, also those that were not named this time."""
    rules_file = os.path.join(site.own_folder, RULES)
    for name, adapter in all_adapters().items():
        if events := new_hooks_to_trust(name, pieces):
            hooks = "hook" if len(events) == 1 else "hooks"
            yield (
                f"{adapter.title}: trust the new {hooks} on {' and '.join(events)} (/hooks). "
                "Until then it runs only the others."
            )
        elif name in clients and (step := adapter.steps.get(site.scope)):
            yield f"{adapter.title}: {step.format(rules=rules_file)}"


def steps_after_uninstall(site: Site) -> list[str]:
    other = site._replace(scope="project" if site.scope == "user" else "user")
    if not os.path.exists(other.ledger_path):
        return []
    return [f"There is also a {other.scope} install: `memory-bank uninstall --scope {other.scope}`."]

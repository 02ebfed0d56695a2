"""What the user must still do after `install` or `uninstall`."""

import os
import shutil
from collections.abc import Iterator

from memory_bank.bank.wording import Translator
from memory_bank.bank.workspace import Workspace
from memory_bank.base.folders import home_folder
from memory_bank.install.adapters import all_adapters
from memory_bank.install.disablers import new_hooks_to_trust
from memory_bank.install.launcher import PROGRAM, find_launcher
from memory_bank.install.ledger import Site
from memory_bank.install.leftovers import find_leftovers
from memory_bank.install.pieces import Piece
from memory_bank.install.record import RULES


def steps_after_install(
    ws: Workspace, site: Site, clients: list[str], pieces: list[Piece], _: Translator
) -> list[str]:
    steps = _steps_for_path(ws, _)
    adapters = [all_adapters()[name] for name in clients]
    steps += _steps_in_clients(site, clients, pieces, _)
    if any(find_leftovers(home_folder(ws.env), site.project)):
        steps.append(_("memory-bank-skill is installed too. `memory-bank doctor` explains how to switch."))
    if site.scope == "project":
        steps.append(_("Commit these files. Teammates need memory-bank on their machines too."))
    if ws.project_bank is None:
        steps.append(_("Run `memory-bank init` in each project that should have a memory."))
    commands = dict.fromkeys(f"`{adapter.command}`" for adapter in adapters)
    steps.append(
        _("Start a new chat. {command} lists what you can ask for.", command=_(" or ").join(commands))
    )
    return steps


def steps_without_a_client(ws: Workspace, _: Translator) -> list[str]:
    return [
        *_steps_for_path(ws, _),
        _(
            "Once you have a client, run `memory-bank install` with the same options. "
            "Or name it now with --clients: {clients}.",
            clients=", ".join(all_adapters()),
        ),
        _("Run `memory-bank init` in each project that should have a memory."),
    ]


def _steps_for_path(ws: Workspace, _: Translator) -> list[str]:
    launcher = find_launcher()
    on_path = shutil.which(PROGRAM, path=ws.env.get("PATH", ""))
    if on_path and os.path.realpath(on_path) == os.path.realpath(launcher):
        return []
    return [
        _(
            "Put {folder} first on PATH in your shell profile: agents run `memory-bank` by name.",
            folder=os.path.dirname(launcher),
        )
    ]


def _steps_in_clients(site: Site, clients: list[str], pieces: list[Piece], _: Translator) -> Iterator[str]:
    """An upgrade reaches every installed client, also those that were not named this time."""
    rules_file = os.path.join(site.own_folder, RULES)
    for name, adapter in all_adapters().items():
        if events := new_hooks_to_trust(name, pieces):
            hooks = _("hook") if len(events) == 1 else _("hooks")
            yield _(
                "{client}: trust the new {hooks} on {events} (/hooks). Until then it runs only the others.",
                client=adapter.title,
                hooks=hooks,
                events=_(" and ").join(events),
            )
        elif name in clients and (step := adapter.steps.get(site.scope)):
            yield f"{adapter.title}: {_(step, rules=rules_file)}"


def steps_after_uninstall(site: Site, _: Translator) -> list[str]:
    other = site._replace(scope="project" if site.scope == "user" else "user")
    if not os.path.exists(other.ledger_path):
        return []
    return [_("There is also a {scope} install: `memory-bank uninstall --scope {scope}`.", scope=other.scope)]

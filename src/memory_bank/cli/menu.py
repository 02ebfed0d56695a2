"""The questions that `install` and `uninstall` ask on a terminal."""

import sys
from typing import Any

from memory_bank.bank.workspace import Workspace
from memory_bank.base.errors import Refusal
from memory_bank.commands.install import client_choices

NOTHING_CHOSEN = "No client was chosen, so nothing was changed."


def ask(ws: Workspace, verb: str, options: dict[str, Any]) -> dict[str, Any]:
    """The options, with the clients filled in unless a flag gave them."""
    if options["clients"] or not (sys.stdin.isatty() and sys.stdout.isatty()):
        return options
    choices = client_choices(ws, options["scope"], options["project_root"], removing=verb == "uninstall")
    if not choices:
        return options
    import questionary

    boxes = [questionary.Choice(each.title, each.name, checked=each.ticked) for each in choices]
    question = (
        "Install memory-bank into which clients?"
        if verb == "install"
        else "Remove memory-bank from which clients?"
    )
    if not (chosen := questionary.checkbox(question, choices=boxes).unsafe_ask()):
        raise Refusal(NOTHING_CHOSEN)
    return {**options, "clients": ",".join(chosen)}

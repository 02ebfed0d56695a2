"""The questions that `install` and `uninstall` ask on a terminal."""

import sys
from typing import Any

from memory_bank.bank.workspace import Workspace
from memory_bank.base.errors import Refusal
from memory_bank.commands.install import client_choices

QUESTIONS = {
    "install": "Install memory-bank into which clients?",
    "uninstall": "Remove memory-bank from which clients?",
}
NOTHING_CHOSEN = "No client was chosen, so nothing was changed."


def ask(ws: Workspace, verb: str, options: dict[str, Any]) -> dict[str, Any]:
    """The options, with the clients filled in unless a flag gave them."""
    if options["clients"] or not (sys.stdin.isatty() and sys.stdout.isatty()):
        return options
    choices = client_choices(ws, options["scope"], options["project_root"], removing=verb == "uninstall")
    if not choices:
        return options
    import questionary

    boxes = [questionary.Choice(choice.title, choice.name, checked=choice.ticked) for choice in choices]
    chosen = questionary.checkbox(QUESTIONS[verb], choices=boxes).unsafe_ask()
    if not chosen:
        raise Refusal(NOTHING_CHOSEN)
    return {**options, "clients": ",".join(chosen)}

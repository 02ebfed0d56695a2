"""The questions that `install` and `uninstall` ask on a terminal."""

import sys
from typing import Any

from memory_bank.bank.wording import Translator
from memory_bank.bank.workspace import Workspace
from memory_bank.base.errors import Refusal
from memory_bank.commands.install import client_choices, menu_language


def ask(ws: Workspace, verb: str, options: dict[str, Any]) -> dict[str, Any]:
    """The options, with the clients filled in unless a flag gave them."""
    if options["clients"] or not (sys.stdin.isatty() and sys.stdout.isatty()):
        return options
    choices = client_choices(ws, options["scope"], options["project_root"], removing=verb == "uninstall")
    if not choices:
        return options
    import questionary

    boxes = [questionary.Choice(choice.title, choice.name, checked=choice.ticked) for choice in choices]
    _ = Translator(menu_language(ws, options["scope"], options["project_root"], options.get("language")))
    if verb == "uninstall":
        question = _("Remove memory-bank from which clients?")
    else:
        question = _("Install memory-bank into which clients?")
    keys = _("(arrows move, space selects, a selects all, enter confirms)")
    chosen = questionary.checkbox(question, choices=boxes, instruction=keys).unsafe_ask()
    none_detected = not any(choice.ticked for choice in choices)
    if not chosen and none_detected and options.get("if_detected"):
        return options
    if not chosen:
        raise Refusal(_("No client was chosen, so nothing was changed."))
    return {**options, "clients": ",".join(chosen)}

"""The language of the page."""

from memory_bank.bank.settings import load_settings
from memory_bank.bank.wording import Translator
from memory_bank.bank.workspace import Workspace
from memory_bank.base.errors import Refusal
from memory_bank.install.record import chosen_language


def translator_for(ws: Workspace) -> Translator:
    try:
        return Translator(chosen_language(ws, load_settings(ws)))
    except Refusal:
        return Translator("")  # the page must open, to show what is wrong with the settings

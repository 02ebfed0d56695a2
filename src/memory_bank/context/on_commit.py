"""A commit, from the optional git hook."""

from memory_bank.bank.workspace import Workspace
from memory_bank.context.moment import Moment


def answer(ws: Workspace, moment: Moment) -> str:
    from memory_bank.bank.settings import load_settings
    from memory_bank.review.candidates import redraft

    if ws.project_bank and load_settings(ws).auto_capture != "off":
        redraft(ws)
    return ""

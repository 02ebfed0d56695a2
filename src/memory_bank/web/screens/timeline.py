"""Sessions, conversations and daily pages."""

from memory_bank.bank.workspace import Workspace
from memory_bank.commands import daily
from memory_bank.web.screens.screen import Done, Fields, Screen, found_hits


def timeline(ws: Workspace, fields: Fields) -> Screen:
    return Screen("timeline", found_hits(ws, fields, types=["session,conversation,daily"], archived=True))


def write_daily(ws: Workspace, fields: Fields) -> Done:
    return Done(daily.run(ws).footer or "Nothing is recorded for today.", "timeline")

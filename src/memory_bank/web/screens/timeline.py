"""Sessions, conversations and daily pages."""

from memory_bank.bank.workspace import Workspace
from memory_bank.commands import daily
from memory_bank.web.language import translator_for
from memory_bank.web.screens.screen import Done, Fields, Screen, found_hits


def timeline(ws: Workspace, fields: Fields) -> Screen:
    return Screen("timeline", found_hits(ws, fields, types=["session,conversation,daily"], archived=True))


def write_daily(ws: Workspace, fields: Fields) -> Done:
    _ = translator_for(ws)
    if path := daily.run(ws).data["path"]:
        return Done(_("Saved, only for you, as `{path}`.", path=path), "timeline")
    return Done(_("Nothing is recorded for today."), "timeline")

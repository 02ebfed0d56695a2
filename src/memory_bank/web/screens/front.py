"""The overview."""

from memory_bank.bank.model import RECORD_TYPES
from memory_bank.bank.workspace import Workspace
from memory_bank.commands import search
from memory_bank.web import overview
from memory_bank.web.language import translator_for
from memory_bank.web.screens.screen import Fields, Screen

RECENT_RECORDS = 6


def front(ws: Workspace, fields: Fields) -> Screen:
    types = [kind for kind in RECORD_TYPES if kind != "task"]
    recent = search.list_entries(ws, limit=RECENT_RECORDS, types=types).data["hits"]
    return Screen("overview", {"overview": overview.run(ws, translator_for(ws)), "recent": recent})

"""Records whose code has changed."""

from memory_bank.bank.workspace import Workspace
from memory_bank.commands import confirm
from memory_bank.web.screens.screen import Done, Fields


def confirm_one(ws: Workspace, fields: Fields) -> Done:
    name = fields.get("id", "")
    return Done(confirm.run(ws, name).text, "record", {"id": name})

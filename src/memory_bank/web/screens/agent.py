"""What the agent sees."""

from memory_bank.bank.workspace import Workspace
from memory_bank.base.markdown import size
from memory_bank.commands import recall
from memory_bank.context import brief
from memory_bank.context.opening import preview
from memory_bank.web.screens.screen import Fields, Screen, paged


def agent(ws: Workspace, fields: Fields) -> Screen:
    text = preview(ws)
    log = recall.run(ws, log=True).data["log"]
    tried = recall.run(ws, fields["q"], explain=True).data if "q" in fields else None
    values = {"brief": text, "size": size(text), "budget": brief.BUDGET, "tried": tried}
    return Screen("agent", values | paged(log, fields))

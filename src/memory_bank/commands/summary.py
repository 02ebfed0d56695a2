"""`summary`: a pull request's description. It runs none of the project's commands."""

from typing import TypedDict

from memory_bank.bank.block import defuse
from memory_bank.bank.workspace import Workspace
from memory_bank.commands.result import Result
from memory_bank.work.branch_changes import branch_base, changes_since
from memory_bank.work.summary import describe_branch


class Summary(TypedDict):
    text: str
    base: str  # the commit after which it starts


def run(ws: Workspace, since: str | None = None) -> Result[Summary]:
    base = branch_base(ws, since)
    # It is piped to a host as it is, so it has no marked block around it.
    text = defuse(describe_branch(ws, changes_since(ws, base)))
    if not text:
        start = base[:7] or "the start"
        ws.tell(f"No plan, decision, task or session is new since {start}. --since REF starts earlier.")
    return Result(Summary(text=text, base=base), text)

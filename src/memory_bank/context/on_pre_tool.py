"""A tool is about to run."""

from memory_bank.bank.workspace import Activity, Workspace
from memory_bank.context.guards import Attempt, denials


def answer(ws: Workspace, attempt: Attempt, client: str, call: str) -> str:
    """Why it must not, or nothing."""
    found = denials(ws, attempt)
    if not found:
        return ""
    from memory_bank.context.denial import denial_text, log_denial

    log_denial(ws, found[0], client, call)
    ws.activity.append(Activity("denial", found[0].rule.title))
    return denial_text(found[0])

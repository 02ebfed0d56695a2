"""The brief's line about candidate lessons."""

from memory_bank.bank.local import read_json, state_path
from memory_bank.bank.workspace import Workspace
from memory_bank.base.markdown import counted
from memory_bank.search import timeline
from memory_bank.search.store import Index


def candidates_waiting(ws: Workspace, db: Index) -> str:
    """The count is from when candidates were last drafted: grouping them takes too long for a hook."""
    drafted = read_json(state_path(ws, "candidates.json"))
    count = drafted.get("waiting")
    if isinstance(count, int) and count:
        return f"{counted(count, 'candidate lesson')} to review: `/mb reconcile`."
    keys = drafted.get("keys")
    seen = set(map(str, keys)) if isinstance(keys, list) else set()
    recent = timeline.conversations_with_leads(db, 20)
    if not recent:
        return ""
    from memory_bank.history.leads import stored_leads

    if any(lead.key not in seen for entry in recent for lead in stored_leads(entry.details.leads)):
        return "There are candidate lessons to review: `/mb reconcile`."
    return ""

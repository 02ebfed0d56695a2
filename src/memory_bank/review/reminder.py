"""The brief's line about candidate lessons."""

from memory_bank.bank.local import read_json, state_path
from memory_bank.bank.workspace import Workspace
from memory_bank.base.markdown import counted
from memory_bank.search import timeline
from memory_bank.search.store import Index

RECENT_CONVERSATIONS = 20
MOST_GROUPED = 100  # conversations: grouping all of them takes too long for a hook


def candidates_waiting(ws: Workspace, db: Index) -> str:
    """Nothing unless one is ready. The count is from when candidates were last drafted."""
    drafted = read_json(state_path(ws, "candidates.json"))
    count = drafted.get("ready")
    keys = drafted.get("keys")
    if not isinstance(count, int) or not isinstance(keys, list):
        count = 0
        keys = []
    if not count and _has_new_leads(db, set(map(str, keys))):
        from memory_bank.review.candidates import unreviewed

        count = sum(group.ready for group in unreviewed(ws, db, MOST_GROUPED))
    return f"{counted(count, 'candidate lesson')} ready to review: `/mb reconcile`." if count else ""


def _has_new_leads(db: Index, seen: set[str]) -> bool:
    recent = timeline.conversations_with_leads(db, RECENT_CONVERSATIONS)
    if not recent:
        return False
    from memory_bank.history.leads import stored_leads

    leads = (lead for entry in recent for lead in stored_leads(entry.details.leads))
    return any(lead.key not in seen and lead.kind != "correction" for lead in leads)

"""What the brief says about captured conversations."""

from collections.abc import Iterator, Set

from memory_bank.bank.local import read_json, state_path
from memory_bank.bank.model import Entry
from memory_bank.bank.workspace import Workspace
from memory_bank.base.budget import Section
from memory_bank.base.markdown import counted, shorten
from memory_bank.history.conversations import Line, Part, read_lines
from memory_bank.history.leads import stored_leads
from memory_bank.search import catalog, timeline
from memory_bank.search.relevance import telling_terms
from memory_bank.search.store import Index
from memory_bank.search.terms import query_terms


def unfinished_conversations(db: Index, branch: str, own_session: Set[str]) -> Iterator[Section]:
    """The last two that no `done` has followed. One that changed or ran something beats a question."""
    last = timeline.last_session(db, branch)
    found = [
        (entry, lines)
        for entry in timeline.conversations_after(db, last.time if last else 0, 20)
        if not entry.details.closed and entry.details.session not in own_session
        for lines in [read_lines(catalog.text_of(db, entry))]
        if _acted(lines) or telling_terms(query_terms(entry.title, keep_empty_words=False))
    ]
    earlier = next((each for each in found[1:] if _acted(each[1])), None)
    for (entry, lines), share in zip(filter(None, [*found[:1], earlier]), (600, 0), strict=False):
        shown = [shorten(line.text, 320) for line in lines if line.part is not Part.ALSO_ASKED]
        yield Section(
            _title(entry),
            shown,
            share,
            500 + share * 2,
            f"More of that conversation: `memory-bank show {entry.id}`",
        )


def _acted(lines: list[Line]) -> bool:
    return any(line.part in (Part.FILES, Part.TRIED, Part.RAN) for line in lines)


def _title(entry: Entry) -> str:
    facts = (entry.details.client, entry.created[:16].replace("T", " "), entry.details.branch)
    return f"Unfinished conversation, unreviewed ({shorten(', '.join(filter(None, facts)), 120)}; no `done`)"


def candidates_waiting(ws: Workspace, db: Index) -> str:
    """The count is from when candidates were last drafted: grouping them takes too long for a hook."""
    drafted = read_json(state_path(ws, "candidates.json"))
    if isinstance(count := drafted.get("waiting"), int) and count:
        return f"{counted(count, 'candidate lesson')} to review: `/mb reconcile`."
    reviewed = drafted.get("keys")
    seen = set(map(str, reviewed)) if isinstance(reviewed, list) else set()
    recent = timeline.conversations_with_leads(db, 20)
    if any(lead.key not in seen for entry in recent for lead in stored_leads(entry.details.leads)):
        return "There are candidate lessons to review: `/mb reconcile`."
    return ""

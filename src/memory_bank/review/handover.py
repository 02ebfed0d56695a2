"""What the brief says about captured conversations."""

from collections.abc import Iterator, Set
from typing import NamedTuple

from memory_bank.bank.model import Entry
from memory_bank.base.budget import Section
from memory_bank.base.markdown import shorten
from memory_bank.history.conversations import Line, Part, read_lines
from memory_bank.search import catalog, timeline
from memory_bank.search.relevance import telling_terms
from memory_bank.search.store import Index
from memory_bank.search.terms import query_terms


class _Unfinished(NamedTuple):
    entry: Entry
    lines: list[Line]

    @property
    def acted(self) -> bool:
        return any(line.part in (Part.FILES, Part.TRIED, Part.RAN) for line in self.lines)


def unfinished_conversations(db: Index, branch: str, own_session: Set[str]) -> Iterator[Section]:
    """The last two that no `done` has followed. One that changed or ran something beats a question."""
    found = list(_unfinished(db, branch, own_session))
    if not found:
        return
    newest, *older = found
    yield _section(newest, share=600, most=1700)
    if earlier := next((conversation for conversation in older if conversation.acted), None):
        yield _section(earlier, share=0, most=500)


def _unfinished(db: Index, branch: str, own_session: Set[str]) -> Iterator[_Unfinished]:
    """Newest first, without those that were only small talk."""
    last = timeline.last_session(db, branch)
    for entry in timeline.conversations_after(db, last.time if last else 0, 20):
        details = entry.details
        if details.closed or details.session in own_session:
            continue
        conversation = _Unfinished(entry, read_lines(catalog.text_of(db, entry)))
        if conversation.acted or telling_terms(query_terms(entry.title, keep_empty_words=False)):
            yield conversation


def _section(conversation: _Unfinished, share: int, most: int) -> Section:
    lines = [shorten(line.text, 320) for line in conversation.lines if line.part is not Part.ALSO_ASKED]
    rest = f"More of that conversation: `memory-bank show {conversation.entry.id}`"
    return Section(_title(conversation.entry), lines, share=share, most=most, rest=rest)


def _title(entry: Entry) -> str:
    facts = (entry.details.client, entry.created[:16].replace("T", " "), entry.details.branch)
    return f"Unfinished conversation, unreviewed ({shorten(', '.join(filter(None, facts)), 120)}; no `done`)"

"""The thread that some words name, as in `start "fish escaping"`."""

from memory_bank.bank.model import Entry, EntryType
from memory_bank.bank.scopes import PROJECT_SCOPES
from memory_bank.search import catalog, rank, timeline
from memory_bank.search.filters import Filters
from memory_bank.search.relevance import telling_terms
from memory_bank.search.store import Index
from memory_bank.search.terms import is_unspaced, query_terms
from memory_bank.work.branches import USUAL_TRUNKS
from memory_bank.work.threads import MOST_OF_A_KIND, Thread, threads_at

CONSIDERED = 30
NEEDED_SHARE = 0.5  # more than this of the words, or of a title


def thread_named(db: Index, topic: str, own_id: str, *, with_conversations: bool) -> Thread | None:
    """By its ID, or by most of the words. Of those that fit equally well, the newest."""
    types: list[EntryType] = ["session", "conversation"] if with_conversations else ["session"]
    by_id = catalog.with_id(db, topic.strip())
    if by_id and by_id.type in types:
        return threads_at(db, [by_id])[0]
    wanted = _words(topic)
    if not wanted:
        return None
    among = Filters(types=types, scopes=PROJECT_SCOPES, without_statuses=("conflicted",))
    entries = [match.entry for match in rank.search(db, topic, among, CONSIDERED)]
    # The index does not hold branch names, and ranks without regard to age.
    entries += catalog.entries(db, among, MOST_OF_A_KIND)
    fits: dict[Entry, float] = {}
    for entry in entries:
        if entry.id != own_id and (fit := _fit(wanted, entry)) and (latest := _latest(db, entry)):
            fits[latest] = max(fit, fits.get(latest, 0))
    if not fits:
        return None
    best = max(fits, key=lambda entry: (fits[entry], timeline.trusted_time(entry)))
    return threads_at(db, [best])[0]


def _latest(db: Index, entry: Entry) -> Entry | None:
    """A conversation that ran `done` is told by its session."""
    if entry.type == "session":
        return entry
    session = timeline.last_session_of(db, entry.id)
    if entry.details.closed or (session and session.time >= entry.time):
        return session
    return entry


def _words(text: str) -> set[str]:
    return telling_terms(query_terms(text, keep_empty_words=False))


def _fit(wanted: set[str], entry: Entry) -> float:
    """From 0, if the words do not name it, to 1."""
    details = entry.details
    title = _words(entry.title)
    branch = "" if details.branch in USUAL_TRUNKS else details.branch
    shared = wanted & (title | _words(f"{details.next[:300]} {branch}"))
    if not shared:
        return 0
    # A pair of Chinese characters that is missing may only straddle two words.
    missing = sum(0.5 if is_unspaced(term) else 1 for term in wanted - shared)
    share = len(shared) / (len(shared) + missing)
    in_title = len(wanted & title)
    has_most_of_title = in_title > 1 and in_title > NEEDED_SHARE * len(title)
    return share if share > NEEDED_SHARE or has_most_of_title else 0

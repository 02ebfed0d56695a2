"""Finding records that say the same twice."""

from memory_bank.bank.model import Entry
from memory_bank.search import catalog
from memory_bank.search.filters import KNOWLEDGE
from memory_bank.search.similar import alike
from memory_bank.search.store import Index
from memory_bank.search.terms import query_terms

LEAST_LIKENESS = 0.6
COMPARED_CHARACTERS = 2000


def near_duplicates(db: Index) -> list[tuple[Entry, Entry]]:
    """In pairs, the older one first."""
    entries = catalog.entries(db, KNOWLEDGE._replace(scopes=("team", "private", "global")))[::-1]
    terms = [_terms(db, entry) for entry in entries]
    return [(entries[older], entries[newer]) for older, newer in alike(terms, LEAST_LIKENESS)]


def _terms(db: Index, entry: Entry) -> set[str]:
    text = catalog.text_of(db, entry)[:COMPARED_CHARACTERS]
    return set(query_terms(f"{entry.title} {text}"))

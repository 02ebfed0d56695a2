"""Which of the map's sections answer a search. They name so many files that most words are in one."""

import os
import re
from contextlib import suppress

from memory_bank.bank.model import Entry
from memory_bank.base import files
from memory_bank.base.errors import Refusal
from memory_bank.search import catalog
from memory_bank.search.common_words import COMMON
from memory_bank.search.filters import Filters
from memory_bank.search.store import Index
from memory_bank.search.terms import query_terms, terms, terms_of
from memory_bank.search.vocabulary import EVERYDAY

MEASURED = r"(?s)<!-- memory-bank map\b.*<!-- /memory-bank map"
PATH = r"[^\s`]*(?:/|\w\.[A-Za-z])[^\s`]*"
# In "what tech does this codebase use?" they only point at the project.
THE_PROJECT = "app codebase depend overview repo repository tech written"
OWN_HITS_FIRST = 3
MOST_NAMED = 3
MOST_MENTIONS = 2


def measured_sections(db: Index, filters: Filters) -> list[Entry]:
    """Those that `map` wrote. What people add below them ranks like any record."""
    by_page: dict[str, list[Entry]] = {}
    for entry in catalog.entries(db, filters._replace(types=["map"])):
        by_page.setdefault(entry.path, []).append(entry)
    measured = []
    for path, entries in sorted(by_page.items()):
        lines = _measured_lines(path)
        measured += [entry for entry in entries if lines and (entry.line == 1 or entry.line in lines)]
    return sorted(measured, key=lambda entry: (entry.path, entry.line))


def _measured_lines(path: str) -> range:
    with suppress(OSError, Refusal):
        text = files.read_text(path)
        if found := re.search(MEASURED, text):
            return range(text.count("\n", 0, found.start()) + 1, text.count("\n", 0, found.end()) + 1)
    return range(0)


def with_map_in_its_place(db: Index, query: str, ranked: list[Entry], measured: list[Entry]) -> list[Entry]:
    """Sections that the query names follow the best records, and those that mention it come last."""
    asked = set(query_terms(query))
    topic = asked - terms_of(EVERYDAY) - terms_of(THE_PROJECT) or asked
    own = [entry for entry in ranked if entry not in measured]
    # A page's first entry holds only its title.
    sections = [entry for entry in measured if entry.line > 1]
    named = [entry for entry in sections if _is_named(entry, topic)]
    named.sort(key=lambda entry: -len(asked.intersection(terms(entry.title))))
    mentions = [
        entry
        for entry in ranked
        if entry in sections and entry not in named and _mentions(db, entry, query.strip(), topic)
    ]
    return [*own[:OWN_HITS_FIRST], *named[:MOST_NAMED], *own[OWN_HITS_FIRST:], *mentions[:MOST_MENTIONS]]


def _is_named(entry: Entry, topic: set[str]) -> bool:
    """By its heading or its page, as "Languages" is by "stack"."""
    page = os.path.splitext(os.path.basename(entry.path))[0]
    shared = topic.intersection(terms(f"{page} {entry.title}"))
    if topic.isdisjoint(terms(page)):
        return len(shared) * 2 > len(topic)
    return len(shared) * 2 >= len(topic)


def _mentions(db: Index, entry: Entry, query: str, topic: set[str]) -> bool:
    """Whether one line has the whole topic, outside file names unless the query is one."""
    _, text = catalog.placed_text_of(db, entry)
    if re.fullmatch(PATH, query):
        return query in text
    if len(topic) == 1 and topic <= terms_of(COMMON) | terms_of(EVERYDAY):
        return False
    lines = re.sub(PATH, " ", text).split("\n")
    return any(topic.issubset(terms(f"{entry.title} {line}")) for line in lines)

"""A verdict's reason for a person to read: in the record's own words, so it holds nothing of the prompt."""

import re
from collections.abc import Sequence

from memory_bank.search import catalog
from memory_bank.search.store import Index
from memory_bank.search.terms import TOKEN, is_unspaced, stemmed, words
from memory_bank.search.verdict import Verdict


def reason(db: Index, verdict: Verdict) -> str:
    if not verdict.shared:
        return verdict.why
    spaced = {term for term in verdict.shared if not is_unspaced(term)}
    spelled = _spellings(f"{verdict.entry.title} {verdict.entry.tags}", spaced)
    if missing := spaced - spelled.keys():
        spelled |= _spellings(catalog.text_of(db, verdict.entry), missing)
    shared = dict.fromkeys(spelled.get(term, term) for term in _pairs_joined(verdict.shared))
    return f"shares {', '.join(shared)}; {verdict.why}"


def _spellings(text: str, terms: set[str]) -> dict[str, str]:
    """The first word of the text for each term. Only likely words are stemmed: a stem starts as they do."""
    initials = {term[0] for term in terms}
    written: dict[str, str] = {}
    for token in dict.fromkeys(re.findall(TOKEN, text)):
        parts = words(token)
        for word in parts:
            if word[0] in initials:
                # Versions, compounds and accented words are not indexed as they are written.
                is_whole = "." in token or (word == parts[-1] and not any(map(is_unspaced, parts)))
                written.setdefault(word, token.lower() if is_whole else word)
    spelled: dict[str, str] = {}
    for term, word in zip(stemmed(list(written)), written.values(), strict=True):
        if term in terms:
            spelled.setdefault(term, word)
    return spelled


def _pairs_joined(terms: Sequence[str]) -> list[str]:
    """Chinese is indexed as overlapping pairs of characters."""
    joined: list[str] = []
    for term in terms:
        if joined and is_unspaced(term) and joined[-1][-1] == term[0]:
            joined[-1] += term[1:]
        else:
            joined.append(term)
    return joined

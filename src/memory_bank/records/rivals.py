"""The record and the rule that a new one may repeat or contradict."""

import math
import re
from collections.abc import Collection, Set

from memory_bank.bank.model import Entry
from memory_bank.bank.rules import Rule, rules_of
from memory_bank.bank.workspace import Workspace
from memory_bank.base.light_typing import NamedTuple
from memory_bank.records.duplicates import LEAST_LIKENESS
from memory_bank.search import rank, vocabulary
from memory_bank.search.filters import KNOWLEDGE
from memory_bank.search.similar import likeness
from memory_bank.search.store import Index
from memory_bank.search.terms import is_unspaced, query_terms, terms_of, words

Rival = Entry | Rule

AMONG = KNOWLEDGE._replace(types=(*KNOWLEDGE.types, "idea"))
CANDIDATES = 8
NEAR = 0.55
COMPARED_CHARACTERS = 300  # of a title, and of a summary


class Statement(NamedTuple):
    """What a record or a rule says."""

    title: str
    summary: str = ""


def rivals_of(ws: Workspace, db: Index, new: Statement, known: Collection[str]) -> list[Rival]:
    """At most one record and one rule, the nearer first. `known` has the IDs to leave out."""
    title = _terms(new.title)
    query = rank.weigh(db, title)
    records = [match.entry for match in rank.ranked(db, query, AMONG, CANDIDATES, CANDIDATES)]
    rules = [rule for bank in ws.banks for rule in rules_of(bank)]
    nearest: dict[Rival, float] = {}
    for candidates in (records, rules):
        scores: dict[Rival, float] = {
            old: _nearness(db, new, _statement(old)) for old in candidates if old.id not in known
        }
        if scores:
            best = max(scores, key=scores.__getitem__)
            nearest[best] = scores[best]
    return sorted((rival for rival in nearest if nearest[rival] >= NEAR), key=lambda rival: -nearest[rival])


def _statement(rival: Rival) -> Statement:
    return Statement(rival.title) if isinstance(rival, Rule) else Statement(rival.title, rival.summary)


def _terms(text: str) -> list[str]:
    """Without "always" and "never": the opposite of a statement is its rival too."""
    # A name such as fast-export or getUser counts once, or it alone would make two titles alike.
    joined = re.sub(r"(?<=[a-z])[-_](?=[a-z])", "", text[:COMPARED_CHARACTERS].lower())
    found = query_terms(joined, keep_empty_words=False)
    return [term for term in found if term not in terms_of(vocabulary.IN_EVERY_RULE)]


def _nearness(db: Index, new: Statement, old: Statement) -> float:
    """From 0 to 1. The titles decide, unless the two are nearly the same as a whole."""
    new_title = set(_terms(new.title))
    old_title = set(_terms(old.title))
    if not new_title & old_title:
        return 0.0
    if new_title == old_title:
        return 1.0
    of_titles = _cosine(db, new_title, old_title)
    of_all = likeness(new_title.union(_terms(new.summary)), old_title.union(_terms(old.summary)))
    if of_all >= LEAST_LIKENESS or _has_one_thing_swapped(new.title, old.title):
        return max(of_titles, of_all, NEAR)
    return of_titles


def _cosine(db: Index, first: Set[str], second: Set[str]) -> float:
    """Rare terms weigh more, so titles that share only a bank's usual wording stay apart."""
    shared = first & second
    if len(shared) < 2:
        return 0.0
    query = rank.weigh(db, sorted(first | second))

    def weight(terms: Set[str]) -> float:
        # A term that no record has yet is no rarer than one that only the rival has.
        holders = [max(query.holders.get(term, 0), 1) for term in terms]
        return math.fsum(math.log(query.total / count) ** 2 for count in holders)

    return weight(shared) / math.sqrt(weight(first) * weight(second))


def _has_one_thing_swapped(first: str, second: str) -> bool:
    """As in "Queue is Redis" and "Queue is SQS", which share too few terms to be found otherwise.

    Those that start otherwise, such as "Cache is Redis", are about something else.
    """
    ours = words(first)
    theirs = words(second)
    if len(ours) != len(theirs) or len(ours) < 3 or ours[0] != theirs[0]:
        return False
    swapped = [word for word, other in zip(ours, theirs, strict=True) if word != other]
    # Pairs of characters overlap, so a Chinese word of two changes three of them.
    most = min(3, len(ours) // 2) if any(map(is_unspaced, swapped)) else 1
    return len(swapped) <= most

"""Deciding whether a record clearly bears on a prompt. Saying nothing is the usual answer."""

import math
from collections.abc import Iterable

from memory_bank.search import rank, vocabulary
from memory_bank.search.filters import KNOWLEDGE
from memory_bank.search.rank import Match, Query
from memory_bank.search.store import Index
from memory_bank.search.terms import STOP_WORDS, is_unspaced, query_terms, terms_of
from memory_bank.search.verdict import Verdict

CONSIDERED = 6
EVERYDAY_WEIGHT = 0.2
UNSEEN_PAIR_WEIGHT = 0.6  # a pair of Chinese characters that no record has may straddle two words
TITLE_BONUS = 0.3
NEEDED = 0.79
FOLLOWER_SCORE = 0.7  # of the best record's
NAMED_SHARE = 0.6  # of a title's terms


def _everyday() -> frozenset[str]:
    return terms_of(vocabulary.EVERYDAY + vocabulary.SMALL_TALK)


def telling_terms(terms: Iterable[str]) -> set[str]:
    return {term for term in set(terms) - _everyday() - STOP_WORDS if len(term) > 1}


def judge_prompt(db: Index, text: str) -> list[Verdict]:
    """The best few records, each with why it was or was not chosen. Small talk gets none."""
    wanted = query_terms(text, keep_empty_words=False)
    telling = telling_terms(wanted)
    if not telling:
        return []
    query = rank.weigh(db, wanted)
    matches = rank.ranked(db, query, KNOWLEDGE, CONSIDERED)
    # The larger the bank, the likelier that some record has the prompt's words by chance.
    needed = NEEDED * math.sqrt(min(max(math.log(query.total) / 6, 0.6), 1))
    verdicts = []
    for match in matches:
        shared = telling_terms(match.found)
        title = set(match.title) - STOP_WORDS
        # One word will do if it is in the title and the prompt has hardly any other.
        if len(shared) < 2 and not (shared & title and len(telling) <= 2):
            chosen = False
            why = "one word is not enough"
        elif _is_named(query, match):
            chosen = True
            why = "the prompt has most of its title"
        elif match.score / matches[0].score < FOLLOWER_SCORE:
            chosen = False
            why = "far behind the best match"
        else:
            title_share = len(title & match.found) / max(len(title), 1)
            confidence = (
                _coverage(query, match) * (1 + _lead(match, matches)) * (1 + TITLE_BONUS * title_share)
            )
            chosen = confidence >= needed
            why = f"confidence {confidence:.2f}, {needed:.2f} needed"
        words = ", ".join([term for term in wanted if term in shared][:8]) or "only everyday words"
        verdicts.append(Verdict(match.entry, chosen, f"shares {words}; {why}"))
    return verdicts


def _lead(match: Match, matches: list[Match]) -> float:
    """How far the best match is ahead of the second, from 0 to 1. No other match has a lead."""
    if match is not matches[0]:
        return 0
    if len(matches) == 1:
        return 1
    return 1 - matches[1].score / match.score


def _coverage(query: Query, match: Match) -> float:
    """How much of what is rare in the query the record has. Terms that stand far apart count half."""

    def weight(term: str) -> float:
        if term in _everyday():
            return query.weights[term] * EVERYDAY_WEIGHT
        doubtful = is_unspaced(term) and (not query.holders[term] or len(term) == 1)
        return query.weights[term] * (UNSEEN_PAIR_WEIGHT if doubtful else 1)

    covered = math.fsum(map(weight, [*match.found, *match.in_passage])) / 2
    return covered / math.fsum(map(weight, query.weights))


def _is_named(query: Query, match: Match) -> bool:
    """No record covers a long prompt, but such a prompt can cover a record's title."""
    title = telling_terms(match.title)
    named = title & match.found
    rare = [term for term in named if query.holders[term] <= max(3, query.total // 200)]
    return len(query.weights) >= 7 and len(rare) >= 2 and len(named) >= NAMED_SHARE * len(title)

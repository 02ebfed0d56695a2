"""Which commits clearly bear on a query. Saying nothing is a good answer.

A few words name a subject, and any commit on that subject will do. A sentence describes one change, and
some commit of thousands always has several of its words: only one that stands out from the rest counts.
"""

import math
import re

from memory_bank.base.light_typing import NamedTuple
from memory_bank.base.markdown import one_line, shorten
from memory_bank.search import rank
from memory_bank.search.rank import Query
from memory_bank.search.related.candidates import Candidate, candidates, share, weigh
from memory_bank.search.related.model import MOST_RELATED, TITLE_BYTES, Related
from memory_bank.search.relevance import topical_terms
from memory_bank.search.store import Index
from memory_bank.search.terms import STOP_WORDS, query_terms, terms

COMPOUND_WEIGHT = 0.3  # its parts are terms too, and it would count the same words again
FIELD = slice(2, 10)  # the ranks that show what chance scores. The second is often the same work.
# Scores are in rare words. These were chosen as docs/figures.md says.
CHANCE_SCORE = 5.0  # stands in where a short history has too few candidates
NEEDED_LEAD = 2.0
LENGTH_POWER = 0.35  # a longer query needs a longer lead
LEAST_SHARE = 0.15
RUNNER_UP = 0.6  # of the best score
SENTENCE_END = r"(?<=[.!?])\s+|(?<=。)|\n\n|\n(?=\s*[-*] )"


class _Scored(NamedTuple):
    candidate: Candidate
    score: float


def related_commits(db: Index, text: str) -> list[Related]:
    query = _query(db, text)
    if not topical_terms(query.weights):
        return []
    found = candidates(db, "commits", query)
    ranked = [_Scored(candidate, _score(candidate, query)) for candidate in found]
    ranked.sort(key=lambda scored: (scored.score, scored.candidate.n), reverse=True)
    chosen = _standing_out(ranked, query) + _naming(ranked, query)
    by_subject: dict[tuple[str, ...], Candidate] = {}  # a cherry-pick repeats a subject
    for candidate in chosen:
        by_subject.setdefault(tuple(candidate.title), candidate)
    return [_related(db, candidate.n, text) for candidate in list(by_subject.values())[:MOST_RELATED]]


def _query(db: Index, text: str) -> Query:
    query = weigh(db, "commits", query_terms(text, keep_empty_words=False))
    simple = set(terms(re.sub(r"[_-]", " ", text)))
    weights = {
        term: weight if term in simple else weight * COMPOUND_WEIGHT for term, weight in query.weights.items()
    }
    return query._replace(weights=weights)


def _score(candidate: Candidate, query: Query) -> float:
    """Up to double where the query has all of the subject, which says what the commit is about."""
    subject_share = len(set(candidate.fit.in_title)) / (len(set(candidate.title) - STOP_WORDS) + 1)
    rare_word = math.log(1 + (query.total - 0.5) / 1.5)
    return candidate.fit.score * (1 + subject_share) / rare_word


def _standing_out(ranked: list[_Scored], query: Query) -> list[Candidate]:
    if not ranked or not _shares_enough(ranked[0].candidate, query):
        return []
    best = ranked[0].score
    field = [*(scored.score for scored in ranked), *[CHANCE_SCORE] * FIELD.stop][FIELD]
    lead = best - math.fsum(field) / len(field)
    if lead < NEEDED_LEAD * len(query.weights) ** LENGTH_POWER:
        return []
    return [
        candidate
        for candidate, score in ranked
        if score >= RUNNER_UP * best and _shares_enough(candidate, query)
    ]


def _shares_enough(candidate: Candidate, query: Query) -> bool:
    return len(candidate.found) > 1 and share(query, candidate.found) >= LEAST_SHARE


def _naming(ranked: list[_Scored], query: Query) -> list[Candidate]:
    """Those with the whole query in their subject; else in their text, as a phrase that few others have."""
    whole = [candidate for candidate, _ in ranked if len(candidate.found) == len(query.weights)]
    if in_subject := [
        candidate for candidate in whole if len(set(candidate.fit.in_title)) == len(query.weights)
    ]:
        return in_subject
    as_phrase = [candidate for candidate in whole if len(candidate.fit.phrases) >= len(query.weights) // 2]
    return as_phrase if len(as_phrase) <= MOST_RELATED else []


def _related(db: Index, n: int, query: str) -> Related:
    short_hash, subject, body = db.execute(
        "SELECT short_hash, subject, body FROM commits WHERE n = ?", (n,)
    ).fetchone()
    # A message is wrapped by hand, so its lines are not worth quoting as they are.
    sentences = [one_line(sentence) for sentence in re.split(SENTENCE_END, body)]
    _, snippet = rank.best_line("\n".join(sentences), query) or (0, shorten(sentences[0], 200))
    return Related(kind="commit", ref=short_hash, title=shorten(subject, TITLE_BYTES), snippet=snippet)

"""Deciding whether a record clearly bears on a prompt. Saying nothing is the usual answer.

A real request has many words that no record holds, and a long record holds the words of any chore. So the
question is not how much of the prompt a record has, but whether the prompt names what the record is about.
"""

import math
from collections.abc import Iterable
from functools import cache, lru_cache

from memory_bank.base.light_typing import NamedTuple
from memory_bank.search import rank, vocabulary
from memory_bank.search.common_words import COMMON
from memory_bank.search.filters import FOR_A_PROMPT
from memory_bank.search.prompts import Prompt, names_of_code
from memory_bank.search.rank import Match, Query
from memory_bank.search.store import Index
from memory_bank.search.terms import STOP_WORDS, is_unspaced, query_terms, terms_of
from memory_bank.search.verdict import Verdict

CONSIDERED = 6
MOST_NAMED = 8  # shared words, in a reason
EVERYDAY_WEIGHT = 0.2
COMMON_WEIGHT = 0.4
PASTED_WEIGHT = 0.4
PAIR_WEIGHT = 0.6  # pairs of Chinese characters overlap, and many straddle two words
SCRIPT_SHARE = 0.1  # with less of its text in a script, a record is not written in it

# The evidence is a weighted sum of five signs. The weights were fitted as docs/figures.md says.
TITLE = 0.9  # the prompt's words in the title
THEME = 1.25  # the two that the record dwells on most
COVER = 3.45  # the share of the prompt that it dwells on
LEAD = 4.4  # how far it is ahead of the other records
STRANGERS = -2.0  # the share of the prompt that is names which it lacks
NEEDED_EVIDENCE = 4.0
USUAL_BANK = 40
NEEDED_IF_LARGER = 0.6  # some record of many has the prompt's words by chance
LARGEST_FITTED_BANK = 1500  # past it, the bar would rise beyond what a title said word for word can reach
NEEDED_IF_SMALLER = 1.7  # among few records, any word is rare and any match is ahead
CHANCE_SCORE = 1.0  # what a record that is not there would score, in rare words

RIVAL_LIKENESS = 0.5
MOST_RIVAL_TERMS = 200  # longer records with like titles are a series, and state no single claim


def telling_terms(terms: Iterable[str]) -> set[str]:
    kept = {term for term in terms if len(term) > 1} - STOP_WORDS
    return kept - among(kept, vocabulary.EVERYDAY) - among(kept, vocabulary.SMALL_TALK)


def topical_terms(terms: Iterable[str]) -> set[str]:
    """Those that can name a subject: not the words of every chore, and no small numbers."""
    telling = {term for term in telling_terms(terms) if not _is_count(term)}
    return telling - among(telling, vocabulary.CHORES)


def among(terms: set[str], word_list: str) -> set[str]:
    """Stemming a whole list would cost every hook more than its search. A stem starts as its word does."""
    by_start = _by_start(word_list)
    likely = [word for start in {term[:2] for term in terms} for word in by_start.get(start, ())]
    return terms & terms_of(" ".join(likely))


@cache
def _by_start(word_list: str) -> dict[str, list[str]]:
    words: dict[str, list[str]] = {}
    for word in word_list.split():
        words.setdefault(word[:2], []).append(word)
    return words


def _is_count(term: str) -> bool:
    return term.isdigit() and len(term) < 3


class _Asked(NamedTuple):
    query: Query
    typed: frozenset[str]
    topical: frozenset[str]
    common: frozenset[str]
    names: frozenset[str]

    @property
    def rarest(self) -> float:
        """The weight of a term that one record has."""
        return math.log(1 + (self.query.total - 0.5) / 1.5)

    def weight(self, term: str) -> float:
        """About 1 for a typed, topical word that one record has."""
        weight = self.query.weights[term] / self.rarest
        if is_unspaced(term):
            weight *= PAIR_WEIGHT
        if term not in self.topical:
            weight *= EVERYDAY_WEIGHT
        elif term in self.common:
            weight *= COMMON_WEIGHT
        return weight if term in self.typed else weight * PASTED_WEIGHT


def judge_prompt(db: Index, prompt: Prompt) -> list[Verdict]:
    """The best few records, each with why it was or was not chosen. Chores and small talk get none."""
    typed = query_terms(prompt.typed, keep_empty_words=False)
    wanted = list(dict.fromkeys([*typed, *query_terms(prompt.pasted, keep_empty_words=False)]))
    topical = topical_terms(wanted)
    if not topical:
        return []
    asked = _Asked(
        rank.weigh(db, wanted),
        typed=frozenset(typed),
        topical=frozenset(topical),
        common=frozenset(among(topical, COMMON)),
        names=frozenset(query_terms(" ".join(names_of_code(prompt.typed)))),
    )
    matches = rank.ranked(db, asked.query, FOR_A_PROMPT, CONSIDERED)
    if not matches:
        return []
    best = _verdict(asked, matches[0], matches)
    return [best, *(_runner_up(asked, match, matches, best) for match in matches[1:])]


def _runner_up(asked: _Asked, match: Match, matches: list[Match], best: Verdict) -> Verdict:
    """Second best on the same subject is usually wrong. A rival or a second subject is not."""
    if best.chosen and _are_rivals(matches[0], match):
        why = f"says something like {best.entry.id}, or against it"
        return Verdict(match.entry, True, why, rival_of=best.entry.id)
    verdict = _verdict(asked, match, matches)
    own_subject = asked.topical.intersection(match.title) - matches[0].found
    if verdict.chosen and not (best.chosen and own_subject):
        return Verdict(match.entry, False, f"behind {best.entry.id}, on the same words")
    return verdict


def _verdict(asked: _Asked, match: Match, matches: list[Match]) -> Verdict:
    foreign = _foreign_terms(asked.query, match)
    # A stray word in another script is chance, unless the title or the keys have it.
    shared = [
        term
        for term in asked.query.weights
        if term in match.found and term in asked.topical and (term not in foreign or term in match.title)
    ]
    if not shared:
        return Verdict(match.entry, False, "shares only everyday words")
    named = shared[:MOST_NAMED]
    counted = [term for term in asked.query.weights if term in match.found or term not in foreign]
    if len(shared) == 1 and not _one_word_will_do(asked, match, shared[0], counted):
        return Verdict(match.entry, False, "one word is not enough", shared=named)

    others = [other.score for other in matches if other is not match and not _are_rivals(match, other)]
    evidence = _evidence(asked, match, shared, counted, others)
    needed = _needed_evidence(asked.query.total)
    if evidence >= needed:
        # The title's words are all over the record. The others say which part of it is asked about.
        weights = {term: asked.weight(term) for term in shared if term not in match.title}
        return Verdict(match.entry, True, "the prompt names its subject", weights=weights, shared=named)
    return Verdict(match.entry, False, "too little to tell that the prompt is about it", shared=named)


def _needed_evidence(records: int) -> float:
    size = math.log(min(records, LARGEST_FITTED_BANK) / USUAL_BANK)
    return NEEDED_EVIDENCE + max(NEEDED_IF_LARGER * size, -NEEDED_IF_SMALLER * size)


def _one_word_will_do(asked: _Asked, match: Match, term: str, counted: list[str]) -> bool:
    """Where the record keeps coming back to it, or it is in the title and the prompt has hardly another."""
    if match.counts.get(term, 0) > 1:
        return True
    return term in match.title and len(asked.topical.intersection(counted)) <= 2


def _evidence(
    asked: _Asked, match: Match, shared: list[str], counted: list[str], others: list[float]
) -> float:
    def dwelling(term: str) -> float:
        """From 0 to 1, how much of the record is about the term."""
        count = match.counts.get(term, 0) + rank.TITLE_WEIGHT * (term in match.title)
        return count / (count + 1 + len(match.body) / 500)

    def borne_out(term: str) -> float:
        """A title's word counts more where the text repeats it."""
        count = match.counts.get(term, 0)
        return (count + 1) / (count + 2)

    in_title = [term for term in match.found if term in match.title]
    title = min(math.fsum(asked.weight(term) * borne_out(term) for term in in_title), 3)
    theme = math.fsum(sorted(asked.weight(term) * dwelling(term) for term in shared)[-2:])
    typed = [term for term in counted if term in asked.typed]
    covered = math.fsum(asked.weight(term) * dwelling(term) for term in typed if term in match.found)
    whole = math.fsum(map(asked.weight, typed)) or 1
    cover = covered / whole
    lacked = [term for term in typed if term in asked.names and term not in match.found]
    strangers = math.fsum(map(asked.weight, lacked)) / whole
    field = [*others, *[CHANCE_SCORE * asked.rarest] * CONSIDERED][: CONSIDERED - 1]
    lead = 1 - math.fsum(field) / len(field) / match.score
    return TITLE * title + THEME * theme + COVER * cover + LEAD * max(lead, -1) + STRANGERS * strangers


def _script(term: str) -> int:
    """Latin, the unspaced scripts, or else about one block of Unicode."""
    if term < "\u0250":
        return 0
    return 1 if is_unspaced(term) else ord(term[0]) // 128


def _foreign_terms(query: Query, match: Match) -> set[str]:
    """The prompt's terms in a script that the record is not written in. It is no fault that it lacks them."""
    sample = [*match.title, *match.body[:: len(match.body) // 200 + 1]]
    if "".join([*query.weights, *sample]).isascii():
        return set()
    scripts = [_script(term) for term in sample]
    unused = {
        script
        for script in set(map(_script, query.weights))
        if scripts.count(script) < SCRIPT_SHARE * len(scripts)
    }
    # People who write in any script still name their code in Latin letters.
    return {term for term in query.weights if _script(term) in unused - {0}}


def _are_rivals(one: Match, other: Match) -> bool:
    """Records with much the same title: one may contradict the other, and we cannot tell which is right."""
    if one is other or max(len(one.body), len(other.body)) > MOST_RIVAL_TERMS:
        return False
    if len(set(one.title).intersection(other.title)) < 2:  # the usual case, and quick to tell
        return False
    first = _telling_title(tuple(one.title))
    second = _telling_title(tuple(other.title))
    shared = len(first & second)
    return shared >= 2 and shared >= RIVAL_LIKENESS * len(first | second)


@lru_cache(maxsize=CONSIDERED * 2)
def _telling_title(title: tuple[str, ...]) -> set[str]:
    return telling_terms(title)

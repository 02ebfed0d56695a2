"""Deciding whether a record clearly bears on a prompt or an error. Saying nothing is the usual answer."""

import math
import re
from collections.abc import Iterable
from typing import NamedTuple

from memory_bank.bank.model import Entry
from memory_bank.search import rank, vocabulary
from memory_bank.search.filters import KNOWLEDGE
from memory_bank.search.rank import Match, Query
from memory_bank.search.store import Index
from memory_bank.search.terms import STOP_WORDS, is_unspaced, query_terms, terms_of

CONSIDERED = 6
EVERYDAY_WEIGHT = 0.2
UNSEEN_PAIR_WEIGHT = 0.6  # a pair of Chinese characters that no record has may straddle two words
TITLE_BONUS = 0.3
NEEDED = 0.79
FOLLOWER_SCORE = 0.7  # of the best record's
NAMED_SHARE = 0.6  # of a title's terms
ERROR_SHARE = 0.6
ERROR_TITLE_SHARE = 0.75
ERROR_LINES = 4
ERROR_CANDIDATES = 10  # for each line. A match needs most of its words, so it is among FTS5's best.
# ECONNREFUSED, TS2345, E0502, ORA-00942
ERROR_CODE = r"\b(?:E(?!RROR|XCEPTION|XPECT)[A-Z_]{5,30}|[A-Z]{1,5}-?\d{4,5})\b"


class Verdict(NamedTuple):
    entry: Entry
    chosen: bool
    why: str  # it quotes only terms that the record has too, so a log of it holds nothing of the prompt


def _everyday() -> frozenset[str]:
    return terms_of(vocabulary.EVERYDAY + vocabulary.SMALL_TALK)


def telling_terms(terms: Iterable[str]) -> set[str]:
    return {term for term in set(terms) - _everyday() - STOP_WORDS if len(term) > 1}


def judge_prompt(db: Index, text: str) -> list[Verdict]:
    """The best few records, each with why it was or was not chosen. Small talk gets none."""
    wanted = query_terms(text, keep_empty_words=False)
    if not telling_terms(wanted):
        return []
    query = rank.weigh(db, wanted)
    matches = rank.ranked(db, query, KNOWLEDGE, CONSIDERED)
    # The larger the bank, the likelier that some record has the prompt's words by chance.
    needed = NEEDED * math.sqrt(min(max(math.log(query.total) / 6, 0.6), 1))
    verdicts: list[Verdict] = []
    for match in matches:
        telling, title = telling_terms(match.found), set(match.title) - STOP_WORDS
        behind = match.score / matches[0].score
        lead = 1 - (matches[1].score / match.score if matches[1:] else 0) if not verdicts else 0
        title_share = len(title & match.found) / max(len(title), 1)
        confidence = _coverage(query, match) * (1 + lead) * (1 + TITLE_BONUS * title_share)
        shared = (
            f"shares {', '.join([term for term in wanted if term in telling][:8]) or 'only everyday words'}"
        )
        if len(telling) < 2 and not (telling & title and len(telling_terms(wanted)) <= 2):
            chosen, why = False, "one word is not enough"
        elif _is_named(query, match):
            chosen, why = True, "the prompt has most of its title"
        elif behind < FOLLOWER_SCORE:
            chosen, why = False, "far behind the best match"
        else:
            chosen = confidence >= needed
            why = f"confidence {confidence:.2f}, {needed:.2f} needed"
        verdicts.append(Verdict(match.entry, chosen, f"{shared}; {why}"))
    return verdicts


def _coverage(query: Query, match: Match) -> float:
    """How much of what is rare in the query the record has. Terms that stand far apart count half."""

    def weight(term: str) -> float:
        if term in _everyday():
            return query.weights[term] * EVERYDAY_WEIGHT
        doubtful = is_unspaced(term) and (not query.holders[term] or len(term) == 1)
        return query.weights[term] * (UNSEEN_PAIR_WEIGHT if doubtful else 1)

    return (
        math.fsum(map(weight, [*match.found, *match.in_passage])) / 2 / math.fsum(map(weight, query.weights))
    )


def _is_named(query: Query, match: Match) -> bool:
    """No record covers a long prompt, but such a prompt can cover a record's title."""
    title = telling_terms(list(match.title))
    named = title & match.found
    rare = [term for term in named if query.holders[term] <= max(3, query.total // 200)]
    return len(query.weights) >= 7 and len(rare) >= 2 and len(named) >= NAMED_SHARE * len(title)


def judge_failure(db: Index, output: str) -> list[Verdict]:
    """Obstacles and lessons that have the particulars of one of the error's lines, or its code."""
    lines = list(dict.fromkeys(line.strip()[:400] for line in output.splitlines() if line.strip()))
    loud = [line for line in lines if vocabulary.sounds_failed(line) or re.search(ERROR_CODE, line)]
    filters = KNOWLEDGE._replace(types=("obstacle", "lesson"))
    verdicts: dict[str, Verdict] = {}
    for line in dict.fromkeys([*loud[:1], *loud[-ERROR_LINES:][::-1], *lines[-2:]]):
        wanted = _particulars(line)
        codes = {re.sub("[_-]", "", code).lower() for code in re.findall(ERROR_CODE, line)}
        for match in rank.ranked(db, rank.weigh(db, wanted), filters, 3, ERROR_CANDIDATES) if wanted else ():
            title = telling_terms(list(match.title)) - terms_of(vocabulary.IN_EVERY_ERROR)
            has_line = len(match.found) >= ERROR_SHARE * len(wanted) and (
                len(match.found) > 1 or len(wanted) == 1
            )
            has_title = len(title & match.found) >= max(2, ERROR_TITLE_SHARE * len(title))
            has_code = bool(terms_of(" ".join(codes)) & match.found) and len(match.found) * 5 >= len(wanted)
            chosen = (has_line and (len(wanted) > 1 or line in loud)) or has_title or has_code
            why = f"shares {', '.join(sorted(match.found)[:8])} with the error" + "; too little" * (
                not chosen
            )
            if match.entry.id not in verdicts or (chosen and not verdicts[match.entry.id].chosen):
                verdicts[match.entry.id] = Verdict(match.entry, chosen, why)
    return list(verdicts.values())


def _particulars(line: str) -> list[str]:
    """An error line without what differs each time (folders, places, addresses) or never (its
    boilerplate)."""
    line = re.sub(r"(?:[\w.:~-]*[/\\])+|\b0x\w+|:\d+:\d+|\bline \d+|\b\w*(?:Error|Exception)\b", " ", line)
    wanted = query_terms(line, keep_empty_words=False)
    telling = telling_terms(wanted) - terms_of(vocabulary.IN_EVERY_ERROR)
    return [term for term in wanted if term in telling and not (term.isdigit() and len(term) < 4)]

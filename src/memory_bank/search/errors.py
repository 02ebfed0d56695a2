"""Deciding whether a record tells of the error in a command's output."""

import re
from collections.abc import Iterator

from memory_bank.search import rank, vocabulary
from memory_bank.search.filters import KNOWLEDGE
from memory_bank.search.relevance import telling_terms
from memory_bank.search.store import Index
from memory_bank.search.terms import query_terms, terms_of
from memory_bank.search.verdict import Verdict

ERROR_SHARE = 0.6
ERROR_TITLE_SHARE = 0.75
ERROR_LINES = 4
ERROR_CANDIDATES = 10  # for each line. A match needs most of its words, so it is among FTS5's best.
# ECONNREFUSED, TS2345, E0502, ORA-00942
ERROR_CODE = r"\b(?:E(?!RROR|XCEPTION|XPECT)[A-Z_]{5,30}|[A-Z]{1,5}-?\d{4,5})\b"
ERROR_NOISE = r"(?:[\w.:~-]*[/\\])+|\b0x\w+|:\d+:\d+|\bline \d+|\b\w*(?:Error|Exception)\b"


def judge_failure(db: Index, output: str) -> list[Verdict]:
    """Obstacles and lessons that have the particulars of one of the error's lines, or its code."""
    lines = list(dict.fromkeys(line.strip()[:400] for line in output.splitlines() if line.strip()))
    alarming = [line for line in lines if vocabulary.sounds_failed(line) or re.search(ERROR_CODE, line)]
    likeliest = [*alarming[:1], *reversed(alarming[-ERROR_LINES:]), *lines[-2:]]
    verdicts: dict[str, Verdict] = {}
    for line in dict.fromkeys(likeliest):
        for verdict in _judge_line(db, line, is_alarming=line in alarming):
            earlier = verdicts.get(verdict.entry.id)
            if earlier is None or (verdict.chosen and not earlier.chosen):
                verdicts[verdict.entry.id] = verdict
    return list(verdicts.values())


def _judge_line(db: Index, line: str, *, is_alarming: bool) -> Iterator[Verdict]:
    wanted = _particulars(line)
    if not wanted:
        return
    filters = KNOWLEDGE._replace(types=("obstacle", "lesson"))
    codes = {re.sub("[_-]", "", code).lower() for code in re.findall(ERROR_CODE, line)}
    for match in rank.ranked(db, rank.weigh(db, wanted), filters, limit=3, candidates=ERROR_CANDIDATES):
        found = match.found
        title = telling_terms(match.title) - terms_of(vocabulary.IN_EVERY_ERROR)
        # One word is evidence only if it is all that a line says, and that line sounds like a failure.
        is_evidence = is_alarming if len(wanted) == 1 else len(found) > 1
        has_line = is_evidence and len(found) >= ERROR_SHARE * len(wanted)
        has_title = len(title & found) >= max(2, ERROR_TITLE_SHARE * len(title))
        has_code = bool(terms_of(" ".join(codes)) & found) and len(found) * 5 >= len(wanted)
        chosen = has_line or has_title or has_code
        why = f"shares {', '.join(sorted(found)[:8])} with the error"
        yield Verdict(match.entry, chosen, why if chosen else f"{why}; too little")


def _particulars(line: str) -> list[str]:
    """An error line without what differs each time (folders, places, addresses) or never (its
    boilerplate)."""
    wanted = query_terms(re.sub(ERROR_NOISE, " ", line), keep_empty_words=False)
    telling = telling_terms(wanted) - terms_of(vocabulary.IN_EVERY_ERROR)
    return [term for term in wanted if term in telling and not (term.isdigit() and len(term) < 4)]

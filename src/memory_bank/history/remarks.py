"""Keeping what the user said that may be a lesson: rules, requests to remember, and corrections."""

from collections.abc import Callable

from memory_bank.base.markdown import one_line, shorten
from memory_bank.history import speech
from memory_bank.history.evidence import Evidence, Remark, Said
from memory_bank.history.stated_rules import corrects, requests_in, rules_in

MOST_RULES = 20
MOST_REQUESTS = 10
MOST_CORRECTIONS = 8
SHORTEST_CORRECTION_BYTES = 9
LONGEST_CORRECTION = 300
CONTEXT_BYTES = 200


def note_remarks(evidence: Evidence, words: str, said: Callable[[str], Said]) -> None:
    """Before the message itself is kept, while the evidence still says what it follows."""
    requests = list(dict.fromkeys(requests_in(words)))
    rules = [rule for rule in dict.fromkeys(rules_in(words)) if rule not in requests]
    for request in requests:
        rest = one_line(words.replace(request, " ", 1))
        last_words = evidence["findings"][-1] if evidence["findings"] else ""
        context = shorten(last_words if speech.is_assent(rest) else rest, CONTEXT_BYTES)
        evidence["requests"].append(Remark(**said(request), context=context, turn=evidence["turn"] + 1))
    del evidence["requests"][:-MOST_REQUESTS]

    known = {rule["text"] for rule in evidence["rules"]}
    evidence["rules"] += [said(rule) for rule in rules if rule not in known]
    del evidence["rules"][:-MOST_RULES]

    if not requests and not rules and _may_correct(evidence, words):
        _note_correction(evidence, said(one_line(words)))


def note_saved(evidence: Evidence) -> None:
    """The agent saved a record, so what the user has just asked to keep is kept."""
    evidence["requests"] = [request for request in evidence["requests"] if request["turn"] < evidence["turn"]]


def _may_correct(evidence: Evidence, words: str) -> bool:
    is_short = len(words.encode()) >= SHORTEST_CORRECTION_BYTES and len(words) <= LONGEST_CORRECTION
    if not evidence["asked"] or not is_short or speech.is_assent(words) or speech.is_slash_command(words):
        return False
    if words.startswith(evidence["asked"][-1]["text"]):  # sent again, perhaps with more
        return False
    return evidence["interrupted"] or corrects(words)


def _note_correction(evidence: Evidence, said: Said) -> None:
    corrections = evidence["corrections"]
    context = shorten(evidence["doing"], CONTEXT_BYTES)
    corrections.append(Remark(**said, context=context, turn=evidence["turn"] + 1))
    if len(corrections) > MOST_CORRECTIONS:
        # People also interrupt only to ask something, so those go first.
        corrections.remove(min(corrections, key=lambda remark: _weight(remark["text"])))


def _weight(words: str) -> int:
    return corrects(words) + speech.constrains(words) - ("?" in words)

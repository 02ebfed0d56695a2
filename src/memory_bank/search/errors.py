"""Deciding whether a record tells of the error in a command's output: by a phrase, never by one word."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from memory_bank.bank.model import Entry
from memory_bank.base import error_words
from memory_bank.base.error_words import FILE, as_phrase, is_exception, is_label, is_particular, length_of
from memory_bank.base.light_typing import NamedTuple
from memory_bank.search import sql
from memory_bank.search.filters import RECALLED
from memory_bank.search.store import Index
from memory_bank.search.verdict import Verdict

NEAR_SHARE = 0.75  # of a phrase's words; those that name the case are all needed
LEAST_ON_A_CALM_LINE = 5  # words of a phrase, where the line does not sound wrong
MOST_LINES = 200  # looked at closely, for each symptom
MOST_RECORDS = 10


class Symptom(NamedTuple):
    """One of the links that bank/symptoms.py makes."""

    entry_row: int
    kind: str
    key: str  # a word that the line must have
    words: list[str]


class Message(NamedTuple):
    """A line from its start or one of its colons on, as prose would tell it: "database is locked"."""

    line: str
    words: list[str]
    particulars: set[str]


def judge_failure(db: Index, output: str, is_bookkeeping: Callable[[str], bool]) -> list[Verdict]:
    """The obstacles and lessons that a line of the output repeats, the fullest repeat first.

    `is_bookkeeping` knows the lines that say nothing of a cause, such as a runner's summary.
    """
    output = error_words.without_colours(output)
    present = set(error_words.plain_words(" ".join(set(output.split()))))
    lines = {line.casefold(): line.strip() for line in output.splitlines()}
    messages_of = cache(_messages)

    @cache
    def lines_with(word: str) -> list[str]:
        return _likeliest([folded for folded in lines if word in folded])

    @cache
    def messages_ending_in(word: str) -> list[Message]:
        messages = [message for folded in lines_with(word) for message in messages_of(lines[folded])]
        return [message for message in messages if message.words[-1] == word]

    def repeats(symptom: Symptom) -> Iterator[tuple[str, list[str]]]:
        """Each line that repeats it, with the words that the two share."""
        if symptom.kind == "error-told":
            for message in messages_ending_in(symptom.key):
                if message.particulars.issubset(symptom.words) and stands_in(message.words, symptom.words):
                    yield message.line, [word for word in message.words if word in symptom.words]
            return
        needed = [word for word in symptom.words if is_particular(word)]
        if not present.issuperset(needed):
            return
        for folded in lines_with(symptom.key):
            if all(word in folded for word in needed) and _is_in_line(symptom, lines[folded]):
                yield lines[folded], symptom.words

    best: dict[int, list[str]] = {}
    for symptom in _symptoms(db, present):
        for line, shared in repeats(symptom):
            if len(shared) > len(best.get(symptom.entry_row, ())) and not is_bookkeeping(line):
                best[symptom.entry_row] = shared
    return _verdicts(db, best) if best else []


def _symptoms(db: Index, words: set[str]) -> Iterator[Symptom]:
    query = """SELECT n, kind, target FROM json_each(?) AS word CROSS JOIN links
        WHERE kind IN ('error-phrase', 'error-line', 'error-told', 'error-code')
        AND target > word.value || ' ' AND target < word.value || '!'"""
    for row, kind, target in db.execute(query, (json.dumps(sorted(words)),)):
        key, *phrase = target.split()
        yield Symptom(row, kind, key, phrase)


def _likeliest(lines: list[str]) -> list[str]:
    if len(lines) <= MOST_LINES:
        return lines
    wrong = [line for line in lines if error_words.sounds_wrong(line)]
    return wrong[: MOST_LINES // 2] + wrong[-MOST_LINES // 2 :]


def _is_in_line(symptom: Symptom, line: str) -> bool:
    if symptom.kind == "error-code":
        return symptom.key in error_words.codes_in(line)
    words = error_words.words_of(line)
    if symptom.kind == "error-line":
        return as_phrase(words) == symptom.words and len(words) > 1
    may_count = length_of(symptom.words) >= LEAST_ON_A_CALM_LINE or error_words.sounds_wrong(line)
    return may_count and stands_in(symptom.words, words)


def _messages(line: str) -> list[Message]:
    if not error_words.sounds_wrong(line):
        return []
    messages = []
    parts = re.split(": |：", line[: error_words.LONGEST_LINE])
    for start in range(len(parts)):
        text = ": ".join(parts[start:])
        words = as_phrase(error_words.words_of(text))
        particulars = set(filter(is_particular, words))
        is_long = length_of(words) >= 2 and (len(text.split()) >= 3 or not text.isascii())
        if is_long and particulars and error_words.says_what_is_wrong(words):
            messages.append(Message(line, words, particulars))
    return messages


def stands_in(phrase: list[str], text: list[str]) -> bool:
    """Whether a stretch of the text has all the particulars in order, most other words, and little else."""
    particulars = [word for word in phrase if is_particular(word)]
    wanted = set(phrase)
    if length_of(phrase) > 2:  # people leave an exception's class out, and wrappers change it
        wanted = {word for word in wanted if not is_exception(word)}
    most_strangers = int(length_of(particulars) // 3)
    text = [word.removeprefix(FILE) if word[1:] in wanted else word for word in text if not is_label(word)]
    for start, first in enumerate(text):
        if first in wanted:
            stretch = _stretch(text[start : start + 2 * len(phrase) + 2], wanted, most_strangers)
            rest = iter(stretch)
            is_in_order = all(word in rest for word in particulars)
            if is_in_order and len(wanted.intersection(stretch)) >= NEAR_SHARE * len(wanted):
                return True
    return False


def _stretch(text: list[str], wanted: set[str], most_strangers: int) -> list[str]:
    """Up to where it names too much that the phrase does not."""
    strangers = [place for place, word in enumerate(text) if word not in wanted and is_particular(word)]
    return text[: strangers[most_strangers]] if len(strangers) > most_strangers else text


def _verdicts(db: Index, shared: dict[int, list[str]]) -> list[Verdict]:
    clause, values = sql.conditions(RECALLED._replace(types=()))
    query = f"""SELECT n, {sql.COLUMNS} FROM entries
        WHERE n IN (SELECT value FROM json_each(?)) AND {clause}"""
    rows = db.execute(query, [json.dumps(list(shared)), *values])
    found = [(shared[row], Entry._make(fields)) for row, *fields in rows]
    found.sort(key=lambda pair: (-len(pair[0]), pair[1].type != "obstacle", -pair[1].time))
    return [
        Verdict(entry, chosen=True, why=f"the error says: {' '.join(words[:12])}", is_by_error=True)
        for words, entry in found[:MOST_RECORDS]
    ]


def conversations_with_cures(db: Index, words: Sequence[str], limit: int) -> list[Entry]:
    """Those with a lead of the kind "fix" and one of the words in their leads, newest first."""
    leads = sql.detail("leads")
    mentions = " OR ".join([f"instr(lower({leads}), ?)"] * len(words))
    clause = f"type = 'conversation' AND NOT archived AND instr({leads}, ?) AND ({mentions})"
    return sql.select(db, clause, ['["fix"', *words], limit)

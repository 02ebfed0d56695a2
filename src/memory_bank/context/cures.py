"""A cure that two independent conversations found for the same error, given before anyone has reviewed it."""

import re
from collections.abc import Callable
from itertools import combinations

from memory_bank.bank import block
from memory_bank.bank.model import Entry
from memory_bank.bank.workspace import Activity, Workspace
from memory_bank.base import error_words
from memory_bank.base.light_typing import TYPE_CHECKING, NamedTuple
from memory_bank.base.markdown import one_line, sent_size, shorten_sent
from memory_bank.search import errors
from memory_bank.search.store import Index

if TYPE_CHECKING:
    from memory_bank.history.leads import Lead

MARK = "- Unreviewed evidence, from two earlier conversations: "
LINES_AT_EACH_END = 10
MOST_CONVERSATIONS = 60
COMPARED_CHARACTERS = 60  # the quote and the text shorten a command differently
CODE_SPAN = r"(`+) ?(.+?) ?\1(?!`)"


class Sighting(NamedTuple):
    lead: "Lead"
    conversation: Entry


def known_cure(ws: Workspace, db: Index, output: str, budget: int, is_new: Callable[[str], bool]) -> str:
    """One line in a block, or nothing. A record that tells of the error is a better answer."""
    from memory_bank.history.verdicts import is_bookkeeping

    output = error_words.without_colours(block.without_blocks(output))
    lines = [line for line in dict.fromkeys(output.splitlines()) if error_words.sounds_wrong(line)]
    lines = list(dict.fromkeys([*lines[:LINES_AT_EACH_END], *lines[-LINES_AT_EACH_END:]]))
    agreed = _agreed(_sightings(db, lines, is_bookkeeping))
    if not agreed or _was_reviewed(ws, agreed) or errors.judge_failure(db, output, is_bookkeeping):
        return ""
    newest = agreed[0].lead
    if not is_new(f"cure {' '.join(_error_of(newest))}"):
        return ""
    ws.activity.append(Activity("cure"))
    room = budget - sent_size(block.wrap(MARK)) - 1
    return block.wrap(MARK + shorten_sent(one_line(newest.text), room))


def _sightings(db: Index, lines: list[str], is_bookkeeping: Callable[[str], bool]) -> list[Sighting]:
    """Cures of an error in these lines, newest first. The index narrows the conversations down by a word."""
    read = {line: error_words.words_of(line) for line in lines}
    rarest = {error_words.rarest(error_words.as_phrase(words)) for words in read.values()} - {""}
    conversations = errors.conversations_with_cures(db, sorted(rarest), MOST_CONVERSATIONS) if rarest else []
    if len(conversations) < 2:
        return []
    from memory_bank.history.leads import stored_leads

    def is_of_this_error(lead: "Lead") -> bool:
        phrase = _error_of(lead)
        return any(_repeats(words, phrase) and not is_bookkeeping(line) for line, words in read.items())

    return [
        Sighting(lead, conversation)
        for conversation in conversations
        for lead in stored_leads(conversation.details.leads)
        if lead.kind == "fix" and is_of_this_error(lead)
    ]


def _spans(lead: "Lead") -> list[str]:
    """Its quote has the command that failed, the error, and then the commands of the cure."""
    return [text for _, text in re.findall(CODE_SPAN, lead.quote)]


def _error_of(lead: "Lead") -> list[str]:
    return error_words.as_phrase(error_words.words_of("".join(_spans(lead)[1:2])))


def _repeats(line: list[str], phrase: list[str]) -> bool:
    if len(phrase) < 2:
        return False
    if any(map(error_words.is_particular, phrase)):
        return errors.stands_in(phrase, line)
    return error_words.as_phrase(line) == phrase


def _agreed(sightings: list[Sighting]) -> list[Sighting]:
    """All of them, if two found the same cure by themselves; the newer of those two first."""
    for newer, older in combinations(sightings, 2):
        if _are_independent(newer, older) and _is_same_cure(newer.lead, older.lead):
            return [newer, *sightings]
    return []


def _are_independent(first: Sighting, second: Sighting) -> bool:
    """A fork repeats its parent's lead, key and all, and a script repeats itself."""
    if first.conversation.id == second.conversation.id or first.lead.key == second.lead.key:
        return False
    return not (first.conversation.details.scripted and second.conversation.details.scripted)


def _is_same_cure(first: "Lead", second: "Lead") -> bool:
    return any(one <= other or other <= one for one in _changes(first) for other in _changes(second))


def _changes(lead: "Lead") -> list[set[str]]:
    """For each command of the cure, the words that the failed command lacked. A value may differ."""
    failed, _, *ran = _spans(lead)
    # The quote also has bystanders, such as a lint run. The text names only what cured it.
    commands = [command for command in ran if command.rstrip("…")[:COMPARED_CHARACTERS] in lead.text]
    before = set(failed.split())
    changes = [{word.partition("=")[0] for word in set(command.split()) - before} for command in commands]
    return [change for change in changes if change]


def _was_reviewed(ws: Workspace, sightings: list[Sighting]) -> bool:
    from memory_bank.bank.local import read_json
    from memory_bank.review.candidates import REVIEWED

    keys = {sighting.lead.key for sighting in sightings}
    rows = [row for row in read_json(ws.private.path(REVIEWED)).values() if isinstance(row, dict)]
    return any(keys.intersection(row.get("keys", ())) for row in rows)

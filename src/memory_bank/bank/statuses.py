"""What a status means, as people and other tools write it."""

import re
from collections.abc import Sequence

from memory_bank.bank.model import STATUSES, USUAL_STATUSES, EntryType, first_status, task_state

FINISHED = ("done", "complete", "completed", "finished", "closed", "resolved", "fixed", "implemented")
GIVEN_UP = (
    "cancelled",
    "canceled",
    "wontfix",
    "wont fix",
    "wont do",
    "not planned",
    "abandoned",
    "dropped",
    "withdrawn",
    "rejected",
    "declined",
    "skipped",
)
REPLACED = ("superseded", "superceded", "replaced")  # adr-tools writes the second
OUTDATED = ("deprecated", "obsolete", "outdated")
UNDER_WAY = ("in progress", "started", "wip")
WAITING = ("on hold", "blocked", "deferred")

# For each type, its own word for each group of words.
Meanings = dict[tuple[str, ...], str]
USUAL_MEANINGS: Meanings = {REPLACED: "superseded", OUTDATED: "deprecated", GIVEN_UP: "rejected"}
MEANINGS: dict[EntryType, Meanings] = {
    "plan": {
        ("dropped", "abandoned"): "dropped",
        ("paused", "on hold"): "paused",
        FINISHED + GIVEN_UP + REPLACED + OUTDATED: "closed",
    },
    "task": {
        FINISHED: "done",
        GIVEN_UP + REPLACED + OUTDATED: "skipped",
        UNDER_WAY: "doing",
        WAITING: "paused",
    },
    "idea": USUAL_MEANINGS | {FINISHED: "done", GIVEN_UP: "declined"},
    "experiment": USUAL_MEANINGS | {GIVEN_UP: "abandoned"},
    # An obstacle that nobody will fix is still in the way.
    "obstacle": {REPLACED: "superseded", OUTDATED: "deprecated"},
}


def status_words(written: str) -> str:
    """For "**Superseded** by [ADR 7](…)", just "superseded"."""
    first_clause = re.split(r"(?i)[ _-]by\b|[(\[,.:;]| [-–—] ", written)[0]
    return " ".join(re.findall(r"[^\W\d_]+", re.sub("['’]", "", first_clause.lower())))


def status_of(kind: EntryType, written: str) -> str:
    """A status that we have no word for stays as it was written, and leaves a plan or a task open."""
    words = status_words(written)
    for group, meaning in MEANINGS.get(kind, USUAL_MEANINGS).items():
        if words in group:
            return meaning
    if kind == "plan":
        return "open"
    if kind == "task":
        return task_state(words) or "open"
    if words in STATUSES.get(kind, USUAL_STATUSES):
        return words
    return written or first_status(kind)


def with_synonyms(typed: Sequence[str]) -> list[str]:
    """For a filter: who asks for "cancelled" wants the records that say so, whatever we call them."""
    tables = [USUAL_MEANINGS, MEANINGS["idea"], MEANINGS["experiment"]]
    words = {status_words(status) for status in typed}
    meant = [meaning for table in tables for group, meaning in table.items() if words.intersection(group)]
    return list(dict.fromkeys([*typed, *meant]))

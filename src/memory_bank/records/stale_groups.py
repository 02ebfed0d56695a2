"""Stale records, grouped by the change that made them so: one look at it settles them all."""

from collections.abc import Sequence
from typing import NamedTuple, TypedDict

from memory_bank.records.staleness import Standing


class GroupRow(TypedDict):
    change: str
    ids: list[str]
    confirm: str


class Group(NamedTuple):
    change: str  # with how to see it
    standings: list[Standing]

    @property
    def row(self) -> GroupRow:
        ids = [standing.entry.id for standing in self.standings]
        return GroupRow(change=self.change, ids=ids, confirm=confirm_command(self.standings))


def grouped(standings: Sequence[Standing]) -> list[Group]:
    """The largest first. A record with several changes is in a group with just those that have the same."""
    by_change: dict[frozenset[str], list[Standing]] = {}
    for standing in standings:
        if standing.changes:
            problems = frozenset(change.problem for change in standing.changes)
            by_change.setdefault(problems, []).append(standing)
    groups = []
    for members in sorted(by_change.values(), key=len, reverse=True):
        oldest = min(members, key=lambda standing: standing.entry.time)  # its hint shows the most
        groups.append(Group(oldest.reason, members))
    return groups


def confirm_command(standings: Sequence[Standing]) -> str:
    words = ["memory-bank confirm", *(standing.entry.id for standing in standings)]
    gone = [change for standing in standings for change in standing.changes if change.is_gone]
    if any(change.citation for change in gone):
        words.append("--code NEW_PLACE")
    if any(change.subject for change in gone):
        words.append("--about NEW_PATH")
    return " ".join(words)

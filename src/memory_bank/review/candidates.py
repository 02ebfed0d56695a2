"""Grouping leads into candidates for review. None of them is recalled until it is promoted."""

import json
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import NamedTuple, TypedDict

from memory_bank.bank.local import read_json, state_path, write_json
from memory_bank.bank.settings import load_settings
from memory_bank.bank.workspace import Workspace
from memory_bank.base import dates
from memory_bank.base.errors import Refusal
from memory_bank.base.files import Changes
from memory_bank.base.names import derived_id
from memory_bank.history.leads import Lead, fix_commits, stored_leads
from memory_bank.history.speech import forbids
from memory_bank.search import timeline, vocabulary
from memory_bank.search.reading import open_index, recovering
from memory_bank.search.similar import alike, likeness
from memory_bank.search.store import Index
from memory_bank.search.terms import query_terms, terms_of

SAME = 0.5
REVIEWED = "reviewed.json"
COMMIT_LAG_SECONDS = 1800  # a commit this soon after a conversation is part of the same work


class Sighting(TypedDict):
    kind: str
    source: str
    client: str
    date: str
    text: str


class Group(NamedTuple):
    id: str
    leads: list[Lead]  # oldest first, forks and copies once
    sources: int

    @property
    def evidence(self) -> list[Sighting]:
        return [
            Sighting(
                kind=each.kind,
                source=each.source,
                client=each.client,
                date=dates.from_seconds(each.time)[:10],
                text=each.quote,
            )
            for each in self.leads
        ]


def gist_terms(text: str) -> frozenset[str]:
    return frozenset(query_terms(text, keep_empty_words=False)) - terms_of(vocabulary.IN_EVERY_RULE)


def _sense(kind: str, text: str) -> str:
    """A rule and its opposite have the same words."""
    return ("no" if forbids(text) else "yes") if kind == "rule" else ""


def waiting(ws: Workspace, db: Index, more: Iterable[Lead] = ()) -> list[Group]:
    """The candidates that were neither promoted nor dismissed; those with the most sources first."""
    conversations = timeline.conversations_with_leads(db)
    spans = {
        each.id: (dates.seconds(each.details.started), each.time + COMMIT_LAG_SECONDS)
        for each in conversations
    }
    leads = [
        lead._replace(client=each.details.client, source=each.id)
        for each in conversations
        for lead in stored_leads(each.details.leads)
    ]
    unique = {each.key: each for each in [*leads, *fix_commits(ws.project), *more]}
    reviewed = [(set(each["keys"]), each["sense"], gist_terms(each["gist"])) for each in _reviewed(ws)]
    groups = [
        Group(derived_id("candidate", members[0].key), members, _sources(members, spans))
        for members in _grouped(sorted(unique.values(), key=lambda each: (each.time, each.key)))
        for first in [(_sense(members[0].kind, members[0].text), gist_terms(members[0].gist))]
        if not any(
            any(each.key in keys for each in members)
            or (sense == first[0] and likeness(terms, first[1]) >= SAME)
            for keys, sense, terms in reviewed
        )
    ]
    if not more:
        write_json(state_path(ws, "candidates.json"), {"waiting": len(groups), "keys": list(unique)})
    return sorted(
        groups, key=lambda group: (-group.sources, group.leads[0].kind == "commit", -group.leads[-1].time)
    )


def _grouped(leads: list[Lead]) -> Iterator[list[Lead]]:
    for sense in ("yes", "no", ""):
        chosen = [each for each in leads if _sense(each.kind, each.text) == sense]
        groups = {index: [lead] for index, lead in enumerate(chosen)}
        first = list(range(len(chosen)))
        for earlier, later in alike([gist_terms(each.gist) for each in chosen], SAME):
            first[later] = first[earlier]
            groups[first[earlier]] += groups.pop(later)
        yield from groups.values()


def _sources(leads: list[Lead], spans: dict[str, tuple[float, float]]) -> int:
    talks = {each.source for each in leads if each.kind != "commit"}
    apart = {
        each.source
        for each in leads
        if each.kind == "commit" and not any(spans[talk][0] <= each.time <= spans[talk][1] for talk in talks)
    }
    return len(talks) + len(apart)


def _reviewed(ws: Workspace) -> list[dict[str, str]]:
    rows = read_json(ws.private.path(REVIEWED)).values()
    return [each for each in rows if isinstance(each, dict) and each.keys() >= {"keys", "sense", "gist"}]


def as_reviewed(ws: Workspace, groups: Iterable[Group], verdict: str) -> Changes:
    """The change that remembers them, so that neither they nor their repeats come up again."""
    rows = read_json(path := ws.private.path(REVIEWED))
    for group in groups:
        first = group.leads[0]
        keys = [each.key for each in group.leads]
        rows[group.id] = {
            "verdict": verdict,
            "gist": first.gist,
            "sense": _sense(first.kind, first.text),
            "keys": keys,
        }
    return {path: json.dumps(rows, ensure_ascii=False, indent=1).encode()}


@recovering
def redraft(ws: Workspace) -> int:
    """Bring the pages and the brief's count of candidates up to date."""
    from memory_bank.records.pages import refresh_pages

    with closing(open_index(ws)) as db:
        refresh_pages(ws, db, load_settings(ws), {})
        return len(waiting(ws, db))


def find_group(groups: list[Group], name: str) -> Group:
    if group := next((each for each in groups if each.id == name), None):
        return group
    raise Refusal(f"No waiting candidate has the ID {name!r}. `memory-bank reconcile` lists them.")

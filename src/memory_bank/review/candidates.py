"""Grouping leads into candidates for review. None of them is recalled until it is promoted."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import Literal, NamedTuple, TypedDict

from memory_bank.bank.local import read_json, state_path, write_json
from memory_bank.bank.settings import load_settings
from memory_bank.bank.workspace import Workspace
from memory_bank.base import dates
from memory_bank.base.errors import Refusal
from memory_bank.base.files import Changes
from memory_bank.base.git import GitFailed
from memory_bank.base.names import derived_id
from memory_bank.history.fix_commits import fix_commits
from memory_bank.history.leads import FAILURES, Lead, stored_leads
from memory_bank.history.stated_rules import forbids
from memory_bank.search import timeline, vocabulary
from memory_bank.search.reading import open_index, recovering
from memory_bank.search.similar import alike, likeness
from memory_bank.search.store import Index
from memory_bank.search.terms import query_terms, terms_of

SAME = 0.5
REVIEWED = "reviewed.json"
COMMIT_LAG_SECONDS = 1800  # a commit this soon after a conversation is part of the same work
MOST_CORRECTIONS = 20
CLEAREST_FIRST = ("request", "fix", "rule", "commit", "error", "edit")
# What differs between two sightings of one error: its place in the source, hashes and measurements.
VARIES = r"^\S+(?::\d+|\(\d+,\d+\))\S* |line \d+|\b(?=[a-f]*\d)[0-9a-f]{7,}\b|\b\d[\d.]*m?s\b"
# Errors that every project has every week, each time for another reason.
EVERYDAY = r"expect\(received\)|CONFLICT \(|failed to push some refs|nothing to commit"

Sense = Literal["yes", "no", ""]  # whether a rule demands or forbids; empty for any other lead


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
    def lead(self) -> Lead:
        """The one that speaks for the group."""
        for kind in CLEAREST_FIRST:
            for lead in self.leads:
                if lead.kind == kind:
                    return lead
        return self.leads[0]

    @property
    def ready(self) -> bool:
        return self.is_candidate and (self.sources > 1 or self.lead.kind == "request")

    @property
    def is_candidate(self) -> bool:
        """A failure with no cure is one only when it recurs."""
        if all(lead.kind in ("edit", "error") for lead in self.leads):
            return self.sources > 1 and not re.search(EVERYDAY, self.lead.gist)
        return self.lead.kind != "correction"

    @property
    def evidence(self) -> list[Sighting]:
        return [
            Sighting(
                kind=lead.kind,
                source=lead.source,
                client=lead.client,
                date=dates.from_seconds(lead.time)[:10],
                text=lead.quote,
            )
            for lead in self.leads
        ]


class _Reviewed(NamedTuple):
    """A candidate that was promoted or dismissed."""

    keys: set[str]  # of its leads
    kind: str  # empty from the first release
    sense: str
    terms: frozenset[str]


class _Span(NamedTuple):
    """The time in which a commit belongs to a conversation."""

    start: float
    end: float


def gist_terms(text: str) -> frozenset[str]:
    return frozenset(query_terms(text, keep_empty_words=False)) - terms_of(vocabulary.IN_EVERY_RULE)


def _sense(lead: Lead) -> Sense:
    """A rule and its opposite have the same words."""
    if lead.kind not in ("rule", "request"):
        return ""
    return "no" if forbids(lead.gist) else "yes"


def _terms(kind: str, gist: str) -> frozenset[str]:
    return gist_terms(re.sub(VARIES, " ", gist) if kind in FAILURES else gist)


def waiting(groups: list[Group]) -> list[Group]:
    """The queue: those that are ready first."""
    return sorted(
        (group for group in groups if group.is_candidate),
        key=lambda group: (
            not group.ready,
            -group.sources,
            group.lead.kind == "commit",
            -group.leads[-1].time,
        ),
    )


def corrections(groups: list[Group]) -> list[Group]:
    """Prompts that only a model can judge, the newest first."""
    return [group for group in reversed(groups) if group.lead.kind == "correction"]


def unreviewed(ws: Workspace, db: Index, most_conversations: int | None = None) -> list[Group]:
    """All that was neither promoted nor dismissed, in the queue or not. It notes the count for the brief."""
    spans = {}
    scripted = set()
    leads = []
    for conversation in timeline.conversations_with_leads(db, most_conversations):
        details = conversation.details
        spans[conversation.id] = _Span(dates.seconds(details.started), conversation.time + COMMIT_LAG_SECONDS)
        if details.scripted:
            scripted.add(conversation.id)
        for lead in stored_leads(details.leads):
            leads.append(lead._replace(client=details.client, source=conversation.id))
    try:
        leads += fix_commits(ws.project)
    except GitFailed as failure:
        ws.tell(f"No lessons were sought in commits. {failure}")
    by_key = {lead.key: lead for lead in leads}
    oldest_first = sorted(by_key.values(), key=lambda lead: (lead.time, lead.key))
    reviewed = _reviewed(ws)
    groups = [
        Group(derived_id("candidate", members[0].key), members, _count_sources(members, spans, scripted))
        for members in _grouped(oldest_first)
        if not _was_reviewed(members, reviewed)
    ]
    ready = sum(group.ready for group in groups)
    write_json(state_path(ws, "candidates.json"), {"ready": ready, "keys": list(by_key)})
    return groups


def _grouped(leads: list[Lead]) -> Iterator[list[Lead]]:
    """Each lead joins the group of the earlier one that is most like it. A correction stays alone."""
    for sense in ("yes", "no", ""):
        chosen = [lead for lead in leads if lead.kind != "correction" and _sense(lead) == sense]
        terms = [_terms(lead.kind, lead.gist) for lead in chosen]
        groups = {index: [lead] for index, lead in enumerate(chosen)}
        group_of = list(range(len(chosen)))
        for earlier, later in alike(terms, SAME):
            if likeness(terms[earlier], terms[later]) >= _least(chosen[earlier].kind, chosen[later].kind):
                group_of[later] = group_of[earlier]
                groups[group_of[earlier]] += groups.pop(later)
        yield from groups.values()
    yield from [[lead] for lead in leads if lead.kind == "correction"][-MOST_CORRECTIONS:]


def _least(kind: str, other_kind: str) -> float:
    """The likeness at which two say the same. Errors that differ in one name are different errors."""
    return 1 if kind in FAILURES and other_kind in FAILURES else SAME


def _count_sources(leads: list[Lead], spans: dict[str, _Span], scripted: set[str]) -> int:
    """A commit made during one of the conversations is no second source.

    Nor is a script's second run, or a second commit on one day.
    """
    conversations = {lead.source for lead in leads if lead.kind != "commit"}

    def is_apart(commit: Lead) -> bool:
        return not any(spans[source].start <= commit.time <= spans[source].end for source in conversations)

    commit_days = {lead.time // dates.DAY for lead in leads if lead.kind == "commit" and is_apart(lead)}
    scripts = 1 if conversations & scripted else 0
    return len(conversations - scripted) + scripts + len(commit_days)


def _reviewed(ws: Workspace) -> list[_Reviewed]:
    return [
        _Reviewed(
            keys=set(row["keys"]),
            kind=row.get("kind", ""),
            sense=row["sense"],
            terms=_terms(row.get("kind", ""), row["gist"]),
        )
        for row in read_json(ws.private.path(REVIEWED)).values()
        if isinstance(row, dict) and row.keys() >= {"keys", "sense", "gist"}
    ]


def _was_reviewed(leads: list[Lead], reviewed: list[_Reviewed]) -> bool:
    """Whether one of these leads was reviewed, or a candidate that says the same."""
    first = leads[0]
    sense = _sense(first)
    terms = _terms(first.kind, first.gist)
    for earlier in reviewed:
        if any(lead.key in earlier.keys for lead in leads):
            return True
        if earlier.sense != sense or (earlier.kind == "correction") != (first.kind == "correction"):
            continue
        if likeness(earlier.terms, terms) >= _least(earlier.kind, first.kind):
            return True
    return False


def as_reviewed(ws: Workspace, groups: Iterable[Group], verdict: str) -> Changes:
    """The change that remembers them, so that neither they nor their repeats come up again."""
    path = ws.private.path(REVIEWED)
    rows = read_json(path)
    for group in groups:
        first = group.leads[0]
        rows[group.id] = {
            "verdict": verdict,
            "kind": first.kind,
            "gist": first.gist,
            "sense": _sense(first),
            "keys": [lead.key for lead in group.leads],
        }
    return {path: json.dumps(rows, ensure_ascii=False, indent=1).encode()}


def dismissed(ws: Workspace) -> dict[str, str]:
    """The gist of each dismissed candidate by its ID, the latest first."""
    return {
        name: str(row.get("gist", ""))
        for name, row in reversed(read_json(ws.private.path(REVIEWED)).items())
        if isinstance(row, dict) and row.get("verdict") == "dismissed"
    }


def as_undismissed(ws: Workspace, name: str) -> Changes:
    path = ws.private.path(REVIEWED)
    rows = read_json(path)
    del rows[name]
    return {path: json.dumps(rows, ensure_ascii=False, indent=1).encode()}


@recovering
def redraft(ws: Workspace) -> int:
    """Bring the pages and the brief's count of candidates up to date."""
    from memory_bank.records.pages import refresh_pages

    with closing(open_index(ws)) as db:
        refresh_pages(ws, db, load_settings(ws), {})
        return len(waiting(unreviewed(ws, db)))


def find_group(groups: list[Group], name: str) -> Group:
    for group in groups:
        if group.id == name:
            return group
    raise Refusal(f"No waiting candidate has the ID {name!r}. `memory-bank reconcile` lists them.")

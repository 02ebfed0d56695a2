"""Candidates as they are shown, each beside the records that it repeats or may contradict."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, TypedDict

from memory_bank.bank.rules import rules_of
from memory_bank.bank.workspace import Workspace
from memory_bank.base.markdown import shorten
from memory_bank.history.leads import Lead
from memory_bank.history.stated_rules import forbids
from memory_bank.review.candidates import Group, Sighting, gist_terms
from memory_bank.search import rank
from memory_bank.search.filters import KNOWLEDGE
from memory_bank.search.store import Index

REPEATS = 0.75
TOUCHES = 0.4

Relation = Literal["repeats", "may contradict"]


class Related(TypedDict):
    id: str
    title: str
    relation: Relation


class Candidate(TypedDict):
    id: str
    text: str
    evidence: list[Sighting]
    ready: bool
    kind: str
    sources: int
    related: list[Related]


class _Known(NamedTuple):
    """A hard rule or a record that the bank already has."""

    id: str
    title: str
    summary: str = ""


def candidate_rows(ws: Workspace, db: Index, groups: list[Group]) -> list[Candidate]:
    rules = [_Known(rule.id, rule.title) for bank in ws.banks for rule in rules_of(bank)]
    return [
        Candidate(
            id=group.id,
            text=group.lead.text,
            evidence=group.evidence,
            ready=group.ready,
            kind="fix" if group.lead.kind == "edit" else group.lead.kind,
            sources=group.sources,
            related=list(_related(db, group.lead, rules))[:3],
        )
        for group in groups
    ]


def _related(db: Index, lead: Lead, rules: list[_Known]) -> Iterator[Related]:
    entries = [match.entry for match in rank.search(db, lead.gist, KNOWLEDGE, 3)]
    records = [_Known(entry.id, entry.title, entry.summary) for entry in entries]
    terms = gist_terms(lead.gist)
    for known in [*rules, *records]:
        if relation := _relation(lead, known, _overlap(terms, known)):
            yield Related(id=known.id, title=known.title, relation=relation)


def _overlap(terms: frozenset[str], known: _Known) -> float:
    """How many of the terms it has, or how much of its title they cover, whichever share is larger."""
    title = gist_terms(known.title)
    share_of_terms = len(terms & (title | gist_terms(known.summary))) / max(len(terms), 1)
    share_of_title = len(terms & title) / max(len(title), 2)
    return max(share_of_terms, share_of_title)


def _relation(lead: Lead, known: _Known, overlap: float) -> Relation | None:
    if lead.kind not in ("rule", "request", "correction"):
        return "repeats" if overlap >= REPEATS else None
    if overlap >= REPEATS and forbids(lead.gist) == forbids(known.title):
        return "repeats"
    return "may contradict" if overlap >= TOUCHES else None


def candidate_lines(rows: list[Candidate]) -> Iterator[str]:
    for row in rows:
        yield f"- {row['id']} [{row['kind']}, {_state(row)}] {shorten(row['text'], 400)}"
        for sighting in row["evidence"][-3:]:
            yield _sighting_line(sighting, row["text"])
        for related in row["related"]:
            yield f"  - {related['relation']} {related['id']}: {shorten(related['title'], 120)}"


def correction_lines(rows: list[Candidate]) -> Iterator[str]:
    for row in rows:
        [sighting] = row["evidence"]
        yield f"- {row['id']} ({sighting['source']}) {shorten(sighting['text'], 500)}"


def _state(row: Candidate) -> str:
    if row["sources"] > 1:
        return f"ready, {row['sources']} sources"
    return "ready" if row["ready"] else "one source"


def _sighting_line(sighting: Sighting, candidate: str) -> str:
    line = f"  - {sighting['date']} {sighting['client']} {sighting['source']}"
    quote = sighting["text"]
    adds_little = candidate in quote and len(quote) < len(candidate) + 30
    limit = 400 if sighting["kind"] == "commit" else 200  # its reason is all that there is to judge
    return line if adds_little else f"{line}: {shorten(quote, limit)}"

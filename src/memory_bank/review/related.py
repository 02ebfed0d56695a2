"""Candidates as they are shown, each beside the records that it repeats or may contradict."""

from collections.abc import Iterator
from typing import TypedDict

from memory_bank.bank.prose import rule_lines
from memory_bank.bank.workspace import Workspace
from memory_bank.base.markdown import shorten
from memory_bank.history.speech import forbids
from memory_bank.review.candidates import Group, Sighting, gist_terms
from memory_bank.search import rank
from memory_bank.search.filters import KNOWLEDGE
from memory_bank.search.store import Index

REPEATS = 0.75
TOUCHES = 0.4


class Related(TypedDict):
    id: str
    title: str
    relation: str  # repeats, or may contradict


class Candidate(TypedDict):
    id: str
    text: str
    evidence: list[Sighting]
    ready: bool
    kind: str
    sources: int
    related: list[Related]


def candidate_rows(ws: Workspace, db: Index, groups: list[Group]) -> list[Candidate]:
    rules = [("rules", line.removeprefix("- ")) for line in rule_lines(ws) if not line.endswith(":")]
    return [
        Candidate(
            id=group.id,
            text=group.leads[0].text,
            evidence=group.evidence,
            ready=group.sources > 1,
            kind=group.leads[0].kind,
            sources=group.sources,
            related=list(_related(db, group, rules))[:3],
        )
        for group in groups
    ]


def _related(db: Index, group: Group, rules: list[tuple[str, str]]) -> Iterator[Related]:
    lead = group.leads[0]
    own = gist_terms(lead.gist)
    records = [
        (each.entry.id, each.entry.title, each.entry.summary)
        for each in rank.search(db, lead.gist, KNOWLEDGE, 3)
    ]
    for name, title, summary in [*((*each, "") for each in rules), *records]:
        titled = gist_terms(title)
        share = max(
            len(own & (titled | gist_terms(summary))) / max(len(own), 1),
            len(own & titled) / max(len(titled), 2),
        )
        opposed = lead.kind == "rule" and forbids(lead.text) != forbids(title)
        if share >= REPEATS or (share >= TOUCHES and lead.kind == "rule"):
            yield Related(
                id=name, title=title, relation="may contradict" if opposed or share < REPEATS else "repeats"
            )


def candidate_lines(rows: list[Candidate]) -> Iterator[str]:
    for row in rows:
        state = f"ready, {row['sources']} sources" if row["ready"] else "one source"
        yield f"- {row['id']} [{row['kind']}, {state}] {shorten(row['text'], 300)}"
        for each in row["evidence"][-3:]:
            quote = (
                ""
                if row["text"] in each["text"] and len(each["text"]) < len(row["text"]) + 30
                else f": {shorten(each['text'], 200)}"
            )
            yield f"  - {each['date']} {each['client']} {each['source']}{quote}"
        yield from (
            f"  - {each['relation']} {each['id']}: {shorten(each['title'], 120)}" for each in row["related"]
        )

"""`reconcile`: show the candidates, each beside the records that it repeats or may contradict."""

from collections.abc import Iterator, Sequence
from typing import TypedDict

from memory_bank.bank.errors import Refusal
from memory_bank.bank.markdown import shorten
from memory_bank.bank.settings import load_settings
from memory_bank.bank.workspace import Workspace
from memory_bank.commands.brief import rule_lines
from memory_bank.commands.candidates import Group, Sighting, as_reviewed, gist_terms, redraft, waiting
from memory_bank.commands.capture import capture_recent
from memory_bank.commands.reading import reading, recovering
from memory_bank.commands.result import Result
from memory_bank.commands.writing import claim, commit, writing
from memory_bank.history.speech import forbids
from memory_bank.search import catalog, rank
from memory_bank.search.store import Index

MOST_IN_TEXT = 12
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


class Candidates(TypedDict):
    candidates: list[Candidate]


@recovering
def run(ws: Workspace, dismiss: Sequence[str] = ()) -> Result[Candidates]:
    if dismiss:
        with writing(ws) as writer:
            claim(writer, "private")
            groups = waiting(ws, writer.db)
            commit(writer, as_reviewed(ws, [find_group(groups, each) for each in dismiss], "dismissed"))
        ws.tell(f"Dismissed {', '.join(dismiss)}. {redraft(ws)} left.")
    capture_recent(ws, load_settings(ws), "auto")
    with reading(ws) as db:
        rows = candidate_rows(ws, db, waiting(ws, db))
    if dismiss or not rows:
        return Result({"candidates": rows}, "" if dismiss else "No candidates are waiting.")
    more = f"{len(rows) - MOST_IN_TEXT} more follow once these are reviewed. " * (len(rows) > MOST_IN_TEXT)
    footer = f'{more}Next: `memory-bank promote ID "title"`, or `memory-bank reconcile --dismiss ID`.'
    return Result(
        {"candidates": rows}, "\n".join(candidate_lines(rows[:MOST_IN_TEXT])), footer=footer, recalled=True
    )


def find_group(groups: list[Group], name: str) -> Group:
    if group := next((each for each in groups if each.id == name), None):
        return group
    raise Refusal(f"No waiting candidate has the ID {name!r}. `memory-bank reconcile` lists them.")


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
        for each in rank.search(db, lead.gist, catalog.KNOWLEDGE, 3)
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

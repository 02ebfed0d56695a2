"""`reconcile`: show the candidates, each beside the records that it repeats or may contradict."""

from collections.abc import Sequence
from typing import TypedDict

from memory_bank.bank.settings import load_settings
from memory_bank.bank.workspace import Workspace
from memory_bank.commands.result import Result
from memory_bank.records.writing import writing
from memory_bank.review.candidates import as_reviewed, find_group, redraft, waiting
from memory_bank.review.capture import capture_recent
from memory_bank.review.related import Candidate, candidate_lines, candidate_rows
from memory_bank.search.reading import reading, recovering

MOST_IN_TEXT = 12


class Candidates(TypedDict):
    candidates: list[Candidate]


@recovering
def run(ws: Workspace, dismiss: Sequence[str] = ()) -> Result[Candidates]:
    if dismiss:
        with writing(ws) as writer:
            writer.lock("private")
            groups = waiting(ws, writer.db)
            writer.save(as_reviewed(ws, [find_group(groups, name) for name in dismiss], "dismissed"))
        ws.tell(f"Dismissed {', '.join(dismiss)}. {redraft(ws)} left.")
    capture_recent(ws, load_settings(ws), "auto")
    with reading(ws) as db:
        rows = candidate_rows(ws, db, waiting(ws, db))
    data = Candidates(candidates=rows)
    if dismiss:
        return Result(data, "")
    if not rows:
        return Result(data, "No candidates are waiting.")
    footer = 'Next: `memory-bank promote ID "title"`, or `memory-bank reconcile --dismiss ID`.'
    if len(rows) > MOST_IN_TEXT:
        footer = f"{len(rows) - MOST_IN_TEXT} more follow once these are reviewed. {footer}"
    return Result(data, "\n".join(candidate_lines(rows[:MOST_IN_TEXT])), footer=footer, recalled=True)

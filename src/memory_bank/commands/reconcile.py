"""`reconcile`: show the candidates, each beside the records that it repeats or may contradict."""

from collections.abc import Sequence
from typing import TypedDict

from memory_bank.bank.settings import load_settings
from memory_bank.bank.workspace import Workspace
from memory_bank.commands.result import Result
from memory_bank.records.writing import writing
from memory_bank.review.candidates import as_reviewed, corrections, find_group, redraft, unreviewed, waiting
from memory_bank.review.capture import capture_recent
from memory_bank.review.related import Candidate, candidate_lines, candidate_rows, correction_lines
from memory_bank.search.reading import reading, recovering

MOST_IN_TEXT = 12
MOST_CORRECTIONS_IN_TEXT = 8


class Candidates(TypedDict):
    candidates: list[Candidate]
    corrections: list[Candidate]


@recovering
def run(ws: Workspace, dismiss: Sequence[str] = ()) -> Result[Candidates]:
    if dismiss:
        with writing(ws) as writer:
            writer.lock("private")
            groups = unreviewed(ws, writer.db)
            writer.save(as_reviewed(ws, [find_group(groups, name) for name in dismiss], "dismissed"))
        ws.tell(f"Dismissed {', '.join(dismiss)}. {redraft(ws)} left.")
    capture_recent(ws, load_settings(ws), "auto")
    with reading(ws) as db:
        groups = unreviewed(ws, db)
        rows = candidate_rows(ws, db, waiting(groups))
        prompts = candidate_rows(ws, db, corrections(groups))
    data = Candidates(candidates=rows, corrections=prompts)
    if dismiss:
        return Result(data, "")
    if not rows and not prompts:
        return Result(data, "No candidates are waiting.")
    lines = list(candidate_lines(rows[:MOST_IN_TEXT]))
    if prompts:
        lines.append("Said on stopping or correcting the agent. Keep only what holds beyond that task:")
        lines += correction_lines(prompts[:MOST_CORRECTIONS_IN_TEXT])
    footer = 'Next: `memory-bank promote ID "title"`, or `memory-bank reconcile --dismiss ID`.'
    if prompts or any(row["kind"] in ("rule", "request") for row in rows[:MOST_IN_TEXT]):
        footer += (
            ' For a hard rule: `memory-bank remember "rule" --from ID`,'
            " with --deny-command WORDS or --deny-path GLOB if one fits."
        )
    if left_out := len(rows[MOST_IN_TEXT:]) + len(prompts[MOST_CORRECTIONS_IN_TEXT:]):
        footer = f"{left_out} more follow once these are reviewed. {footer}"
    return Result(data, "\n".join(lines), footer=footer, recalled=True)

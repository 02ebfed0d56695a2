"""Writing into a plan that a criterion with no check command was judged to be met."""

import re
from collections.abc import Mapping

from memory_bank.bank.plan_blocks import is_wrapped
from memory_bank.bank.plans import Criterion
from memory_bank.bank.workspace import Workspace
from memory_bank.base import dates, files
from memory_bank.base.errors import Refusal
from memory_bank.base.markdown import newline_of, split_lines
from memory_bank.records.active_plan import require_plan
from memory_bank.records.writing import writing
from memory_bank.work.proof import JUDGED_CODE_LENGTH, current_code, read_plan

JUDGED_LINE = r"\s+(?:[-*+] +)?Judged met\b"


def record_evidence(ws: Workspace, plan_name: str | None, evidence: Mapping[str, str]) -> None:
    """`evidence` is what was seen, by the criterion's ID."""
    with writing(ws) as writer:
        plan = require_plan(ws, writer.db, plan_name)
        writer.lock(plan.scope)
        criteria = read_plan(ws, plan).criteria
        file = files.read_for_edit(plan.path)
        stamp = f"{dates.today()}, code {current_code(ws)[:JUDGED_CODE_LENGTH]}"
        by_line = {_judgeable(criteria, criterion_id).line: seen for criterion_id, seen in evidence.items()}
        writer.save({plan.path: file.encode(with_evidence(file.text, by_line, stamp))})


def with_evidence(plan_text: str, evidence: Mapping[int, str], stamp: str) -> str:
    """Each goes under the criterion that starts on that line, in place of an earlier judgement."""
    lines = split_lines(plan_text)
    newline = newline_of(plan_text)
    # From the bottom up, so that the numbers of the lines still to do hold.
    for number in sorted(evidence, reverse=True):
        below = _after_wrapping(lines, number)  # numbers count from 1, so this starts on the line after it
        if below < len(lines) and re.match(JUDGED_LINE, lines[below]):
            del lines[below : _after_wrapping(lines, below + 1)]
        lines[below - 1] = lines[below - 1].rstrip("\r\n") + newline
        lines.insert(below, f"  - Judged met ({stamp}): {evidence[number]}{newline}")
    return "".join(lines)


def _after_wrapping(lines: list[str], index: int) -> int:
    while index < len(lines) and is_wrapped(lines[index]) and not re.match(JUDGED_LINE, lines[index]):
        index += 1
    return index


def _judgeable(criteria: list[Criterion], criterion_id: str) -> Criterion:
    found = next((criterion for criterion in criteria if criterion.id == criterion_id), None)
    if found is None:
        raise Refusal(f"The plan has no criterion {criterion_id!r}. `memory-bank verify` shows their IDs.")
    if found.checks:
        raise Refusal(
            f"Criterion {criterion_id} has a check command, so only `memory-bank test` can meet it."
        )
    return found

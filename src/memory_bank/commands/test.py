"""`test`: run the project's tests and the plan's checks, and record on which code they ran."""

from typing import TypedDict

from memory_bank.bank.model import Entry
from memory_bank.bank.settings import load_settings
from memory_bank.bank.workspace import Workspace
from memory_bank.base.markdown import shorten
from memory_bank.commands.result import Result
from memory_bank.records.active_plan import choose_plan
from memory_bank.search.reading import reading, recovering
from memory_bank.work.coverage import Gap, changed_files, gaps_in, total_percent
from memory_bank.work.proof import ProofProblem
from memory_bank.work.testing import Run, choose_batch, not_run, run_batch

MOST_SHOWN = 8


class Tested(TypedDict):
    ok: bool
    problems: list[ProofProblem]
    commands: list[Run]
    coverage: int | None
    gaps: list[Gap]


def run(
    ws: Workspace, name: str | None = None, only_list: bool = False, timeout: int | None = None
) -> Result[Tested]:
    plan = _plan(ws, name)
    settings = load_settings(ws)
    batch = choose_batch(ws, settings, plan)
    if only_list:
        rows = [not_run(command) for command in batch.commands]
        data = Tested(ok=True, problems=[], commands=rows, coverage=None, gaps=[])
        return Result(data, "\n".join(row["command"] for row in rows))

    rows, coverage = run_batch(ws, batch, timeout or settings.test_seconds)
    problems = [ProofProblem(code="failed", id="", message=_verdict(row)) for row in rows if not row["ok"]]
    data = Tested(ok=not problems, problems=problems, commands=rows, coverage=None, gaps=[])
    if coverage:
        data["coverage"] = total_percent(coverage)
        data["gaps"] = gaps_in(coverage, changed_files(ws, plan))
    return Result(data, _text(data, plan), ok=data["ok"])


@recovering
def _plan(ws: Workspace, name: str | None) -> Entry | None:
    with reading(ws) as db:
        return choose_plan(ws, db, name)


def _verdict(row: Run) -> str:
    if row["ok"]:
        state = "passed"
    elif row["exit_code"] is None:
        state = "timed out"
    else:
        state = f"failed (exit {row['exit_code']})"
    tally = []
    if row["passed"] is not None:
        tally.append(f"{row['passed']} passed")
    if row["failures"]:
        tally.append(f"{len(row['failures'])} failed")
    tally.append(f"{row['seconds']} s")
    return f"{state}: {row['command']} ({', '.join(tally)})"


def _text(data: Tested, plan: Entry | None) -> str:
    lines = []
    for row in data["commands"]:
        lines.append(_verdict(row))
        details = row["failures"][:MOST_SHOWN] or row["output"].splitlines()
        lines += [f"  {detail}" for detail in details]
    if data["gaps"]:
        lines.append(f"Coverage {data['coverage']}%. Never ran:")
        lines += [_gap_line(gap) for gap in data["gaps"][:MOST_SHOWN]]
    elif data["coverage"] is not None:
        lines.append(f"Coverage {data['coverage']}%.")
    if plan and data["ok"]:
        lines.append("Next: `memory-bank verify`.")
    return "\n".join(lines)


def _gap_line(gap: Gap) -> str:
    mark = " (changed)" if gap["changed"] else ""
    return f"  {gap['path']} {gap['percent']}%{mark}: {shorten(gap['lines'], 80)}"

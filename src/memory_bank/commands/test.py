"""`test`: run the project's tests and the plan's checks, and record on which code they ran."""

import re
import time
from typing import TypedDict

from memory_bank.bank.local import read_json, write_json
from memory_bank.bank.model import Entry
from memory_bank.bank.settings import Settings, load_settings
from memory_bank.bank.workspace import Workspace
from memory_bank.base import git
from memory_bank.base.errors import Refusal
from memory_bank.base.markdown import shorten
from memory_bank.base.redact import clean
from memory_bank.codebase import reports, tree
from memory_bank.codebase.project import describe
from memory_bank.codebase.shell import run_command
from memory_bank.commands.result import Result
from memory_bank.records.active_plan import choose_plan
from memory_bank.search.reading import reading, recovering
from memory_bank.work.proof import SUITE, Problem, read_plan, results_path

MOST_SHOWN = 8
HOW_TO_SET = 'Add test_command = "…" to .memory-bank/config.toml.'
NOT_FOUND = 127  # a shell's exit code
OUTPUT_LINES = 25
CLOCK_SLACK_SECONDS = 0.02  # a file's time comes from a coarser clock than ours


class Run(TypedDict):
    command: str
    ok: bool | None  # None under --list
    exit_code: int | None
    seconds: float
    passed: int | None
    failures: list[str]
    output: str


class Gap(TypedDict):
    path: str
    percent: int
    lines: str
    changed: bool


class Tested(TypedDict):
    ok: bool
    problems: list[Problem]
    commands: list[Run]
    coverage: int | None
    gaps: list[Gap]


def run(
    ws: Workspace, name: str | None = None, only_list: bool = False, timeout: int | None = None
) -> Result[Tested]:
    plan, settings, before = _plan(ws, name), load_settings(ws), tree.contents(ws)
    suite = suite_command(ws, settings, list(before))
    checks = [each.check for each in read_plan(ws, plan).criteria if each.check] if plan else []
    commands = list(dict.fromkeys(filter(None, [suite, *checks])))
    if not commands:
        raise Refusal(f"No test command was detected. {HOW_TO_SET}")
    if not suite:
        ws.tell(f"No test command was detected, so only the plan's checks run. {HOW_TO_SET}")
    runs = [
        Run(command=clean(each), ok=None, exit_code=None, seconds=0, passed=None, failures=[], output="")
        for each in commands
    ]
    data = Tested(ok=True, problems=[], commands=runs, coverage=None, gaps=[])
    if only_list:
        return Result(data, "\n".join(each["command"] for each in runs))
    coverage: dict[str, dict[int, bool]] = {}
    for command, row in zip(commands, runs, strict=True):
        ws.announce(f"$ {command}", None)
        # A check may cover less than the whole suite did, so the first word on a file stands.
        coverage = (
            _run_one(ws, command, timeout or settings.test_seconds, row, list(before)).coverage | coverage
        )
    if suite and not settings.test_command and runs[0]["exit_code"] == NOT_FOUND:
        ws.tell(f"`{suite}` was a guess, and is not installed. {HOW_TO_SET}")
    _record(ws, dict(zip(commands, runs, strict=True)), suite, before)
    data["problems"] = [
        Problem(code="failed", id="", message=_verdict(each)) for each in runs if not each["ok"]
    ]
    data["ok"] = not data["problems"]
    _add_coverage(ws, plan, coverage, data)
    return Result(data, _text(data, plan), ok=data["ok"])


@recovering
def _plan(ws: Workspace, name: str | None) -> Entry | None:
    with reading(ws) as db:
        return choose_plan(ws, db, name)


def suite_command(ws: Workspace, settings: Settings, paths: list[str]) -> str:
    command = settings.test_command or describe(ws.project).test_command
    # Any Python project suggests pytest, which fails where there is nothing to collect.
    guessed = not settings.test_command and command.endswith("pytest")
    return (
        ""
        if guessed and not any(re.search(r"(^|/)test_[^/]*\.py$|_test\.py$", each) for each in paths)
        else command
    )


def _run_one(ws: Workspace, command: str, limit: int, row: Run, paths: list[str]) -> reports.Reports:
    time.sleep(CLOCK_SLACK_SECONDS)
    started = time.time() - CLOCK_SLACK_SECONDS
    ran = run_command(command, ws.project, ws.env, limit)
    found, output = reports.read_reports(ws.project, paths, started), clean(ran.output)
    counted = [int(each) for each in re.findall(r"\b(\d{1,9}) pass(?:ed|ing)\b", output)]
    row["exit_code"], row["seconds"], row["ok"] = ran.code, ran.seconds, ran.code == 0 and not found.failed
    row["passed"] = len(found.passed) if found.passed or found.failed else counted[-1] if counted else None
    row["failures"] = [shorten(clean(each), 200) for each in found.failed]
    if not row["ok"]:
        row["output"] = "\n".join(shorten(line, 200) for line in output.strip().split("\n")[-OUTPUT_LINES:])
    return found


def _record(ws: Workspace, runs: dict[str, Run], suite: str, before: dict[str, str]) -> None:
    """What the run itself leaves behind belongs to the tree that it vouches for; an edit meanwhile
    does not."""
    after = tree.contents(ws)
    edited = [path for path in git.paths(ws.project, "ls-files") if before.get(path) != after.get(path)]
    if edited:
        ws.tell(
            f"{edited[0]} changed while the tests ran, so these results are for other code. Run them again."
        )
    code, path = tree.fingerprint(before if edited else after), results_path(ws)
    results = read_json(path) | {
        f"$ {command}": {"ok": row["ok"], "code": code} for command, row in runs.items()
    }
    write_json(path, results | {SUITE: results.get(f"$ {suite}")})


def _add_coverage(
    ws: Workspace, plan: Entry | None, coverage: dict[str, dict[int, bool]], data: Tested
) -> None:
    if not coverage:
        return
    base = git.commit_of(ws.project, plan.details.commit if plan and plan.details.commit else "HEAD")
    changed = set(git.changed_since(ws.project, base))
    data["coverage"] = reports.percent([ran for lines in coverage.values() for ran in lines.values()])
    for path, lines in sorted(
        coverage.items(), key=lambda each: (each[0] not in changed, sum(each[1].values()) - len(each[1]))
    ):
        if missing := reports.gaps(lines):
            data["gaps"].append(
                Gap(
                    path=clean(path),
                    percent=reports.percent(list(lines.values())),
                    lines=missing,
                    changed=path in changed,
                )
            )


def _verdict(row: Run) -> str:
    state = (
        "passed"
        if row["ok"]
        else "timed out"
        if row["exit_code"] is None
        else f"failed (exit {row['exit_code']})"
    )
    tally = f"{row['passed']} passed, " if row["passed"] is not None else ""
    tally += f"{len(row['failures'])} failed, " if row["failures"] else ""
    return f"{state}: {row['command']} ({tally}{row['seconds']} s)"


def _text(data: Tested, plan: Entry | None) -> str:
    lines = []
    for row in data["commands"]:
        detail = row["failures"][:MOST_SHOWN] or row["output"].splitlines()
        lines += [_verdict(row), *(f"  {each}" for each in detail)]
    if data["coverage"] is not None:
        lines.append(f"Coverage {data['coverage']}%." + " Never ran:" * bool(data["gaps"]))
        lines += [
            f"  {gap['path']} {gap['percent']}%{' (changed)' * gap['changed']}: {shorten(gap['lines'], 80)}"
            for gap in data["gaps"][:MOST_SHOWN]
        ]
    return "\n".join(lines + ["Next: `memory-bank verify`."] * bool(plan and data["ok"]))

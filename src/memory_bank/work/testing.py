"""Running the project's tests and a plan's checks, and recording on which code they ran."""

import re
import time
from typing import NamedTuple, TypedDict

from memory_bank.bank.local import read_json, write_json
from memory_bank.bank.model import Entry
from memory_bank.bank.settings import Settings
from memory_bank.bank.workspace import Workspace
from memory_bank.base import git
from memory_bank.base.errors import Refusal
from memory_bank.base.markdown import shorten
from memory_bank.base.redact import clean
from memory_bank.codebase import tree
from memory_bank.codebase.package_tests import commands_for, finds_no_tests, package_commands
from memory_bank.codebase.project import describe
from memory_bank.codebase.reports import Reports, read_reports
from memory_bank.codebase.shell import run_command
from memory_bank.work.coverage import Coverage, changed_files
from memory_bank.work.proof import SUITE, read_plan, result_key, results_path
from memory_bank.work.threads_choice import folder_of

HOW_TO_SET = 'Add test_command = "…" to .memory-bank/config.toml.'
FAILING_SUITES = "failing suites"  # in the results: the keys of those that failed when last run
NOT_FOUND = 127  # a shell's exit code
OUTPUT_LINES = 25
CLOCK_SLACK_SECONDS = 0.02  # a file's time comes from a coarser clock than ours


class Run(TypedDict):
    command: str
    ok: bool | None  # None if it was only listed
    exit_code: int | None
    seconds: float
    passed: int | None
    failures: list[str]
    output: str


class Batch(NamedTuple):
    """What is about to run, and on which code."""

    commands: list[str]  # the suites first
    suites: list[str]  # the project's own test command, or those of some of its packages
    suite_is_guess: bool
    contents: dict[str, str]  # a checksum for each of the project's files


def choose_batch(ws: Workspace, settings: Settings, plan: Entry | None) -> Batch:
    contents = tree.contents(ws)
    suites = [settings.test_command] if settings.test_command else _guessed_suites(ws, list(contents), plan)
    commands = list(suites)
    if plan:
        commands += [check for criterion in read_plan(ws, plan).criteria for check in criterion.checks]
    if not commands:
        raise Refusal(f"No test command was detected. {HOW_TO_SET}")
    if not suites:
        ws.tell(f"No test command was detected, so only the plan's checks run. {HOW_TO_SET}")
    if any(clean(command) != command for command in commands):
        ws.tell("Part of a command is hidden here as secret or private. It runs as written in its file.")
    return Batch(
        commands=list(dict.fromkeys(commands)),
        suites=suites,
        suite_is_guess=not settings.test_command,
        contents=contents,
    )


def _guessed_suites(ws: Workspace, paths: list[str], plan: Entry | None) -> list[str]:
    """That of the package we stand in, or the top's, or those of the changed packages, or of them all."""
    by_folder = package_commands(ws.project, paths)
    if here := commands_for(by_folder, [folder_of(ws)]):
        return here
    at_top = describe(ws.project).test_command
    if at_top and not finds_no_tests(at_top, paths):
        return [at_top]
    if not by_folder:
        return []
    return commands_for(by_folder, changed_files(ws, plan)) or list(by_folder.values())


def not_run(command: str) -> Run:
    return Run(
        command=clean(command), ok=None, exit_code=None, seconds=0, passed=None, failures=[], output=""
    )


def run_batch(ws: Workspace, batch: Batch, seconds_each: int) -> tuple[list[Run], Coverage]:
    runs: dict[str, Run] = {}
    coverage: Coverage = {}
    for command in batch.commands:
        ws.announce(f"$ {clean(command)}", None)
        runs[command], reports = _run_one(ws, command, seconds_each, list(batch.contents))
        # A check may cover less than the whole suite did, so the first word on a file stands.
        coverage = reports.coverage | coverage
    for suite in batch.suites:
        if batch.suite_is_guess and runs[suite]["exit_code"] == NOT_FOUND:
            ws.tell(f"`{suite}` was a guess, and is not installed. {HOW_TO_SET}")
    _record(ws, batch, runs)
    return list(runs.values()), coverage


def _run_one(ws: Workspace, command: str, seconds: int, paths: list[str]) -> tuple[Run, Reports]:
    time.sleep(CLOCK_SLACK_SECONDS)
    started = time.time() - CLOCK_SLACK_SECONDS
    ran = run_command(command, ws.project, ws.env, seconds)
    reports = read_reports(ws.project, paths, started)
    output = clean(ran.output)
    ok = ran.code == 0 and not reports.failed
    run = Run(
        command=clean(command),
        ok=ok,
        exit_code=ran.code,
        seconds=ran.seconds,
        passed=count_passed(reports, output),
        failures=[shorten(clean(failure), 200) for failure in reports.failed],
        output="" if ok else _last_lines(output),
    )
    return run, reports


def count_passed(reports: Reports, output: str) -> int | None:
    """By the reports, or else by the last total that the command printed."""
    if reports.passed or reports.failed:
        return len(reports.passed)
    totals = re.findall(r"\b(\d{1,9}) pass(?:ed|ing)\b", output)
    return int(totals[-1]) if totals else None


def _last_lines(output: str) -> str:
    lines = output.strip().split("\n")[-OUTPUT_LINES:]
    return "\n".join(shorten(line, 200) for line in lines)


def _record(ws: Workspace, batch: Batch, runs: dict[str, Run]) -> None:
    """What the run itself leaves behind belongs to the tree that it vouches for; an edit meanwhile
    does not."""
    before = batch.contents
    after = tree.contents(ws)
    edited = [path for path in git.paths(ws.project, "ls-files") if before.get(path) != after.get(path)]
    if edited:
        ws.tell(
            f"{edited[0]} changed while the tests ran, so these results are for other code. Run them again."
        )
    code = tree.fingerprint(before if edited else after)
    path = results_path(ws)
    results = read_json(path)
    for command, run in runs.items():
        results[result_key(command)] = {"ok": run["ok"], "code": code}
    results[SUITE] = None
    if batch.suites:
        # One package's pass does not make up for another's failure on the same code.
        keys = [result_key(suite) for suite in batch.suites]
        earlier = results.get(FAILING_SUITES)
        if batch.suite_is_guess and isinstance(earlier, list):
            keys += [key for key in earlier if key not in keys]
        failing = [key for key in keys if results.get(key) == {"ok": False, "code": code}]
        results[FAILING_SUITES] = failing
        results[SUITE] = {"ok": not failing, "code": code}
    write_json(path, results)

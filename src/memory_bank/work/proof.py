"""What is known about a plan being done: its tasks, recorded test results, and recorded judgements."""

from collections.abc import Callable
from functools import cache
from typing import Any, Literal, NamedTuple, TypedDict

from memory_bank.bank.local import read_json, state_path
from memory_bank.bank.model import UNFINISHED, Entry
from memory_bank.bank.plans import Criterion, PlanBody, parse_plan
from memory_bank.bank.task_order import with_ids_by_line
from memory_bank.bank.workspace import Workspace
from memory_bank.base import files, frontmatter
from memory_bank.base.errors import Refusal
from memory_bank.base.names import derived_id
from memory_bank.base.redact import clean, hide_private, printable
from memory_bank.base.redact_format1 import text_for_ids

RunState = Literal["passed", "failed", "never-ran", "other-code"]
CriterionState = Literal[RunState, "judged", "no-evidence"]
ProofProblemCode = Literal[
    "open-task",
    "tests-failed",
    "failed",
    "never-ran",
    "other-code",
    "no-evidence",
    "unread",
    "order",
    "guard-broken",
    "guards-unchecked",
]

SUITE = "suite"  # the key under which the results name the project's own test command
JUDGED_CODE_LENGTH = 8  # how much of the code's fingerprint a judgement notes
WORST_FIRST: tuple[RunState, ...] = ("failed", "never-ran", "other-code", "passed")
UNPROVEN: dict[CriterionState, str] = {
    "failed": "failed",
    "never-ran": "never ran",
    "other-code": "ran on other code",
    "no-evidence": "has no command and no evidence",
}


class ProofProblem(TypedDict):
    code: ProofProblemCode
    id: str
    message: str


class CriterionRow(TypedDict):
    id: str
    text: str
    check: str  # all of them, as one command
    state: CriterionState
    evidence: str


class Proof(NamedTuple):
    criteria: list[CriterionRow]
    problems: list[ProofProblem]
    suite: RunState  # of the project's own tests


def result_key(command: str) -> str:
    """It holds no secret, and still tells apart two commands that differ only in one."""
    shown = clean(command)
    if shown == command:
        return f"$ {command}"
    return f"$ {shown} {derived_id(command)}"


def _result_of(command: str, results: dict[str, Any]) -> object:
    # The first release recorded a check under its redacted text.
    return results.get(result_key(command)) or results.get(f"$ {text_for_ids(command)}")


def results_path(ws: Workspace) -> str | None:
    return state_path(ws, f"results-{derived_id(ws.project)}.json")


def read_plan(ws: Workspace, plan: Entry) -> PlanBody:
    """Its checks are as written, to be run. `clean` them before they are shown."""
    if plan.status == "conflicted":
        raise Refusal(f"{ws.shown(plan.path)} has a merge conflict. Resolve it first.")
    raw = files.read_text(plan.path)

    def parse(text: str) -> PlanBody:
        return parse_plan(frontmatter.parse(text), plan.id, plan.path)

    shown = parse(clean(raw))
    named = parse(text_for_ids(raw))
    ids = {task.line: task.id for task in named.tasks}
    ids |= {criterion.line: criterion.id for criterion in named.criteria}
    written = parse(_as_written(raw))
    checks = {criterion.line: criterion.checks for criterion in written.criteria}
    return shown._replace(
        tasks=with_ids_by_line(shown.tasks, ids),
        criteria=[
            criterion._replace(
                id=ids.get(criterion.line, criterion.id), checks=checks.get(criterion.line, ())
            )
            for criterion in shown.criteria
        ],
        unread=tuple(sorted({*shown.unread, *written.unread})),
    )


def _as_written(raw: str) -> str:
    """Without the lines that are wholly private. The others are whole, since a command must not change."""
    text = printable(raw)
    line_pairs = zip(text.split("\n"), hide_private(text).split("\n"), strict=True)
    return "\n".join(line if visible.strip() else "" for line, visible in line_pairs)


def current_code(ws: Workspace) -> str:
    from memory_bank.codebase import tree

    return tree.fingerprint(tree.contents(ws))


def prove(ws: Workspace, body: PlanBody) -> Proof:
    # The fingerprint reads the whole project, so it is taken only if there is something to compare it with.
    return proof_from(body, read_json(results_path(ws)), cache(lambda: current_code(ws)))


def proof_from(body: PlanBody, results: dict[str, Any], code: Callable[[], str]) -> Proof:
    problems = [
        ProofProblem(code="unread", id="", message=f"line {unread.line} {unread.why}")
        for unread in body.unread
    ]
    problems += [
        ProofProblem(code="open-task", id=task.id, message=f"task is {task.state}: {task.text}")
        for task in body.tasks
        if task.state in UNFINISHED
    ]
    rows = [_row(criterion, results, code) for criterion in body.criteria]
    for row in rows:
        state = row["state"]
        if state != "passed" and state != "judged":
            message = f"criterion {UNPROVEN[state]}: {row['text']}"
            problems.append(ProofProblem(code=state, id=row["id"], message=message))
    # The plan's criteria decide, but no plan is done while the project's tests are known to fail.
    suite_result = results.get(SUITE)
    if isinstance(suite_result, dict) and not suite_result.get("ok"):
        problems.append(
            ProofProblem(code="tests-failed", id="", message="the project's tests failed when last run")
        )
    return Proof(rows, problems, _run_state(suite_result, code))


def _row(criterion: Criterion, results: dict[str, Any], code: Callable[[], str]) -> CriterionRow:
    state: CriterionState
    evidence = ""
    if criterion.checks:
        states = [_run_state(_result_of(check, results), code) for check in criterion.checks]
        state = min(states, key=WORST_FIRST.index)
    elif criterion.evidence:
        state = "judged"
        evidence = criterion.evidence
        if code()[:JUDGED_CODE_LENGTH] not in criterion.judged:
            evidence += " (the code has changed since)"
    else:
        state = "no-evidence"
    return CriterionRow(
        id=criterion.id,
        text=criterion.text,
        check=" && ".join(map(clean, criterion.checks)),
        state=state,
        evidence=evidence,
    )


def _run_state(result: object, code: Callable[[], str]) -> RunState:
    if not isinstance(result, dict):
        return "never-ran"
    if result.get("code") != code():
        return "other-code"
    return "passed" if result.get("ok") else "failed"

"""What is known about a plan being done: its tasks, recorded test results, and recorded judgements."""

from collections.abc import Callable
from functools import cache
from typing import Any, Literal, NamedTuple, TypedDict

from memory_bank.bank.local import read_json, state_path
from memory_bank.bank.model import UNFINISHED, Entry
from memory_bank.bank.plans import Criterion, PlanBody, parse_plan
from memory_bank.bank.workspace import Workspace
from memory_bank.base import files, frontmatter
from memory_bank.base.errors import Refusal
from memory_bank.base.names import derived_id
from memory_bank.base.redact import clean

RunState = Literal["passed", "failed", "never-ran", "other-code"]
CriterionState = Literal[RunState, "judged", "no-evidence"]
ProofProblemCode = Literal[
    "open-task", "tests-failed", "failed", "never-ran", "other-code", "no-evidence", "unread"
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
    return f"$ {command}"


def results_path(ws: Workspace) -> str | None:
    return state_path(ws, f"results-{derived_id(ws.project)}.json")


def read_plan(ws: Workspace, plan: Entry) -> PlanBody:
    if plan.status == "conflicted":
        raise Refusal(f"{ws.shown(plan.path)} has a merge conflict. Resolve it first.")
    return parse_plan(frontmatter.parse(clean(files.read_text(plan.path))), plan.id, plan.path)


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
        states = [_run_state(results.get(result_key(check)), code) for check in criterion.checks]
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
        check=" && ".join(criterion.checks),
        state=state,
        evidence=evidence,
    )


def _run_state(result: object, code: Callable[[], str]) -> RunState:
    if not isinstance(result, dict):
        return "never-ran"
    if result.get("code") != code():
        return "other-code"
    return "passed" if result.get("ok") else "failed"

"""What is known about a plan being done: its tasks, recorded test results, and recorded judgements."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, TypedDict

from memory_bank.bank.local import read_json, state_path
from memory_bank.bank.model import UNFINISHED, Entry
from memory_bank.bank.plans import Criterion, PlanBody, parse_plan
from memory_bank.bank.workspace import Workspace
from memory_bank.base import files, frontmatter
from memory_bank.base.errors import Refusal
from memory_bank.base.names import derived_id
from memory_bank.base.redact import clean

SUITE = "suite"  # the key under which the results name the project's own test command
UNPROVEN = {
    "failed": "failed",
    "never-ran": "never ran",
    "other-code": "ran on other code",
    "no-evidence": "has no command and no evidence",
}


class Problem(TypedDict):
    code: str  # open-task, tests-failed, or a key of UNPROVEN
    id: str
    message: str


class CriterionRow(TypedDict):
    id: str
    text: str
    check: str
    state: str  # passed, judged, or a key of UNPROVEN
    evidence: str


class Proof(NamedTuple):
    criteria: list[CriterionRow]
    problems: list[Problem]
    suite: str  # the state of the project's own tests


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
    results, code = read_json(results_path(ws)), cache(lambda: current_code(ws))
    rows = [_row(each, results, code) for each in body.criteria]
    problems = [
        Problem(code="open-task", id=task.id, message=f"task is {task.state}: {task.text}")
        for task in body.tasks
        if task.state in UNFINISHED
    ]
    problems += [
        Problem(code=row["state"], id=row["id"], message=f"criterion {UNPROVEN[row['state']]}: {row['text']}")
        for row in rows
        if row["state"] in UNPROVEN
    ]
    # The plan's criteria decide, but no plan is done while the project's tests are known to fail.
    last = results.get(SUITE)
    if isinstance(last, dict) and not last.get("ok"):
        problems.append(
            Problem(code="tests-failed", id="", message="the project's tests failed when last run")
        )
    return Proof(rows, problems, _state(last, code))


def _row(criterion: Criterion, results: dict[str, Any], code: Callable[[], str]) -> CriterionRow:
    if criterion.check:
        state, evidence = _state(results.get(f"$ {criterion.check}"), code), ""
    else:
        state, evidence = "judged" if criterion.evidence else "no-evidence", criterion.evidence
        evidence += " (the code has changed since)" if evidence and code()[:8] not in criterion.judged else ""
    return CriterionRow(
        id=criterion.id, text=criterion.text, check=criterion.check, state=state, evidence=evidence
    )


def _state(result: object, code: Callable[[], str]) -> str:
    if not isinstance(result, dict):
        return "never-ran"
    return "other-code" if result.get("code") != code() else "passed" if result.get("ok") else "failed"

"""`verify`: compare a plan with what is recorded. It runs none of the project's commands."""

from collections.abc import Sequence
from typing import TypedDict

from memory_bank.bank.inputs import accept_line
from memory_bank.bank.model import Entry
from memory_bank.bank.tasks import item_text
from memory_bank.bank.workspace import Workspace
from memory_bank.base.markdown import counted, one_line, shorten
from memory_bank.commands.result import Result
from memory_bank.records.active_plan import require_plan
from memory_bank.records.ordering import order_faults, priority_faults
from memory_bank.search.reading import reading, recovering
from memory_bank.work.activity import code_among, plan_span
from memory_bank.work.breaches import BreachRow, Outcome, check_guards, cure, notes
from memory_bank.work.judging import record_evidence
from memory_bank.work.proof import UNPROVEN, CriterionRow, Proof, ProofProblem, prove, read_plan

MOST_SHOWN = 30


class Verified(TypedDict):
    ok: bool
    problems: list[ProofProblem]
    plan: str
    path: str
    criteria: list[CriterionRow]
    base: str  # the commit at which the plan began
    changes: list[str]
    breaches: list[BreachRow]


@recovering
def run(ws: Workspace, name: str | None = None, met: Sequence[Sequence[str]] = ()) -> Result[Verified]:
    if met:
        evidence = {criterion_id: item_text(accept_line(ws, seen, "evidence")) for criterion_id, seen in met}
        record_evidence(ws, name, evidence)
    with reading(ws) as db:
        plan = require_plan(ws, db, name)
        body = read_plan(ws, plan)
        faults = [*order_faults(db, body.tasks), *priority_faults(body.tasks, body.order_lines)]
    proof = prove(ws, body)
    misordered = [ProofProblem(code="order", id=fault.task.id, message=fault.why) for fault in faults]
    span = plan_span(ws, plan)
    guards = check_guards(ws, span)
    proof = proof._replace(problems=[*_guard_problems(guards), *misordered, *proof.problems])
    data = Verified(
        ok=not proof.problems,
        problems=proof.problems,
        plan=plan.id,
        path=ws.shown(plan.path),
        criteria=proof.criteria,
        base=span.base,
        changes=code_among(ws, span.changed),
        breaches=[breach.row() for breach in guards.breaches],
    )
    text = "\n".join([_text(plan, proof, data), *notes(guards)[:MOST_SHOWN]])
    return Result(data, text, ok=data["ok"], recalled=True, footer=_next(plan, proof, guards))


def _guard_problems(guards: Outcome) -> list[ProofProblem]:
    if guards.unchecked:
        return [ProofProblem(code="guards-unchecked", id="guards", message=guards.unchecked)]
    return [
        ProofProblem(code="guard-broken", id=breach.row()["path"], message=breach.what)
        for breach in guards.breaches
    ]


def _text(plan: Entry, proof: Proof, data: Verified) -> str:
    verdict = "verified" if data["ok"] else f"not verified, {counted(len(proof.problems), 'problem')}"
    lines = [f"{plan.title} ({data['path']}): {verdict}"]
    for problem in proof.problems[:MOST_SHOWN]:
        lines.append(one_line(f"- {problem['id']} {shorten(problem['message'], 200)}"))
    for row in proof.criteria:
        if row["state"] == "passed":
            lines.append(f"- {row['id']} passed its check: {row['text']}")
        elif row["state"] == "judged":
            lines.append(
                f"- {row['id']} met in the model's judgement, not by a test: {row['text']} — "
                f"{row['evidence']}"
            )
    if not proof.criteria:
        lines.append("The plan has no acceptance criteria, so only its tasks were checked.")
    if proof.suite in ("never-ran", "other-code"):
        lines.append(f"The project's own tests {UNPROVEN[proof.suite]}. `memory-bank test` runs them.")
    if data["changes"]:
        lines.append(_changes_line(data["changes"], data["base"]))
    return "\n".join(lines)


def _changes_line(paths: list[str], base: str) -> str:
    diff = f" (`git diff {base[:10]}`)" if base else ""
    listed = ", ".join(paths[:MOST_SHOWN])
    if len(paths) > MOST_SHOWN:
        listed += ", …"
    return f"{counted(len(paths), 'file')} changed since the plan began{diff}: {listed}"


def _next(plan: Entry, proof: Proof, guards: Outcome) -> str:
    codes = {problem["code"] for problem in proof.problems}
    if not codes:
        return f"Next: `memory-bank plan close {plan.id}`."
    steps = []
    if guards.breaches:
        steps.append(cure(guards.breaches))
    if guards.unchecked:
        steps.append("cure what keeps the guards from being checked")
    if codes & {"unread", "order"}:
        steps.append("correct those lines of the plan")
    if "open-task" in codes:
        steps.append("finish or skip the tasks")
    if codes - {"unread", "order", "open-task", "no-evidence", "guard-broken", "guards-unchecked"}:
        steps.append("`memory-bank test`")
    if "no-evidence" in codes:
        steps.append('`memory-bank verify --met ID "what you saw"`')
    return f"Next: {'; '.join(steps)}."

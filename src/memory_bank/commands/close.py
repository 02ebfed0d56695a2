"""`plan close`."""

import os

from memory_bank.bank.workspace import Workspace
from memory_bank.base import dates
from memory_bank.base.errors import Refusal
from memory_bank.base.markdown import counted, shorten
from memory_bank.base.names import unused_path
from memory_bank.commands.result import Result, Saved
from memory_bank.records.active_plan import require_plan
from memory_bank.records.changing import changed
from memory_bank.records.moving import moved
from memory_bank.records.writing import writing
from memory_bank.search.reading import recovering
from memory_bank.work.proof import prove, read_plan


class ClosedPlan(Saved):
    forced: bool


@recovering
def run(ws: Workspace, name: str | None = None, force: bool = False) -> Result[ClosedPlan]:
    with writing(ws) as writer:
        plan = require_plan(ws, writer.db, name)
        data = ClosedPlan(id=plan.id, path=ws.shown(plan.path), scope=plan.scope, forced=False)
        if plan.details.role:
            raise Refusal(f"{data['path']} is the bank's checklist, not a plan. Name a file in plans/.")
        if plan.status == "closed":
            return Result(data, f"That plan is closed already: {data['path']}")
        bank, proof = writer.lock(plan.scope), prove(ws, read_plan(ws, plan))
        problems = proof.problems
        if problems and not force:
            raise Refusal(
                f"The plan does not pass verify ({counted(len(problems), 'problem')}; "
                f"{shorten(problems[0]['message'], 120)}). "
                f"See `memory-bank verify {plan.id}`, or close it with --force."
            )
        fields = {"status": "done", "closed": dates.now()}
        fields |= (
            {"forced": shorten("; ".join(each["message"] for each in problems), 1000)} if problems else {}
        )
        target = unused_path(bank.path("plans", "done", os.path.basename(plan.path)))
        writer.save(moved(writer, {plan.path: target}, changed(plan, fields)))
    data["path"], data["forced"] = ws.shown(target), bool(problems)
    how = f" by force, with {counted(len(problems), 'problem')} recorded" if problems else ""
    unproven = "" if proof.criteria else "\nIt had no acceptance criteria, so only its tasks were checked."
    return Result(data, f"Closed the plan{how} ({plan.scope}): {data['path']}{unproven}")

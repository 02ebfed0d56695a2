"""`plan close`."""

from memory_bank.bank.workspace import Workspace
from memory_bank.base.errors import Refusal
from memory_bank.base.markdown import counted
from memory_bank.commands.result import Result, Saved
from memory_bank.records.active_plan import require_plan
from memory_bank.records.writing import writing
from memory_bank.search.reading import recovering
from memory_bank.work.plan_status import close_plan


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
        new_path, proof = close_plan(writer, plan, force)

    data["path"] = ws.shown(new_path)
    data["forced"] = bool(proof.problems)
    how = f" by force, with {counted(len(proof.problems), 'problem')} recorded" if proof.problems else ""
    lines = [f"Closed the plan{how} ({plan.scope}): {data['path']}"]
    if not proof.criteria:
        lines.append("It had no acceptance criteria, so only its tasks were checked.")
    return Result(data, "\n".join(lines))

"""`plan use`, `plan pause` and `plan drop`."""

from collections.abc import Sequence

from memory_bank.bank.inputs import accept_line
from memory_bank.bank.model import Entry
from memory_bank.bank.workspace import Workspace
from memory_bank.base.markdown import shorten
from memory_bank.commands.result import Result, Saved
from memory_bank.records.active_plan import require_plan
from memory_bank.records.writing import writing
from memory_bank.search.reading import recovering
from memory_bank.work.plan_status import drop_plan, pause_plan, use_plan, what_is_left


class PlanStatus(Saved):
    status: str


@recovering
def use(ws: Workspace, name: str) -> Result[PlanStatus]:
    with writing(ws) as writer:
        plan = require_plan(ws, writer.db, name)
        left = what_is_left(ws, plan)
        path = use_plan(writer, plan)
    lines = [f"The active plan is {_named(plan)}", left]
    if plan.status == "dropped":
        lines.append(f"It had been dropped: {shorten(plan.details.outcome, 300) or 'no reason was given'}")
    return Result(_data(ws, plan, path, "open"), "\n".join(lines))


@recovering
def pause(ws: Workspace, name: str | None = None) -> Result[PlanStatus]:
    with writing(ws) as writer:
        plan = require_plan(ws, writer.db, name)
        pause_plan(writer, plan)
    text = f"Paused {_named(plan)}\n`memory-bank plan use {plan.id}` resumes it."
    return Result(_data(ws, plan, plan.path, "paused"), text)


@recovering
def drop(ws: Workspace, name: str, why: Sequence[str]) -> Result[PlanStatus]:
    reason = accept_line(ws, " ".join(why), "reason")
    with writing(ws) as writer:
        plan = require_plan(ws, writer.db, name)
        path = drop_plan(writer, plan, reason)
    data = _data(ws, plan, path, "dropped")
    return Result(data, f"Dropped {_named(plan)}\nThe reason is kept in {data['path']}")


def _named(plan: Entry) -> str:
    return f"{plan.id}: {shorten(plan.title, 120)}"


def _data(ws: Workspace, plan: Entry, path: str, status: str) -> PlanStatus:
    return PlanStatus(id=plan.id, path=ws.shown(path), scope=plan.scope, status=status)

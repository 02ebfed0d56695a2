"""`task add`: a new task, in a plan or loose."""

from collections.abc import Sequence

from memory_bank.bank.scopes import Scope
from memory_bank.bank.workspace import Workspace
from memory_bank.base.errors import BadUsage
from memory_bank.commands.result import Result, Tasks, task_result
from memory_bank.records.adding import add_task
from memory_bank.records.tasks import find_tasks
from memory_bank.records.writing import writing
from memory_bank.search.reading import recovering
from memory_bank.work.planning import outline_of
from memory_bank.work.replanning import extend_plan, plan_to_extend


@recovering
def run(
    ws: Workspace,
    text: str,
    plan: str | None = None,
    stage: str | None = None,
    after: Sequence[str] = (),
    priority: str | None = None,
    scope: Scope | None = None,
) -> Result[Tasks]:
    if not plan and not stage:
        return task_result(ws, add_task(ws, text, scope, after, priority))
    if scope:
        raise BadUsage(f"A plan's task is kept with its plan. Leave out --{scope}, or --plan and --stage.")
    steps = [("stage", stage)] if stage else []
    steps += [("task", text), *(("after", name) for name in after)]
    if priority:
        steps.append(("priority", priority))
    with writing(ws) as writer:
        entry = plan_to_extend(writer, plan)
        outline = outline_of(writer, steps, entry.scope)
        extend_plan(writer, entry, outline)
        (task,) = find_tasks(writer.db, [outline.tasks[0].id])
    return task_result(ws, task)

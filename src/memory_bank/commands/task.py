"""`task`: add a task or change the state of some."""

from collections.abc import Sequence

from memory_bank.bank.model import UNFINISHED, TaskState
from memory_bank.bank.scopes import Scope
from memory_bank.bank.workspace import Workspace
from memory_bank.commands.result import Result, Tasks, queued_rows, task_result
from memory_bank.records.tasks import typed_ids
from memory_bank.records.writing import writing
from memory_bank.search import catalog
from memory_bank.search.reading import recovering
from memory_bank.work.queue import Queued, ready, why_none_is_ready
from memory_bank.work.taking import Outcome, change_state, take_next

ACTIONS: dict[str, TaskState] = {
    "done": "done",
    "doing": "doing",
    "open": "open",
    "pause": "paused",
    "skip": "skipped",
}


@recovering
def run(ws: Workspace, action: str, words: Sequence[str], scope: Scope | None = None) -> Result[Tasks]:
    if action == "add":
        from memory_bank.records.adding import add_task

        return task_result(ws, add_task(ws, " ".join(words), scope))
    if action == "next":
        return take(ws)
    state = ACTIONS[action]
    dropped = _drop_criteria(ws, words) if state == "skipped" else []
    outcome = change_state(ws, words, state)
    lines = _changes(ws, outcome)
    if dropped:
        lines.append(f"`verify` no longer asks for {', '.join(dropped)}.")
    plan = outcome.changed[-1].task.plan
    if plan and state not in UNFINISHED:
        lines.append(_what_follows([queued for queued in outcome.others if queued.task.plan == plan]))
    return Result(queued_rows(ws, outcome.changed), "\n".join(lines))


@recovering
def take(ws: Workspace) -> Result[Tasks]:
    outcome = take_next(ws)
    if not outcome.changed:
        return Result(queued_rows(ws, []), why_none_is_ready(outcome.others), recalled=True)
    return Result(queued_rows(ws, outcome.changed), "\n".join(_changes(ws, outcome)))


def _drop_criteria(ws: Workspace, words: Sequence[str]) -> list[str]:
    """The IDs among these that were criteria. Each is a skipped task afterwards."""
    from memory_bank.work.replanning import drop_criterion, find_criterion

    ids = typed_ids(words)
    with writing(ws) as writer:
        no_tasks = [name for name in ids if not catalog.tasks_with_id(writer.db, name)]
        if not all(find_criterion(writer, name) for name in no_tasks):
            return []  # the unknown ID is refused next, with nothing changed
        for name in no_tasks:
            if found := find_criterion(writer, name):  # again, since each drop moves the lines
                drop_criterion(writer, *found)
    return no_tasks


def _changes(ws: Workspace, outcome: Outcome) -> list[str]:
    tasks = [queued.task for queued in outcome.changed]
    lines = [f"{task.id} {task.state}: {task.text} ({ws.shown(task.path)})" for task in tasks]
    return lines + outcome.remarks


def _what_follows(rest_of_plan: Sequence[Queued]) -> str:
    if offered := ready(rest_of_plan):
        return f"Next: {offered[0].line().removeprefix('- ')}"
    if rest_of_plan:
        return why_none_is_ready(rest_of_plan)
    return "That was the plan's last open task."

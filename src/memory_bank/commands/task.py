"""`task`: add a task or change the state of some."""

from collections.abc import Sequence

from memory_bank.bank.model import UNFINISHED, Scope, TaskState
from memory_bank.bank.workspace import Workspace
from memory_bank.commands.result import Result, Tasks, task_result, task_rows
from memory_bank.records.adding import add_task
from memory_bank.records.hits import task_line
from memory_bank.records.progress import note_progress
from memory_bank.records.tasks import find_tasks, state_changes
from memory_bank.records.writing import writing
from memory_bank.search import catalog
from memory_bank.search.reading import recovering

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
        return task_result(ws, add_task(ws, " ".join(words), scope))
    state = ACTIONS[action]
    with writing(ws) as writer:
        tasks = find_tasks(writer.db, words)
        states = dict.fromkeys(tasks, state)
        writer.save(state_changes(writer, states))
        note_progress(ws, states)
        siblings = catalog.tasks_of_plan(writer.db, tasks[-1].path)
    changed = [task._replace(state=state) for task in tasks]
    lines = [f"{task.id} {state}: {task.text} ({ws.shown(task.path)})" for task in changed]
    if siblings and state not in UNFINISHED:
        left = [task for task in siblings if task.state in UNFINISHED and task not in tasks]
        lines.append(f"Next: {task_line(left[0])[2:]}" if left else "That was the plan's last open task.")
    return Result(task_rows(ws, changed), "\n".join(lines))

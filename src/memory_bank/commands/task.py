"""`task`: add a task or change the state of some."""

from collections.abc import Sequence

from memory_bank.bank.compose import new_record
from memory_bank.bank.inputs import accept_line
from memory_bank.bank.model import UNFINISHED, Task
from memory_bank.bank.tasks import item_text
from memory_bank.bank.workspace import Workspace
from memory_bank.commands.result import Result
from memory_bank.records.progress import note_progress
from memory_bank.records.tasks import Tasks, find_tasks, state_changes, task_line, task_rows
from memory_bank.records.writing import writing
from memory_bank.search import catalog
from memory_bank.search.reading import recovering

ACTIONS = {"done": "done", "doing": "doing", "open": "open", "pause": "paused", "skip": "skipped"}


@recovering
def run(ws: Workspace, action: str, words: Sequence[str], scope: str | None = None) -> Result[Tasks]:
    if action == "add":
        return _add(ws, " ".join(words), scope)
    state = ACTIONS[action]
    with writing(ws) as writer:
        tasks = find_tasks(writer.db, words)
        states = dict.fromkeys(tasks, state)
        writer.save(state_changes(writer, states))
        note_progress(ws, states)
        siblings = catalog.tasks(writer.db, "path = ? AND plan != ''", (tasks[-1].path,))
    changed = [task._replace(state=state) for task in tasks]
    lines = [f"{task.id} {state}: {task.text} ({ws.shown(task.path)})" for task in changed]
    if siblings and state not in UNFINISHED:
        left = [task for task in siblings if task.state in UNFINISHED and task not in tasks]
        lines.append(f"Next: {task_line(left[0])[2:]}" if left else "That was the plan's last open task.")
    return Result(task_rows(ws, changed), "\n".join(lines))


def _add(ws: Workspace, text: str, scope: str | None) -> Result[Tasks]:
    text = item_text(accept_line(ws, text, "task"))
    with writing(ws, scope) as writer:
        bank = writer.lock(scope)
        record = new_record(bank, "task", text)
        writer.save({record.path: record.data})
    task = Task(record.id, text, "open", record.path, 0, scope=bank.scope)
    return Result(task_rows(ws, [task]), f"Added task {task.id} ({bank.scope}): {ws.shown(task.path)}")

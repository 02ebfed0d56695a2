"""`task`: add a task or change the state of some."""

import time
from collections.abc import Mapping, Sequence

from memory_bank.bank import files, frontmatter
from memory_bank.bank.compose import new_record
from memory_bank.bank.entries import parse_file
from memory_bank.bank.errors import Refusal
from memory_bank.bank.files import Changes
from memory_bank.bank.layout import layout_of
from memory_bank.bank.records import UNFINISHED, Task
from memory_bank.bank.tasks import item_text, set_mark
from memory_bank.bank.workspace import Workspace
from memory_bank.commands.inputs import accept_line
from memory_bank.commands.reading import recovering
from memory_bank.commands.result import Result
from memory_bank.commands.tasks import Tasks, task_line, task_rows
from memory_bank.commands.work import load_work, save_work
from memory_bank.commands.writing import Writer, claim, commit, writing
from memory_bank.search import catalog
from memory_bank.search.store import Index

ACTIONS = {"done": "done", "doing": "doing", "open": "open", "pause": "paused", "skip": "skipped"}


@recovering
def run(ws: Workspace, action: str, words: Sequence[str], scope: str | None = None) -> Result[Tasks]:
    if action == "add":
        return _add(ws, " ".join(words), scope)
    state = ACTIONS[action]
    with writing(ws) as writer:
        tasks = find_tasks(writer.db, words)
        states = dict.fromkeys(tasks, state)
        commit(writer, state_changes(writer, states))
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
        bank = claim(writer, scope)
        record = new_record(bank, "task", text)
        commit(writer, {record.path: record.data})
    task = Task(record.id, text, "open", record.path, 0, scope=bank.scope)
    return Result(task_rows(ws, [task]), f"Added task {task.id} ({bank.scope}): {ws.shown(task.path)}")


def find_tasks(db: Index, ids: Sequence[str]) -> list[Task]:
    tasks = []
    for task_id in dict.fromkeys(part.strip() for each in ids for part in each.split(",")):
        found = catalog.tasks(db, "id IN (?, ?)", (task_id, task_id.lower()))
        if not found:
            raise Refusal(f"No task has the ID {task_id!r}. `memory-bank tasks --all` shows the IDs.")
        if len(found) > 1:
            places = ", ".join(task.path for task in found)
            raise Refusal(f"Task {task_id} is in {places}. Remove the ID from the copy.")
        tasks += found
    return tasks


def state_changes(writer: Writer, states: Mapping[Task, str]) -> Changes:
    """Each file is read again under its lock, so that a tick lands on the task's line of this moment."""
    changes: Changes = {}
    for path, scope in dict.fromkeys((task.path, task.scope) for task in states):
        bank = claim(writer, scope)
        file = files.read_for_edit(path)
        parsed = parse_file(bank, path, file.text, layout_of(bank))
        current = {task.id: task for task in parsed.tasks}
        text = file.text
        for task_id, state in ((task.id, state) for task, state in states.items() if task.path == path):
            if task_id not in current or parsed.items[0].entry.status == "conflicted":
                raise Refusal(
                    f"Task {task_id} cannot be changed in {path}: {parsed.problem or 'it is gone'}."
                )
            if current[task_id].state != state:
                line = current[task_id].line
                text = set_mark(text, line, state) if line else frontmatter.update(text, {"status": state})
        if text != file.text:
            changes[path] = file.encode(text)
    return changes


def note_progress(ws: Workspace, states: Mapping[Task, str]) -> None:
    """Keep what was ticked for the next `done`, and which plan that makes the active one."""
    work = load_work(ws)
    undone = {task.id for task, state in states.items() if state != "done"}
    ticked = [task.id for task, state in states.items() if state == "done" and task.state != "done"]
    work = work._replace(
        finished=tuple(each for each in dict.fromkeys((*work.finished, *ticked)) if each not in undone)
    )
    plans = [task.plan for task in states if task.plan]
    save_work(ws, work._replace(plan=plans[-1], touched=time.time()) if plans else work)

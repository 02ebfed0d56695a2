"""`tasks`: what is left to do."""

from itertools import groupby

from memory_bank.bank.model import UNFINISHED, Entry, Task
from memory_bank.bank.page_files import edited_pages
from memory_bank.bank.workspace import Workspace
from memory_bank.commands.result import Result, Tasks, task_rows
from memory_bank.records.active_plan import active_plan
from memory_bank.records.hits import task_line
from memory_bank.search import catalog
from memory_bank.search.reading import reading, recovering, tell_problems

MOST_IN_TEXT = 60


@recovering
def run(ws: Workspace, everything: bool = False) -> Result[Tasks]:
    with reading(ws) as db:
        if everything:
            found = catalog.all_tasks(db)
        else:
            found = [task for task in catalog.live_tasks(db) if task.state in UNFINISHED]
        active = active_plan(ws, db)
        tell_problems(ws, db)
    if edited_pages(ws):
        ws.tell("A page has edits that are not counted yet: `memory-bank start` takes them in.")
    found = [task for task in found if task.scope != "mounted"]
    found.sort(key=lambda task: _rank(task, active))
    if not found:
        return Result(task_rows(ws, []), 'No open tasks. `memory-bank task add "…"` adds one.')
    shown = found if everything else found[:MOST_IN_TEXT]
    footer = f"{len(found) - len(shown)} more: `memory-bank tasks --all`" if len(found) > len(shown) else ""
    table = [("ID", "State", "Task", "Stage")]
    table += [(task.id, task.state, task.text, task.stage) for task in shown]
    return Result(task_rows(ws, found), _text(ws, shown), table=table, footer=footer, recalled=True)


def _rank(task: Task, active: Entry | None) -> int:
    """The active plan's tasks, then the loose ones, then those of other plans."""
    if active and task.path == active.path:
        return 0
    return 2 if task.plan else 1


def _text(ws: Workspace, tasks: list[Task]) -> str:
    def place_of(task: Task) -> str:
        return ws.shown(task.path) if task.plan else f"Loose ({task.scope})"

    lines = []
    for place, in_place in groupby(tasks, place_of):
        lines.append(place)
        for stage, in_stage in groupby(in_place, lambda task: task.stage):
            if stage:
                lines.append(f"{stage}:")
            lines += [task_line(task) for task in in_stage]
    return "\n".join(lines)

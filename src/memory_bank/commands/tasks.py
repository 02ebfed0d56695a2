"""`tasks`: what is left to do."""

from itertools import groupby

from memory_bank.bank.model import UNFINISHED
from memory_bank.bank.workspace import Workspace
from memory_bank.commands.result import Result, Tasks, task_rows
from memory_bank.records.active_plan import active_plan
from memory_bank.records.pages import edited_pages
from memory_bank.records.tasks import task_line
from memory_bank.search import catalog
from memory_bank.search.reading import reading, recovering, tell_problems

MOST_IN_TEXT = 60


@recovering
def run(ws: Workspace, everything: bool = False) -> Result[Tasks]:
    with reading(ws) as db:
        found = (
            catalog.all_tasks(db)
            if everything
            else [t for t in catalog.live_tasks(db) if t.state in UNFINISHED]
        )
        active = active_plan(ws, db)
        tell_problems(ws, db)
    if edited_pages(ws):
        ws.tell("A page has edits that are not counted yet: `memory-bank start` takes them in.")
    found = [task for task in found if task.scope != "mounted"]
    found.sort(key=lambda task: 0 if active and task.path == active.path else 2 if task.plan else 1)
    if not found:
        return Result(task_rows(ws, []), 'No open tasks. `memory-bank task add "…"` adds one.')
    shown = found if everything else found[:MOST_IN_TEXT]
    lines: list[str] = []
    for place, group in groupby(
        shown, lambda task: ws.shown(task.path) if task.plan else f"Loose ({task.scope})"
    ):
        lines.append(place)
        for stage, tasks in groupby(group, lambda task: task.stage):
            lines += [f"{stage}:"] * bool(stage) + [task_line(task) for task in tasks]
    footer = f"{len(found) - len(shown)} more: `memory-bank tasks --all`" if len(found) > len(shown) else ""
    table = [("ID", "State", "Task", "Stage"), *((t.id, t.state, t.text, t.stage) for t in shown)]
    return Result(task_rows(ws, found), "\n".join(lines), table=table, footer=footer, recalled=True)

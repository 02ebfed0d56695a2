"""`tasks`: what is left to do."""

from collections.abc import Sequence
from itertools import groupby
from typing import TypedDict

from memory_bank.bank.markdown import shorten
from memory_bank.bank.records import UNFINISHED, Task
from memory_bank.bank.workspace import Workspace
from memory_bank.commands.pages import edited_pages
from memory_bank.commands.reading import reading, recovering, tell_problems
from memory_bank.commands.result import Result
from memory_bank.commands.work import active_plan
from memory_bank.search import catalog

MOST_IN_TEXT = 60


class TaskRow(TypedDict):
    id: str
    text: str
    state: str
    path: str
    stage: str
    plan: str
    scope: str


class Tasks(TypedDict):
    tasks: list[TaskRow]


def task_rows(ws: Workspace, tasks: Sequence[Task]) -> Tasks:
    return {
        "tasks": [
            TaskRow(
                id=t.id,
                text=t.text,
                state=t.state,
                path=ws.shown(t.path),
                stage=t.stage,
                plan=t.plan,
                scope=t.scope,
            )
            for t in tasks
        ]
    }


def task_line(task: Task, limit: int = 240) -> str:
    return f"- {task.id} {'' if task.state == 'open' else f'[{task.state}] '}{shorten(task.text, limit)}"


@recovering
def run(ws: Workspace, everything: bool = False) -> Result[Tasks]:
    with reading(ws) as db:
        found = (
            catalog.tasks(db) if everything else [t for t in catalog.live_tasks(db) if t.state in UNFINISHED]
        )
        active = active_plan(ws, db)
        tell_problems(ws, db)
    if edited_pages(ws):
        ws.tell("A page has edits that are not counted yet: `memory-bank start` takes them in.")
    found = [task for task in found if not task.scope.startswith("mounted")]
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

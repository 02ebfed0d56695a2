"""Plans and their tasks."""

from collections import Counter
from typing import NamedTuple

from memory_bank.bank.inputs import accept_line
from memory_bank.bank.model import Entry
from memory_bank.bank.workspace import Workspace
from memory_bank.base import dates
from memory_bank.base.errors import BadUsage, Refusal
from memory_bank.commands import plan, task
from memory_bank.records.active_plan import make_active
from memory_bank.records.adding import add_task
from memory_bank.search import catalog
from memory_bank.search.reading import reading, recovering
from memory_bank.web.board import Progress, read_board, standing_of
from memory_bank.web.language import translator_for
from memory_bank.web.screens.screen import Done, Fields, Screen, paged
from memory_bank.work.queue import Queued
from memory_bank.work.taking import TaskChanged, change_state

TASKS_PER_PAGE = 100


class Row(NamedTuple):
    progress: Progress
    queued: Queued | None  # a plan with no task still gets its card


def plans(ws: Workspace, fields: Fields) -> Screen:
    board = read_board(ws)
    tasks = [queued for progress in board.plans for queued in progress.tasks]
    only = fields.get("only", "")
    if only not in ("ready", "claimed", "blocked"):
        only = ""
    at = fields.get("at", "")
    rows = _rows(board.plans, only, at)
    for index, row in enumerate(rows):
        if row.queued and row.queued.task.id == at:
            fields = fields | {"page": str(index // TASKS_PER_PAGE + 1)}
    values = {
        "board": board,
        "only": only,
        "counts": Counter(map(standing_of, tasks)),
        "texts": {queued.task.id: queued.task.text for queued in tasks},
        "standing_of": standing_of,
        "moment": dates.from_seconds,
    }
    return Screen("plans", values | paged(rows, fields, TASKS_PER_PAGE))


def _rows(plans: list[Progress], only: str, at: str) -> list[Row]:
    """The task that was just changed stays in view, though it may no longer pass the filter."""
    rows = []
    for progress in plans:
        for queued in progress.tasks:
            if only in ("", standing_of(queued)) or queued.task.id == at:
                rows.append(Row(progress, queued))
        if not progress.tasks and not only:
            rows.append(Row(progress, None))
    return rows


@recovering
def tick(ws: Workspace, fields: Fields) -> Done:
    _ = translator_for(ws)
    action = fields.get("action", "")
    if action == "add":
        return Done(_("Added."), "plans", {"at": _add(ws, fields)})
    if action not in task.ACTIONS:
        raise BadUsage(_("That is not something that a task can do."))
    task_id = fields.get("id", "")
    place = {"at": task_id, "only": fields.get("only", "")}
    try:
        change_state(ws, [task_id], task.ACTIONS[action], seen=fields.get("version", ""), activates=False)
    except TaskChanged:
        return Done("", "plans", place | {"changed": "yes"})
    return Done("", "plans", place)


def _add(ws: Workspace, fields: Fields) -> str:
    """Gives the new task's ID."""
    if not fields.get("plan"):
        return add_task(ws, fields.get("text", "")).id
    steps = [("task", accept_line(ws, fields.get("text", ""), "task"))]
    if stage := fields.get("new_stage", "").strip() or fields.get("stage"):
        steps.insert(0, ("stage", accept_line(ws, stage, "stage")))
    return plan.add(ws, _open_plan(ws, fields["plan"]).id, steps).data["tasks"][0]["id"]


@recovering
def use(ws: Workspace, fields: Fields) -> Done:
    _ = translator_for(ws)
    chosen = _open_plan(ws, fields.get("id", ""))
    make_active(ws, chosen)
    return Done(_("The brief now gives “{title}”.", title=chosen.title), "plans")


def _open_plan(ws: Workspace, plan_id: str) -> Entry:
    _ = translator_for(ws)
    with reading(ws) as db:
        for found in catalog.open_plans(db):
            if found.id == plan_id:
                return found
    raise Refusal(_("Plan {id} is no longer open, so nothing was changed.", id=plan_id))

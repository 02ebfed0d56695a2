"""Plans and their tasks."""

from memory_bank.bank.workspace import Workspace
from memory_bank.base.errors import BadUsage
from memory_bank.commands import task
from memory_bank.web import overview
from memory_bank.web.screens.screen import Done, Fields, Screen, paged

TASKS_PER_PAGE = 100


def plans(ws: Workspace, fields: Fields) -> Screen:
    rows: list[tuple[object, object]] = []
    for progress in overview.plans(ws):
        if progress.tasks:
            rows += [(progress, planned) for planned in progress.tasks]
        else:
            rows.append((progress, None))  # the plan still gets its card
    return Screen("plans", paged(rows, fields, TASKS_PER_PAGE))


def tick(ws: Workspace, fields: Fields) -> Done:
    action = fields.get("action", "")
    if action not in ("add", *task.ACTIONS):
        raise BadUsage("That is not something that a task can do.")
    is_new = action == "add"
    text_or_id = fields.get("text" if is_new else "id", "")
    changed = task.run(ws, action, [text_or_id]).data["tasks"][0]
    return Done("Added." if is_new else "", "plans", {"page": fields.get("page", ""), "at": changed["id"]})

"""`doctor`, for plans and the checklists that follow them."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress

from memory_bank.bank.findings import Finding
from memory_bank.bank.model import UNFINISHED, Entry
from memory_bank.bank.page_edits import RENDERED
from memory_bank.bank.workspace import Workspace
from memory_bank.base.errors import Refusal
from memory_bank.health.file_lines import numbered_lines
from memory_bank.health.findings import FIX
from memory_bank.records.ordering import order_faults, priority_faults
from memory_bank.search import catalog
from memory_bank.search.catalog import open_plans
from memory_bank.search.store import Index
from memory_bank.work.proof import read_plan

PLAN_MARKER = r"<!-- mb-plan:(.+) -->\s*"  # opens one plan's section of a hand-kept checklist


def finished_plans(db: Index) -> Iterator[Finding]:
    for plan in open_plans(db):
        states = {task.state for task in catalog.tasks_of_plan(db, plan.path)}
        if states and states.isdisjoint(UNFINISHED) and not plan.details.role:
            message = f"Every task is finished. Verify it, then `memory-bank plan close {plan.id}`."
            yield Finding("plan-finished", "warning", plan.path, message)


def unread_lines(ws: Workspace, db: Index) -> Iterator[Finding]:
    for plan in open_plans(db):
        with suppress(Refusal, OSError):  # a file that cannot be read at all has its own finding
            for unread in read_plan(ws, plan).unread:
                yield Finding("plan-unread", "warning", plan.path, f"This line {unread.why}.", unread.line)


def order_findings(ws: Workspace, db: Index) -> Iterator[Finding]:
    faults = list(order_faults(db, catalog.live_tasks(db)))
    for plan in open_plans(db):
        with suppress(Refusal, OSError):
            body = read_plan(ws, plan)
            faults += priority_faults(body.tasks, body.order_lines)
    for code, task, why in faults:
        yield Finding(code, "warning", task.path, f"Task {task.id} {why}.", task.line)


def checklist_faults(ws: Workspace, db: Index) -> Iterator[Finding]:
    if ws.project_bank and ws.project_bank.is_native():
        yield from _page_behind_plans(db, ws.project_bank.path("checklist.md"))
    for plan in open_plans(db):
        if plan.details.role:
            yield from _open_tasks_of_closed_plans(ws, db, plan)


def _page_behind_plans(db: Index, page: str) -> Iterator[Finding]:
    if os.path.islink(page):
        return
    states = {task.id: task.state for task in catalog.live_tasks(db)}
    for number, line in numbered_lines(page):
        rendered = re.search(RENDERED, line)
        if not rendered:
            continue
        task_id, shown_state = rendered.group(2, 3)
        if task_id in states and states[task_id] != shown_state:
            message = f"It shows task {task_id} as {shown_state}, and its plan says {states[task_id]}. {FIX}"
            yield Finding("checklist-disagrees", "warning", page, message, number)


def _open_tasks_of_closed_plans(ws: Workspace, db: Index, checklist: Entry) -> Iterator[Finding]:
    tasks = catalog.tasks_of_plan(db, checklist.path)
    unfinished_lines = {task.line for task in tasks if task.state in UNFINISHED}
    closed_plan = ""  # the one whose section this is, if it is closed
    headings = 0  # since the marker: the first is the section's own, and the second ends it
    for number, line in numbered_lines(checklist.path):
        if line.startswith("## "):
            headings += 1
        if marker := re.fullmatch(PLAN_MARKER, line):
            is_open = any(plan.status == "open" for plan in catalog.matching(db, ws, marker[1]))
            closed_plan = "" if is_open else marker[1]
            headings = 0
        elif closed_plan and headings < 2 and number in unfinished_lines:
            message = f"This task is open, but its plan {closed_plan} is closed or gone. Tick or skip it."
            yield Finding("checklist-disagrees", "warning", checklist.path, message, number)

"""The project at a glance, and its plans with their progress."""

import os
import time
from collections import Counter
from typing import NamedTuple

from memory_bank.bank.findings import Finding
from memory_bank.bank.layout import PROSE, files_named
from memory_bank.bank.model import UNFINISHED, Entry, Task
from memory_bank.bank.prose import prose_of
from memory_bank.bank.settings import Settings, load_settings
from memory_bank.bank.workspace import Workspace
from memory_bank.base import dates
from memory_bank.base.errors import Refusal
from memory_bank.context.brief_threads import Asking, threads_for
from memory_bank.health.bank import quick_checks
from memory_bank.records.active_plan import active_plan
from memory_bank.search import catalog, timeline
from memory_bank.search.catalog import open_plans
from memory_bank.search.filters import KNOWLEDGE
from memory_bank.search.reading import reading, recovering
from memory_bank.search.store import Index
from memory_bank.work.threads_choice import Choice

ACTIVITY_DAYS = 30


class Progress(NamedTuple):
    plan: Entry | None  # None for the tasks outside any plan
    tasks: list[Task]

    @property
    def finished(self) -> int:
        return sum(task.state not in UNFINISHED for task in self.tasks)


class Overview(NamedTuple):
    status: str
    status_path: str
    threads: Choice
    plans: list[Progress]
    records: int
    activity: dict[str, Counter[str]]  # by day, oldest first: sessions and conversations by client
    findings: list[Finding]


@recovering
def run(ws: Workspace) -> Overview:
    with reading(ws) as db:
        return Overview(
            status="\n".join(prose_of(ws, ws.project_bank, "status")),
            status_path=ws.shown(_status_path(ws)),
            threads=threads_for(ws, db, _settings(ws), Asking()),
            plans=_progress(ws, db),
            records=catalog.count(db, KNOWLEDGE),
            activity=_activity(db),
            findings=quick_checks(ws, db),
        )


def _settings(ws: Workspace) -> Settings:
    try:
        return load_settings(ws)
    except Refusal:
        return Settings(auto_capture="off")  # as the brief has it; the findings name the fault


def _status_path(ws: Workspace) -> str:
    """Another tool's bank may have several such files; the longest is the one to edit."""
    if not ws.project_bank:
        return ""
    return max(files_named(ws.project_bank, PROSE["status"]), key=os.path.getsize, default="")


@recovering
def plans(ws: Workspace) -> list[Progress]:
    with reading(ws) as db:
        return _progress(ws, db)


def _progress(ws: Workspace, db: Index) -> list[Progress]:
    """The active plan first, and the loose tasks last."""
    by_plan_path: dict[str, list[Task]] = {}
    loose = []
    for task in catalog.live_tasks(db):
        if task.scope == "mounted":
            continue
        if task.plan:
            by_plan_path.setdefault(task.path, []).append(task)
        else:
            loose.append(task)
    active = active_plan(ws, db)
    active_first = sorted(open_plans(db), key=lambda plan: plan != active)
    progress = [Progress(plan, by_plan_path.get(plan.path, [])) for plan in active_first]
    if loose:
        unfinished_first = sorted(loose, key=lambda task: task.state not in UNFINISHED)
        progress.append(Progress(None, unfinished_first))
    return progress


def _activity(db: Index) -> dict[str, Counter[str]]:
    """The month that ends with the last work. A conversation that closed is counted as its session."""
    now = time.time()
    end = min(timeline.last_work_time(db) or now, now)
    days = {
        dates.from_seconds(end - back * dates.DAY)[:10]: Counter[str]()
        for back in reversed(range(ACTIVITY_DAYS))
    }
    for entry in timeline.work_after(db, end - (ACTIVITY_DAYS + 1) * dates.DAY):
        day = entry.created[:10]
        if day in days:
            days[day][entry.details.client or "other"] += 1
    return days

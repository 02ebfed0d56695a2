"""The project at a glance."""

import os
import time
from collections import Counter
from typing import NamedTuple

from memory_bank.bank.findings import Finding
from memory_bank.bank.layout import PROSE, files_named
from memory_bank.bank.model import PLAN_AT_REST, Entry
from memory_bank.bank.prose import prose_of
from memory_bank.bank.wording import Translator
from memory_bank.bank.workspace import Workspace
from memory_bank.base import dates
from memory_bank.base.budget import Section
from memory_bank.context.brief_imported import imported_status
from memory_bank.health.bank import quick_checks
from memory_bank.search import catalog, timeline
from memory_bank.search.filters import KNOWLEDGE
from memory_bank.search.reading import reading, recovering
from memory_bank.search.store import Index
from memory_bank.web.board import Progress, progress_of_plans, threads_in_brief
from memory_bank.work.threads import Thread
from memory_bank.work.threads_choice import Choice

ACTIVITY_DAYS = 30


class Overview(NamedTuple):
    status: str
    status_path: str
    imported: list[Section]
    threads: Choice
    plan_at_rest: Entry | None
    plans: list[Progress]
    records: int
    activity: dict[str, Counter[str]]  # by day, oldest first: sessions and conversations by client
    findings: list[Finding]


@recovering
def run(ws: Workspace, _: Translator) -> Overview:
    with reading(ws) as db:
        threads = threads_in_brief(ws, db)
        return Overview(
            status="\n".join(prose_of(ws, ws.project_bank, "status")),
            status_path=ws.shown(_status_path(ws)),
            imported=imported_status(ws, db, _),
            threads=threads,
            plan_at_rest=_plan_at_rest(db, threads.given),
            plans=progress_of_plans(ws, db),
            records=catalog.count(db, KNOWLEDGE),
            activity=_activity(db),
            findings=quick_checks(ws, db),
        )


def _plan_at_rest(db: Index, thread: Thread | None) -> Entry | None:
    """The next step may belong to a plan that has since been put aside."""
    plan = catalog.with_id(db, thread.details.plan) if thread else None
    return plan if plan and plan.status in PLAN_AT_REST else None


def _status_path(ws: Workspace) -> str:
    """Another tool's bank may have several such files; the longest is the one to edit."""
    if not ws.project_bank:
        return ""
    return max(files_named(ws.project_bank, PROSE["status"]), key=os.path.getsize, default="")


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

"""The open plans with their tasks as they stand, and the open threads."""

from typing import Literal, NamedTuple

from memory_bank.bank.model import UNFINISHED, Entry
from memory_bank.bank.settings import Settings, load_settings
from memory_bank.bank.workspace import Workspace
from memory_bank.base.errors import Refusal
from memory_bank.context.brief_threads import Asking, threads_for
from memory_bank.records.active_plan import active_plan
from memory_bank.search import catalog
from memory_bank.search.reading import reading, recovering
from memory_bank.search.store import Index
from memory_bank.work.plan_progress import Tally, as_they_stand, tally
from memory_bank.work.queue import Queued, read_queue
from memory_bank.work.threads import Thread
from memory_bank.work.threads_choice import Choice

Standing = Literal["ready", "claimed", "blocked", ""]


class Progress(NamedTuple):
    plan: Entry | None  # None for the tasks outside any plan
    tasks: list[Queued]
    is_active: bool = False

    @property
    def tally(self) -> Tally:
        return tally(self.tasks)

    @property
    def stages(self) -> list[str]:
        return list(dict.fromkeys(queued.task.stage for queued in self.tasks if queued.task.stage))


class Board(NamedTuple):
    plans: list[Progress]
    threads: list[Thread]


@recovering
def read_board(ws: Workspace) -> Board:
    with reading(ws) as db:
        given, others, _ = threads_in_brief(ws, db)
        is_open = given and (given.details.next or not given.is_session)
        return Board(progress_of_plans(ws, db), [given, *others] if given and is_open else list(others))


def threads_in_brief(ws: Workspace, db: Index) -> Choice:
    try:
        settings = load_settings(ws)
    except Refusal:
        settings = Settings(auto_capture="off")  # as the brief has it; the findings name the fault
    return threads_for(ws, db, settings, Asking())


def progress_of_plans(ws: Workspace, db: Index) -> list[Progress]:
    """The active plan first, and the loose tasks last. No task's state bears on the order."""
    by_plan_path: dict[str, list[Queued]] = {}
    loose = []
    for queued in as_they_stand(catalog.live_tasks(db), read_queue(ws, db)):
        if queued.task.plan:
            by_plan_path.setdefault(queued.task.path, []).append(queued)
        elif queued.task.scope != "mounted":
            loose.append(queued)
    active = active_plan(ws, db)
    active_first = sorted(catalog.open_plans(db), key=lambda plan: plan != active)
    progress = [Progress(plan, by_plan_path.get(plan.path, []), plan == active) for plan in active_first]
    if loose:
        progress.append(Progress(None, loose[::-1]))  # the newest first, as in the brief
    return progress


def standing_of(queued: Queued) -> Standing:
    if queued.claim:
        return "claimed"
    if queued.waits_for and queued.task.state in UNFINISHED:
        return "blocked"
    return "ready" if queued.is_ready else ""

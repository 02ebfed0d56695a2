"""The ready queue: which tasks can start now, the best first, and what keeps the others back."""

from collections.abc import Mapping, Sequence

from memory_bank.bank.model import UNFINISHED, Entry, Task
from memory_bank.bank.scopes import PROJECT_SCOPES
from memory_bank.bank.workspace import Workspace
from memory_bank.base.dates import age
from memory_bank.base.light_typing import NamedTuple
from memory_bank.base.markdown import counted, shorten
from memory_bank.base.names import derived_id
from memory_bank.search import catalog
from memory_bank.search.store import Index
from memory_bank.work.claims import Claim, Ledger, read_ledger, why_lapsed
from memory_bank.work.finishes import Finish, finishes_elsewhere

MOST_NAMED = 5


class Queued(NamedTuple):
    """A task that is unfinished in this checkout's files, or in a file that only another worktree has."""

    task: Task  # in the state that claims and other worktrees give it
    claim: Claim | None = None  # one that holds
    lapse: str = ""  # whose claim lapsed, and why
    finished_on: str = ""  # another worktree's branch
    only_on: str = ""  # the same, for a task that this checkout does not have yet
    waits_for: Sequence[str] = ()  # task IDs, with a word on any that cannot be worked on

    @property
    def is_ready(self) -> bool:
        is_free = self.task.state == "open" or (self.task.state == "doing" and bool(self.lapse))
        return is_free and not self.waits_for and self.task.scope in PROJECT_SCOPES

    @property
    def version(self) -> str:
        """It changes with the task's words, its state and its holder."""
        since = str(self.claim.since) if self.claim else ""
        return derived_id(self.task.text, self.task.state, since)

    @property
    def remark(self) -> str:
        if self.finished_on:
            return f"on {self.finished_on}, not merged here"
        remarks = [f"only on branch {self.only_on}"] if self.only_on else []
        if self.claim:
            remarks.append(f"taken {age(self.claim.since)} by {self.claim.holder}")
        if self.waits_for:
            remarks.append(f"waits for {', '.join(self.waits_for)}")
        if self.lapse:
            remarks.append(self.lapse)
        return "; ".join(remarks)

    def line(self, limit: int = 240) -> str:
        line = task_line(self.task, limit)
        return f"{line} ({self.remark})" if self.remark else line


def task_line(task: Task, limit: int = 240) -> str:
    state = "" if task.state == "open" else f"[{task.state}] "
    return f"- {task.id} {state}{shorten(task.text, limit)}"


def read_queue(ws: Workspace, db: Index, ledger: Ledger | None = None) -> list[Queued]:
    """In the order of the files."""
    tasks = [task for task in catalog.live_tasks(db) if task.state in UNFINISHED and task.scope != "mounted"]
    theirs = catalog.sibling_tasks(db)
    tasks += [task for task in theirs if task.state in UNFINISHED]
    if not tasks:
        return []
    ledger = ledger or read_ledger(ws)
    finishes = {}
    for task_id, found in finishes_elsewhere(ws, ledger, tasks).items():
        if standing := [finish for finish in found if finish.place not in ledger.reopened.get(task_id, ())]:
            finishes[task_id] = standing[0]
    live = {task.id for task in tasks}
    awaited = {task_id for task in tasks for task_id in task.after.split()} - finishes.keys()
    awaited -= {task.id for task in theirs if task.state not in UNFINISHED}
    obstacles = {task_id: _obstacle(db, task_id, live) for task_id in awaited}
    return [
        _queued(task, ledger, finishes.get(task.id), obstacles)._replace(only_on=theirs.get(task, ""))
        for task in tasks
    ]


def _obstacle(db: Index, task_id: str, live: set[str]) -> str:
    """How to name a task that others wait for. Nothing once it is done or skipped."""
    if task_id in live:
        return task_id
    found = catalog.tasks_with_id(db, task_id)
    if not found:
        return f"{task_id} [no such task]"
    if any(task.state in UNFINISHED for task in found):
        return f"{task_id} [in no open plan]"
    return ""


def _queued(task: Task, ledger: Ledger, finish: Finish | None, obstacles: Mapping[str, str]) -> Queued:
    if finish:
        return Queued(task._replace(state=finish.state), finished_on=finish.place)
    waits_for = [obstacles[task_id] for task_id in task.after.split() if obstacles.get(task_id)]
    claim = ledger.claims.get(task.id)
    if claim is None or task.state == "paused":
        return Queued(task, waits_for=waits_for)
    if why := why_lapsed(ledger, claim):
        return Queued(task, lapse=f"the claim of {claim.holder} lapsed: {why}", waits_for=waits_for)
    return Queued(task._replace(state="doing"), claim=claim, waits_for=waits_for)


def rank(task: Task, active: Entry | None) -> int:
    """The active plan's tasks, then the loose ones, then those of other plans and other worktrees."""
    if active and task.path == active.path:
        return 0
    if task.scope == "sibling":
        return 3
    return 2 if task.plan else 1


def ready(queue: Sequence[Queued], active: Entry | None = None) -> list[Queued]:
    """The most urgent first."""
    found = [queued for queued in queue if queued.is_ready]
    return sorted(found, key=lambda queued: (queued.task.priority, rank(queued.task, active)))


def why_none_is_ready(queue: Sequence[Queued]) -> str:
    left = [
        queued for queued in queue if queued.task.state in UNFINISHED and queued.task.scope in PROJECT_SCOPES
    ]
    if not left:
        places = ", ".join(sorted({queued.finished_on for queued in queue if queued.finished_on}))
        if places:
            return f"No task is left. Finished but not merged here: {places}."
        if places := ", ".join(sorted({queued.only_on for queued in queue if queued.only_on})):
            return f"No open tasks here. To work on those of {places}, merge that branch into this one."
        return 'No open tasks. `memory-bank task add "…"` adds one.'
    # Those that hold the rest up come first.
    left.sort(key=lambda queued: bool(queued.waits_for))
    lines = ["No task is ready.", *(queued.line(80) for queued in left[:MOST_NAMED])]
    if rest := left[MOST_NAMED:]:
        lines.append(f"{counted(len(rest), 'more task')}: `memory-bank tasks`")
    if any(queued.task.state != "open" for queued in left):
        lines.append("`memory-bank task open ID` frees one that nobody is working on.")
    return "\n".join(lines)

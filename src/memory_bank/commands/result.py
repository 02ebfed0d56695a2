"""What a command hands back, for any door to render."""

from collections.abc import Sequence

from memory_bank.bank import block
from memory_bank.bank.model import Entry, Task, TaskState
from memory_bank.bank.scopes import Scope
from memory_bank.bank.workspace import Workspace
from memory_bank.base.light_typing import TYPE_CHECKING, Generic, NamedTuple, TypedDict, TypeVar
from memory_bank.base.markdown import shorten
from memory_bank.base.redact import redact

if TYPE_CHECKING:
    from memory_bank.bank.guards import Guard
    from memory_bank.records.rivals import Rival
    from memory_bank.records.saving import Record
    from memory_bank.work.queue import Queued

Data = TypeVar("Data", covariant=True)


class Result(NamedTuple, Generic[Data]):
    data: Data  # the JSON object
    text: str  # compact, for a model or a pipe
    ok: bool = True
    table: Sequence[Sequence[str]] = ()  # for a terminal; the first row is the header
    footer: str = ""  # goes below the table
    recalled: bool = False  # the text comes from the bank, so a model gets it inside the marked block
    heading: str = ""  # goes first, outside that block

    def for_a_model(self) -> str:
        text = block.wrap(self.text) if self.recalled and self.text else self.text
        return "\n".join(filter(None, (self.heading, text, self.footer)))


class Saved(TypedDict):
    id: str
    path: str
    scope: Scope


class Similar(TypedDict):
    id: str
    title: str


class SavedRecord(Saved):
    label: str
    similar: list[Similar]


class GuardRow(TypedDict):
    kind: str
    pattern: str


class Change(TypedDict):
    path: str
    action: str


def record_result(ws: Workspace, record: "Record") -> Result[SavedRecord]:
    data = SavedRecord(
        id=record.file.id,
        path=ws.shown(record.file.path),
        scope=record.bank.scope,
        label=record.label,
        similar=similar_rows(record.rivals),
    )
    name = " ".join(filter(None, (record.type, record.label, record.file.id)))
    lines = [f"Saved {name} ({data['scope']}): {data['path']}"]
    lines += [f"It supersedes {entry.id}." for entry in record.superseded]
    lines += [rival_line(ws, rival, record.file.id) for rival in record.rivals]
    return Result(data, "\n".join(lines))


def guard_rows(guards: Sequence["Guard"]) -> list[GuardRow]:
    return [GuardRow(kind=guard.kind, pattern=redact(guard.pattern)) for guard in guards]


def similar_rows(rivals: Sequence["Rival"]) -> list[Similar]:
    return [Similar(id=rival.id, title=rival.title) for rival in rivals]


def rival_line(ws: Workspace, rival: "Rival", new_id: str = "") -> str:
    """It, and how to retire it. A new rule has no `new_id`: it cannot name what it supersedes."""
    title = block.defuse(shorten(rival.title, 160))
    place = f"{ws.shown(rival.path)}:{rival.line}"
    if not isinstance(rival, Entry):
        cure = "change it there" if rival.bank.scope == "mounted" else f"`memory-bank forget {rival.id}`"
        return f'Similar rule at {place}: "{title}". If this replaces it: {cure}'
    if new_id:
        cure = f"`memory-bank set {new_id} --supersedes {rival.id}`"
    elif rival.is_whole_file and rival.scope != "mounted":
        cure = f"`memory-bank set {rival.id} --status superseded`"
    else:
        cure = f"change {place}"
    return f'Similar {rival.type} {rival.id} ({rival.scope_name}): "{title}". If this replaces it: {cure}'


class TaskRow(TypedDict):
    id: str
    text: str
    state: TaskState
    path: str
    stage: str
    plan: str
    scope: Scope
    after: list[str]
    priority: int
    claimed_by: str  # who holds it, and where
    finished_on: str  # the branch of another worktree, until that is merged
    branch: str  # of the other worktree, if only that has the task


class Tasks(TypedDict):
    tasks: list[TaskRow]


def task_rows(ws: Workspace, tasks: Sequence[Task]) -> Tasks:
    return Tasks(tasks=[_task_row(ws, task) for task in tasks])


def _task_row(ws: Workspace, task: Task) -> TaskRow:
    return TaskRow(
        id=task.id,
        text=task.text,
        state=task.state,
        path=ws.shown(task.path),
        stage=task.stage,
        plan=task.plan,
        scope=task.scope,
        after=task.after.split(),
        priority=task.priority,
        claimed_by="",
        finished_on="",
        branch="",
    )


def queued_rows(ws: Workspace, queue: Sequence["Queued"]) -> Tasks:
    rows = []
    for queued in queue:
        row = _task_row(ws, queued.task)
        row["claimed_by"] = queued.claim.holder if queued.claim else ""
        row["finished_on"] = queued.finished_on
        row["branch"] = queued.only_on
        rows.append(row)
    return Tasks(tasks=rows)


def task_result(ws: Workspace, added: Task) -> Result[Tasks]:
    return Result(task_rows(ws, [added]), f"Added task {added.id} ({added.scope}): {ws.shown(added.path)}")

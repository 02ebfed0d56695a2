"""The stretch of work on this branch between `start` and `done`."""

import time
from collections.abc import Mapping
from typing import Any, NamedTuple

from memory_bank.bank.local import read_json, state_path, write_json
from memory_bank.bank.model import Task, TaskState
from memory_bank.bank.workspace import Workspace
from memory_bank.base import git
from memory_bank.base.names import derived_id

LONGEST_SESSION_SECONDS = 12 * 3600


class Work(NamedTuple):
    started: float = 0.0
    commit: str = ""  # HEAD when the work began
    finished: tuple[str, ...] = ()  # IDs of the tasks ticked since
    plan: str = ""  # the plan last touched, and when
    touched: float = 0.0


def _path(ws: Workspace) -> str | None:
    return state_path(ws, f"work-{derived_id(ws.project, git.branch(ws.project))}.json")


def load_work(ws: Workspace) -> Work:
    saved: dict[str, Any] = read_json(_path(ws))
    saved["finished"] = tuple(saved["finished"]) if isinstance(saved.get("finished"), list) else ()
    defaults = Work._field_defaults
    return Work(**{key: value for key, value in saved.items() if type(value) is type(defaults.get(key, ...))})


def save_work(ws: Workspace, work: Work) -> None:
    write_json(_path(ws), work._asdict())


def begin_work(ws: Workspace, *, new_conversation: bool = False) -> None:
    """Start the clock. Commits and ticks that no `done` has recorded yet still count."""
    work = load_work(ws)
    if new_conversation or time.time() - work.started > LONGEST_SESSION_SECONDS:
        save_work(ws, work._replace(started=time.time(), commit=work.commit or git.head_commit(ws.project)))


def note_progress(ws: Workspace, states: Mapping[Task, TaskState]) -> None:
    """Keep what was ticked for the next `done`, and which plan that makes the active one."""
    work = load_work(ws)
    undone = {task.id for task, state in states.items() if state != "done"}
    ticked = [task.id for task, state in states.items() if state == "done" and task.state != "done"]
    work = work._replace(
        finished=tuple(each for each in dict.fromkeys((*work.finished, *ticked)) if each not in undone)
    )
    plans = [task.plan for task in states if task.plan]
    save_work(ws, work._replace(plan=plans[-1], touched=time.time()) if plans else work)

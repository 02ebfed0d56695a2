"""The stretch of work on this branch between `start` and `done`."""

import time
from collections.abc import Mapping

from memory_bank.bank.local import read_json, state_path, write_json
from memory_bank.bank.model import Task, TaskState
from memory_bank.bank.workspace import Workspace
from memory_bank.base import git
from memory_bank.base.folders import Environment
from memory_bank.base.light_typing import Any, NamedTuple
from memory_bank.base.names import derived_id

LONGEST_SESSION_SECONDS = 12 * 3600


class Caller(NamedTuple):
    """The conversation that a command or a hook runs in, as far as its client says."""

    client: str = ""
    session: str = ""  # the client's own ID for it


def caller_in(env: Environment) -> Caller:
    """A client that another one started inherits its variables, so only the innermost one's count."""
    from memory_bank.install.shells import all_shells, client_in

    client = client_in(env)
    for shell in all_shells():
        session = env.get(shell.session_variable, "")
        if session and client in ("", shell.client):
            return Caller(shell.client, session)
    return Caller(client)


class Work(NamedTuple):
    started: float = 0.0
    commit: str = ""  # HEAD when the work began
    finished: tuple[str, ...] = ()  # IDs of the tasks ticked since
    plan: str = ""  # the plan last touched, and when
    touched: float = 0.0
    # By the ID of such a task or plan, the client's ID for the conversation that did it, where known.
    by: Mapping[str, str] = {}

    def is_of(self, caller: Caller, item_id: str) -> bool:
        """Unless both are known and differ, since a tick that no session lists would be lost."""
        return not caller.session or self.by.get(item_id, "") in ("", caller.session)


def _path(ws: Workspace) -> str | None:
    return state_path(ws, f"work-{derived_id(ws.project, git.branch(ws.project))}.json")


def load_work(ws: Workspace) -> Work:
    saved: dict[str, Any] = read_json(_path(ws))
    finished = saved.get("finished")
    saved["finished"] = tuple(finished) if isinstance(finished, list) else ()
    # A field that is missing or of the wrong type keeps its default.
    sound = {
        name: saved[name]
        for name, default in Work._field_defaults.items()
        if type(saved.get(name)) is type(default)
    }
    return Work(**sound)


def save_work(ws: Workspace, work: Work) -> None:
    write_json(_path(ws), work._asdict())


def begin_work(ws: Workspace, *, new_conversation: bool = False) -> None:
    """Start the clock. Commits and ticks that no `done` has recorded yet still count."""
    work = load_work(ws)
    if new_conversation or time.time() - work.started > LONGEST_SESSION_SECONDS:
        save_work(ws, work._replace(started=time.time(), commit=work.commit or git.head_commit(ws.project)))


class Outset(NamedTuple):
    """Where the latest session in this folder began. Unlike `Work`, it follows onto a new branch."""

    time: float
    commit: str
    is_started: bool  # false while it only marks the last `done`


def _outset_path(ws: Workspace) -> str | None:
    return state_path(ws, f"outset-{derived_id(ws.project)}.json")


def load_outset(ws: Workspace) -> Outset | None:
    saved = read_json(_outset_path(ws))
    if [type(saved.get(name)) for name in Outset._fields] != [float, str, bool]:
        return None
    return Outset(*(saved[name] for name in Outset._fields))


def note_outset(ws: Workspace, *, new_conversation: bool) -> None:
    """A second `start` within a session does not move it."""
    last = load_outset(ws)
    is_under_way = last and last.is_started and time.time() - last.time < LONGEST_SESSION_SECONDS
    if new_conversation or not is_under_way:
        write_json(_outset_path(ws), Outset(time.time(), git.head_commit(ws.project), True)._asdict())


def note_progress(ws: Workspace, states: Mapping[Task, TaskState], *, activates: bool = True) -> None:
    """Keep what was ticked for the next `done`, and which plan that makes the active one."""
    work = load_work(ws)
    undone = {task.id for task, state in states.items() if state != "done"}
    ticked = [task.id for task, state in states.items() if state == "done" and task.state != "done"]
    finished = [task_id for task_id in dict.fromkeys([*work.finished, *ticked]) if task_id not in undone]
    work = work._replace(finished=tuple(finished))
    plans = [task.plan for task in states if task.plan and activates]
    if plans:
        work = work._replace(plan=plans[-1], touched=time.time())
    changed = dict.fromkeys([*ticked, *plans[-1:]], caller_in(ws.env).session)
    save_work(ws, work._replace(by={**work.by, **changed}))


def end_work(ws: Workspace, caller: Caller, head: str) -> None:
    """Start afresh, but keep what other conversations did for their own `done`."""
    work = load_work(ws)
    theirs = {item_id: session for item_id, session in work.by.items() if not work.is_of(caller, item_id)}
    finished = tuple(task_id for task_id in work.finished if task_id in theirs)
    left = Work(started=time.time(), commit=head, finished=finished, by=theirs)
    if work.plan in theirs:
        left = left._replace(plan=work.plan, touched=work.touched)
    save_work(ws, left)
    write_json(_outset_path(ws), Outset(left.started, head, False)._asdict())

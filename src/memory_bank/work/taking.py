"""Taking a task and changing its state, with the claims kept in step."""

import time
from collections.abc import Iterator, Sequence

from memory_bank.bank.model import UNFINISHED, Task, TaskState
from memory_bank.bank.workspace import Workspace
from memory_bank.base import git
from memory_bank.base.dates import age, from_seconds
from memory_bank.base.errors import Refusal
from memory_bank.base.light_typing import NamedTuple
from memory_bank.records.active_plan import active_plan
from memory_bank.records.progress import caller_in, note_progress
from memory_bank.records.tasks import find_tasks, state_changes
from memory_bank.records.writer import save_and_index
from memory_bank.records.writing import writing
from memory_bank.work.claims import Claim, Ledger, locked_ledger, save_ledger
from memory_bank.work.finishes import finishes_elsewhere, place_of
from memory_bank.work.identity import author_of
from memory_bank.work.queue import Queued, read_queue, ready


class Outcome(NamedTuple):
    changed: list[Queued]
    others: list[Queued]  # the rest of the queue
    remarks: list[str]


class TaskChanged(Refusal):
    """Someone changed the task after it was shown."""


def take_next(ws: Workspace) -> Outcome:
    """Claim the best ready task. Always a new one, since subagents share their parent's conversation."""
    ws.require_bank()
    claim = _new_claim(ws, author_of(ws))
    with locked_ledger(ws) as ledger, writing(ws) as writer:
        queue = read_queue(ws, writer.db, ledger)
        best = next(iter(ready(queue, active_plan(ws, writer.db))), None)
        if best is None:
            return Outcome([], queue, [])
        ledger.claims[best.task.id] = claim
        _note_branch(ws, ledger)
        if fault := save_ledger(ledger):
            raise Refusal(
                f"Nothing was claimed: {fault}. Run it outside the sandbox, or choose from "
                "`memory-bank tasks --ready`."
            )
        note_progress(ws, {best.task: "doing"})
    remarks = [f"It is free again: {best.lapse}."] if best.lapse else []
    for queued in queue:
        if queued.finished_on and queued.task.id in best.task.after.split():
            remarks.append(
                f"It follows {queued.task.id}, whose work is on {queued.finished_on}, not merged here."
            )
    if held := [queued.task.id for queued in queue if queued.claim and _is_own(queued.claim, claim)]:
        remarks.append(f"This conversation also holds {', '.join(held)}.")
    taken = Queued(best.task._replace(state="doing"), claim)
    return Outcome([taken], [queued for queued in queue if queued is not best], remarks)


def change_state(
    ws: Workspace, ids: Sequence[str], state: TaskState, *, seen: str = "", activates: bool = True
) -> Outcome:
    """`doing` claims the tasks, whoever held them, and any other state frees them.

    `seen` is the version that the person was shown. `activates` makes the tasks' plan the active one.
    """
    # Git is asked for the name only if the claim will be kept.
    claim = _new_claim(ws, author_of(ws) if state == "doing" else "")
    with locked_ledger(ws) as ledger, writing(ws) as writer:
        tasks = find_tasks(writer.db, ids)
        before = {queued.task.id: queued for queued in read_queue(ws, writer.db, ledger)}
        if seen:
            for task in tasks:
                _require_as_seen(before.get(task.id, Queued(task)), seen, state)
        states = dict.fromkeys(tasks, state)
        save_and_index(writer, state_changes(writer, states))
        note_progress(ws, states, activates=activates)
        _note_finishes(ws, ledger, tasks, state)
        for task in tasks:
            ledger.claims.pop(task.id, None)
            if state == "doing":
                ledger.claims[task.id] = claim
        _note_branch(ws, ledger)
        fault = save_ledger(ledger)
        queue = read_queue(ws, writer.db, ledger)
    changed_ids = [task.id for task in tasks]
    known = [before[task_id] for task_id in changed_ids if task_id in before]
    remarks = [remark for queued in known for remark in _remarks(queued, state, claim)]
    if fault and state == "doing" and ws.project_bank:
        remarks.append(f"Nothing was claimed, so another agent may take it too: {fault}.")
    elif fault and state in UNFINISHED and any(queued.claim or queued.finished_on for queued in known):
        remarks.append(f"Only the mark was changed, and the task is not free: {fault}.")
    held = claim if state == "doing" and not fault else None
    changed = [Queued(task._replace(state=state), held) for task in tasks]
    return Outcome(changed, [queued for queued in queue if queued.task.id not in changed_ids], remarks)


def _require_as_seen(now: Queued, seen: str, wanted: TaskState) -> None:
    is_already_so = now.task.state == wanted and not now.claim
    if now.version != seen and not is_already_so:
        raise TaskChanged(f"Task {now.task.id} has changed since it was shown.")


def _new_claim(ws: Workspace, author: str) -> Claim:
    caller = caller_in(ws.env)
    return Claim(
        author=author,
        client=caller.client,
        session=caller.session,
        project=ws.project,
        branch=git.branch(ws.project),
        since=time.time(),
    )


def _is_own(claim: Claim, own: Claim) -> bool:
    return bool(own.session) and claim.session == own.session


def _note_branch(ws: Workspace, ledger: Ledger) -> None:
    checkout = git.find_checkout(ws.project)
    if checkout and checkout.git_dir != checkout.common_dir and (branch := git.branch(ws.project)):
        ledger.branches[branch] = time.time()


def _note_finishes(ws: Workspace, ledger: Ledger, tasks: Sequence[Task], state: TaskState) -> None:
    """Other checkouts are never written to, so the ledger says which of their ticks no longer count."""
    if state in UNFINISHED:
        for task_id, finishes in finishes_elsewhere(ws, ledger, tasks).items():
            ledger.reopened[task_id] = [finish.place for finish in finishes]
    elif checkout := git.find_checkout(ws.project):
        here = place_of(checkout)
        for task in tasks:
            if others := [place for place in ledger.reopened.pop(task.id, []) if place != here]:
                ledger.reopened[task.id] = others


def _remarks(before: Queued, state: TaskState, own: Claim) -> Iterator[str]:
    task_id = before.task.id
    if before.finished_on:
        yield f"{task_id} was already {before.task.state} on {before.finished_on}, which is not merged here."
    claim = before.claim
    if claim and not _is_own(claim, own):
        taken = f"{task_id} was taken by {claim.holder}, {age(claim.since)} ({from_seconds(claim.since)})."
        may_be_own = claim.project == own.project and not (claim.session and own.session)
        if not may_be_own:
            yield f"{taken} They may still be at it." if state == "doing" else taken
        elif state == "doing":
            yield f"{taken} If that was not you, they may still be at it."
    if state == "doing" and before.lapse:
        yield f"{task_id} was free: {before.lapse}."
    if state == "doing" and before.waits_for:
        yield f"{task_id} still waits for {', '.join(before.waits_for)}."

"""Closing, pausing, dropping and resuming a plan."""

import os

from memory_bank.bank import wording
from memory_bank.bank.compose import NewFields
from memory_bank.bank.model import UNFINISHED, Entry
from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.base import dates, files, frontmatter
from memory_bank.base.errors import Refusal
from memory_bank.base.markdown import counted, one_line, shorten
from memory_bank.base.names import unused_path
from memory_bank.base.redact import hide_private
from memory_bank.records.active_plan import make_active
from memory_bank.records.changing import changed
from memory_bank.records.moving import moved
from memory_bank.records.rewriting import below_title
from memory_bank.records.writer import Writer
from memory_bank.search import catalog
from memory_bank.search.filters import RUNNING_EXPERIMENTS
from memory_bank.work.proof import Proof, prove, read_plan

MOST_TASKS_NAMED = 3


def close_plan(writer: Writer, plan: Entry, force: bool) -> tuple[str, Proof]:
    """Move it to plans/done. Gives its new path, and what was known of it."""
    require_not_dropped(plan)
    bank = writer.lock(plan.scope)
    proof = prove(writer.ws, read_plan(writer.ws, plan))
    messages = [problem["message"] for problem in proof.problems]
    if messages and not force:
        raise Refusal(
            f"The plan does not pass verify ({counted(len(messages), 'problem')}; "
            f"{shorten(messages[0], 160)}). "
            f"See `memory-bank verify {plan.id}`, close it with --force, or give it up with `plan drop`."
        )
    fields = {"status": "done", "closed": dates.now()}
    if messages:
        fields["forced"] = shorten("; ".join(messages), 1000)
    target = unused_path(bank.path("plans", "done", os.path.basename(plan.path)))
    writer.save(moved(writer, {plan.path: target}, changed(plan, fields)))
    return target, proof


def use_plan(writer: Writer, plan: Entry) -> str:
    """Make it the active one, resuming it if it was paused or dropped. Gives its path."""
    bank = _lock_unfinished(writer, plan)
    path = plan.path
    if plan.status == "paused":
        writer.save(changed(plan, {"status": "open"}))
    elif plan.status == "dropped":
        if os.path.dirname(path) != bank.path("plans"):
            path = unused_path(bank.path("plans", os.path.basename(path)))
        resumed = f"{wording.words(writer.settings.language)['plan_resumed']} ({dates.today()})."
        _save_at(writer, plan, path, {"status": "open", "outcome": ""}, resumed)
    make_active(writer.ws, plan)
    return path


def pause_plan(writer: Writer, plan: Entry) -> None:
    _lock_unfinished(writer, plan)
    require_not_dropped(plan)
    if plan.status != "paused":
        writer.save(changed(plan, {"status": "paused"}))


def drop_plan(writer: Writer, plan: Entry, reason: str) -> str:
    """Gives its new path."""
    bank = _lock_unfinished(writer, plan)
    if plan.status == "dropped" and plan.details.outcome == reason:
        return plan.path
    # The first release knows no such status. In this folder it takes the plan for neither open nor recent
    # work, and an ID that comes from the path stays the same.
    folder = bank.path("plans", "archive")
    path = plan.path
    if os.path.dirname(path) != folder:
        path = unused_path(os.path.join(folder, os.path.basename(path)))
    dropped = f"{wording.words(writer.settings.language)['plan_dropped']} ({dates.today()}): {reason}"
    outcome = one_line(hide_private(reason))
    _save_at(writer, plan, path, {"status": "dropped", "outcome": outcome}, dropped)
    for experiment in catalog.entries(writer.db, RUNNING_EXPERIMENTS):
        if experiment.details.plan == plan.id and writer.may_write(experiment.path):
            writer.save(changed(experiment, {"status": "abandoned", "outcome": outcome}))
            writer.ws.tell(f"Its experiment, {experiment.label or experiment.id}, is abandoned.")
    return path


def require_not_dropped(plan: Entry) -> None:
    if plan.status == "dropped":
        raise Refusal(f"That plan was dropped. `memory-bank plan use {plan.id}` takes it up again.")


def _lock_unfinished(writer: Writer, plan: Entry) -> Bank:
    path = writer.ws.shown(plan.path)
    if plan.details.role:
        raise Refusal(f"{path} is the bank's checklist, not a plan. Name a file in plans/.")
    if plan.status == "conflicted":
        raise Refusal(f"{path} has a merge conflict. Resolve it first.")
    if plan.status == "closed":
        raise Refusal(f"That plan is closed: {path}. `memory-bank plan --help` shows how to write another.")
    return writer.lock(plan.scope)


def _save_at(writer: Writer, plan: Entry, path: str, fields: NewFields, remark: str) -> None:
    file = files.read_for_edit(plan.path)
    text = frontmatter.update(below_title(plan, file.text, remark), fields)
    changes: files.Changes = {plan.path: file.encode(text)}
    if path != plan.path:
        changes = moved(writer, {plan.path: path}, changes)
    writer.save(changes)


def what_is_left(ws: Workspace, plan: Entry) -> str:
    """One line, with the next step."""
    body = read_plan(ws, plan)
    tasks = [task for task in body.tasks if task.state in UNFINISHED]
    if tasks:
        named = [f"{task.id} {shorten(task.text, 60)}" for task in tasks[:MOST_TASKS_NAMED]]
        if len(tasks) > MOST_TASKS_NAMED:
            named.append("…")
        return f"The plan has {counted(len(tasks), 'task')} left: {'; '.join(named)}"
    if problems := prove(ws, body).problems:
        first = shorten(problems[0]["message"], 120)
        return f"The plan has no task left, but is unverified ({first}). See `memory-bank verify {plan.id}`."
    return f"Nothing is left of the plan: `memory-bank plan close {plan.id}`."

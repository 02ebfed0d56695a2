"""Ending a piece of work: its session file, with the ticks, lessons and status that go with it."""

import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from memory_bank.bank import wording
from memory_bank.bank.compose import NewFields, compose
from memory_bank.bank.inputs import accept_line, accept_text
from memory_bank.bank.model import UNFINISHED, Entry, Task
from memory_bank.bank.plans import PlanBody
from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.base import dates, git
from memory_bank.base.files import Changes
from memory_bank.base.markdown import shorten
from memory_bank.base.names import random_id
from memory_bank.base.redact import clean
from memory_bank.records.active_plan import active_plan
from memory_bank.records.progress import LONGEST_SESSION_SECONDS, Caller, Work, end_work, load_work
from memory_bank.records.saving import Draft, changes_for, settle
from memory_bank.records.staleness import Standing, checker_for, made_stale
from memory_bank.records.tasks import find_tasks, state_changes
from memory_bank.records.writer import Writer
from memory_bank.records.writing import writing
from memory_bank.search import catalog, timeline
from memory_bank.work.activity import Activity, activity_of, commit_bank
from memory_bank.work.identity import Own, author_of, closing_conversation
from memory_bank.work.proof import UNPROVEN, prove, read_plan
from memory_bank.work.status_file import status_checksum, status_section, why_status_is_stale
from memory_bank.work.threads import Thread
from memory_bank.work.threads_choice import folder_of
from memory_bank.work.threads_closing import Closer, threads_carried_on, threads_named_by

MOST_LISTED = 40
LONGEST_HEADLINE = 160
LONGEST_NEXT_STEP = 4000


class Account(NamedTuple):
    """What the agent says of its work."""

    title: str
    summary: str
    next_step: str
    task_ids: Sequence[str]
    lessons: Sequence[str]
    status: str
    continues: Sequence[str]


class Session(NamedTuple):
    id: str
    path: str
    bank: Bank
    branch: str
    minutes: int | None
    plan: Entry | None
    finished: list[Task]
    activity: Activity
    continued: list[Thread]
    warnings: list[str]
    made_stale: Sequence[Standing] = ()
    bank_committed: bool = False


def typed_account(
    ws: Workspace,
    summary: str,
    next_step: str | None,
    task_ids: Sequence[str],
    lessons: Sequence[str],
    status: str | None,
    continues: Sequence[str],
) -> Account:
    summary = accept_text(ws, summary, "summary").strip()
    return Account(
        summary=summary,
        next_step=accept_text(ws, next_step, "next step", LONGEST_NEXT_STEP),
        title=accept_line(ws, headline(summary), "summary"),
        task_ids=task_ids,
        lessons=[accept_text(ws, lesson, "lesson").strip() for lesson in lessons],
        status=accept_text(ws, status, "status"),
        continues=continues,
    )


def end_session(ws: Workspace, account: Account, caller: Caller) -> Session:
    with writing(ws) as writer:
        session = _save_session(writer, account, caller)
        session = session._replace(made_stale=_made_stale(writer, session.activity))
        plan_to_prove = session.plan or active_plan(ws, writer.db)
    has_work_to_prove = session.finished or session.activity.files
    if has_work_to_prove and (warning := _unverified(ws, plan_to_prove)):
        session.warnings.append(warning)
    if writer.settings.auto_commit and session.bank.scope == "team":
        return session._replace(bank_committed=commit_bank(ws, session.bank, account.title))
    return session


def _save_session(writer: Writer, account: Account, caller: Caller) -> Session:
    ws = writer.ws
    bank = writer.lock(None)
    work = load_work(ws)
    words = wording.words(writer.settings.language)

    own = closing_conversation(ws, writer.db, caller)
    named = threads_named_by(ws, writer.db, account.continues)
    ticked = find_tasks(writer.db, account.task_ids)
    changes = state_changes(writer, dict.fromkeys(ticked, "done"))
    finished = _finished(writer, work, caller, ticked)
    plan = _plan_worked_on(writer, work, caller, finished) or _plan_made(writer, work, caller, own)
    changes |= _lesson_records(writer, account.lessons)
    if account.status:
        changes |= status_section(bank, words["current"], account.status)
    status_sum = status_checksum(bank, changes)

    branch = git.branch(ws.project)
    head = git.head_commit(ws.project)
    minutes = _minutes_since(work.started)
    activity = activity_of(writer, bank, work, own)
    author = author_of(ws)
    closer = Closer(own, author=author, branch=branch, plan=plan.id if plan else "", files=activity.files)
    continued = {thread.id: thread for thread in named + threads_carried_on(ws, writer.db, closer)}
    session_id = random_id()
    created = dates.now()
    header: NewFields = {
        "id": session_id,
        "type": "session",
        "created": created,
        "author": author,
        "client": caller.client,
        "conversation": own.id,
        "branch": branch,
        "folder": own.captured.details.folder if own.captured else folder_of(ws),
        "continues": list(continued),
        "duration": "" if minutes is None else f"{minutes} min",
        "plan": closer.plan,
        "commit": head,
        "status_sum": status_sum,
    }
    path = bank.path("sessions", f"{created[:10]}_{created[11:13]}{created[14:16]}_{session_id}.md")
    # The team's file must not quote a private or global task.
    listed = [task for task in finished if bank.scope != "team" or task.scope == "team"]
    changes[path] = compose(header, account.title, _body(words, account, listed, activity))

    warnings = []
    if not account.next_step:
        warnings.append("No next step was given; the next agent has to guess. Use --next.")
    if not account.status and (reason := why_status_is_stale(writer.db, status_sum, plan, finished)):
        warnings.append(f"STATUS.md looks out of date: {reason}. Edit it, or give --status next time.")

    writer.save(changes)
    end_work(ws, caller, head)
    return Session(
        id=session_id,
        path=path,
        bank=bank,
        branch=branch,
        minutes=minutes,
        plan=plan,
        finished=finished,
        activity=activity,
        continued=list(continued.values()),
        warnings=warnings,
    )


def _made_stale(writer: Writer, activity: Activity) -> list[Standing]:
    if not activity.files:
        return []
    base = "HEAD"
    if activity.commits:
        first_commit = activity.commits[0].partition(" ")[0]
        base = f"{first_commit}^"
    return made_stale(checker_for(writer.ws, writer.db), writer.db, base, activity.files)


def _finished(writer: Writer, work: Work, caller: Caller, ticked: list[Task]) -> list[Task]:
    """Those ticked now, and those ticked earlier in this piece of work that still are."""
    earlier = [
        task
        for task_id in work.finished
        for task in catalog.tasks_with_id(writer.db, task_id)
        if task.state == "done" and work.is_of(caller, task_id)
    ]
    return list({task.id: task for task in earlier + ticked}.values())


def _plan_worked_on(writer: Writer, work: Work, caller: Caller, finished: list[Task]) -> Entry | None:
    for task in reversed(finished):
        if task.plan:
            return catalog.matching(writer.db, writer.ws, task.path)[0]
    if work.plan and work.is_of(caller, work.plan):
        return catalog.with_id(writer.db, work.plan)
    return None


def _plan_made(writer: Writer, work: Work, caller: Caller, own: Own) -> Entry | None:
    """The active plan, if it was written in this piece of work."""
    plan = active_plan(writer.ws, writer.db)
    if plan is None or not work.is_of(caller, plan.id):
        return None
    branch = git.branch(writer.ws.project)
    began = [timeline.trusted_time(last) for last in timeline.sessions_on(writer.db, branch, 1)]
    if own.captured:
        began.append(dates.seconds(own.captured.details.started))
    return plan if plan.details.branch == branch and plan.time > max(began, default=0) else None


def _lesson_records(writer: Writer, lessons: Sequence[str]) -> Changes:
    changes: Changes = {}
    for lesson in lessons:
        title = accept_line(writer.ws, headline(lesson), "lesson")
        draft = Draft(title, "" if lesson == title else lesson, type="lesson")
        changes |= changes_for(writer.ws, settle(writer, draft))
    return changes


def _minutes_since(started: float) -> int | None:
    elapsed = time.time() - started
    return round(elapsed / 60) if 0 <= elapsed < LONGEST_SESSION_SECONDS else None


def _body(words: Mapping[str, str], account: Account, finished: list[Task], activity: Activity) -> str:
    sections = {
        "next": account.next_step,
        "tasks_finished": bullets([f"{task.text} (`{task.id}`)" for task in finished]),
        "commits": bullets(activity.commits),
        "files_changed": bullets([f"`{path}`" for path in activity.files]),
    }
    parts = [] if account.summary == account.title else [account.summary]
    parts += [f"## {words[name]}\n\n{text}" for name, text in sections.items() if text]
    return "\n\n".join(parts)


def _unverified(ws: Workspace, plan: Entry | None) -> str:
    """A warning, unless what was done has been proved."""
    body = read_plan(ws, plan) if plan and plan.status == "open" else PlanBody(goal="", criteria=[], tasks=[])
    try:
        proof = prove(ws, body)
    except git.GitFailed:
        return "Unverified: without git, no test result can be matched to this code."
    if any(task.state in UNFINISHED for task in body.tasks):
        # Halfway through a plan, criteria are expected to be unmet. Failing tests are still news.
        if proof.suite == "failed":
            return "The project's tests failed on this code. See `memory-bank test`."
        return ""
    if unproven := sum(row["state"] in UNPROVEN for row in proof.criteria):
        return (
            f"Unverified: {unproven} of the plan's {len(proof.criteria)} criteria. See `memory-bank verify`."
        )
    if body.unread:
        return "Unverified: some lines of the plan cannot be read. See `memory-bank verify`."
    if proof.suite == "passed" or (proof.criteria and proof.suite == "never-ran"):
        return ""
    return f"Unverified: the project's tests {UNPROVEN[proof.suite]}. `memory-bank test` records a result."


def headline(text: str) -> str:
    """A title for a longer text."""
    if len(text) <= LONGEST_HEADLINE and "\n" not in text:
        return text
    # Cleaned first: cutting must not open a private part and leave its end behind.
    first_line = clean(text).strip().split("\n")[0]
    return shorten(first_line, LONGEST_HEADLINE)


def bullets(items: Sequence[str]) -> str:
    lines = [f"- {item}" for item in items[:MOST_LISTED]]
    if len(items) > MOST_LISTED:
        lines.append(f"- … and {len(items) - MOST_LISTED} more")
    return "\n".join(lines)

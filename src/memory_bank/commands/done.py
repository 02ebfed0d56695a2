"""`done`: close a piece of work, so that any agent can pick it up."""

import time
from collections.abc import Mapping, Sequence

from memory_bank.bank import wording
from memory_bank.bank.compose import NewFields, compose
from memory_bank.bank.inputs import accept_line, accept_text
from memory_bank.bank.model import Entry, Task
from memory_bank.bank.plans import PlanBody
from memory_bank.bank.settings import load_settings
from memory_bank.bank.workspace import Workspace
from memory_bank.base import dates, git
from memory_bank.base.files import Changes
from memory_bank.base.markdown import counted, shorten
from memory_bank.base.names import random_id
from memory_bank.base.redact import clean
from memory_bank.commands.result import Result, Saved
from memory_bank.install.adapters import client_in
from memory_bank.records.active_plan import active_plan
from memory_bank.records.progress import LONGEST_SESSION_SECONDS, Work, load_work, save_work
from memory_bank.records.saving import Draft, changes_for, settle
from memory_bank.records.tasks import find_tasks, state_changes
from memory_bank.records.writer import Writer
from memory_bank.records.writing import writing
from memory_bank.review.capture import capture_recent
from memory_bank.search import catalog
from memory_bank.search.reading import recovering
from memory_bank.work.activity import Activity, activity_of, commit_bank
from memory_bank.work.proof import UNPROVEN, prove, read_plan
from memory_bank.work.status_file import status_checksum, status_section, why_status_is_stale

MOST_LISTED = 40


class Closed(Saved):
    next: str
    branch: str
    minutes: int | None
    tasks: list[str]
    commits: list[str]
    files: list[str]
    warnings: list[str]


@recovering
def run(
    ws: Workspace,
    summary: str,
    next_step: str | None = None,
    tasks: Sequence[str] = (),
    lessons: Sequence[str] = (),
    status: str | None = None,
) -> Result[Closed]:
    summary, next_step = (
        accept_text(ws, summary, "summary").strip(),
        accept_text(ws, next_step, "next step", 4000),
    )
    title = accept_line(ws, _headline(summary), "summary")
    lessons, status = (
        [accept_text(ws, each, "lesson").strip() for each in lessons],
        accept_text(ws, status, "status"),
    )
    capture_recent(ws, load_settings(ws), "auto", "strict")
    with writing(ws) as writer:
        bank, work, words = writer.lock(None), load_work(ws), wording.words(writer.settings.language)
        ticked = find_tasks(writer.db, tasks)
        changes = state_changes(writer, dict.fromkeys(ticked, "done"))
        finished = _finished(writer, work, ticked)
        plan = next((catalog.matching(writer.db, ws, t.path)[0] for t in ticked[::-1] if t.plan), None)
        plan = plan or active_plan(ws, writer.db)
        changes |= _lesson_records(writer, lessons)
        changes |= status_section(bank, words["current"], status) if status else {}
        status_sum = status_checksum(bank, changes)
        branch, head, elapsed = (
            git.branch(ws.project),
            git.head_commit(ws.project),
            time.time() - work.started,
        )
        activity = activity_of(writer, bank, work, branch, head)
        minutes = round(elapsed / 60) if 0 <= elapsed < LONGEST_SESSION_SECONDS else None
        session_id, created = random_id(), dates.now()
        header: NewFields = {
            "id": session_id,
            "type": "session",
            "created": created,
            "client": client_in(ws.env),
            "branch": branch,
            "duration": "" if minutes is None else f"{minutes} min",
            "plan": plan.id if plan else "",
            "commit": head,
            "status_sum": status_sum,
        }
        parts = [summary] * (summary != title) + _sections(words, next_step, finished, activity)
        path = bank.path("sessions", f"{created[:10]}_{created[11:13]}{created[14:16]}_{session_id}.md")
        warnings = [] if next_step else ["No next step was given; the next agent has to guess. Use --next."]
        if reason := not status and why_status_is_stale(writer, status_sum, plan, finished):
            warnings.append(f"STATUS.md looks out of date: {reason}. Edit it, or give --status next time.")
        writer.save(changes | {path: compose(header, title, "\n\n".join(parts))})
        save_work(ws, Work(started=time.time(), commit=head))
    warnings += _unverified(ws, plan) if finished or activity.files else []
    committed = writer.settings.auto_commit and bank.scope == "team" and commit_bank(ws, bank, title)
    data = Closed(
        id=session_id,
        path=ws.shown(path),
        scope=bank.scope,
        next=next_step,
        branch=branch,
        minutes=minutes,
        tasks=[task.id for task in finished],
        commits=activity.commits,
        files=activity.files,
        warnings=warnings,
    )
    return Result(data, _report(data, lessons, committed))


def _finished(writer: Writer, work: Work, ticked: list[Task]) -> list[Task]:
    """Those ticked now, and those ticked earlier in this piece of work that still are."""
    earlier = [
        task
        for task_id in work.finished
        for task in catalog.tasks_with_id(writer.db, task_id)
        if task.state == "done"
    ]
    return list({task.id: task for task in earlier + ticked}.values())


def _lesson_records(writer: Writer, lessons: Sequence[str]) -> Changes:
    changes: Changes = {}
    for lesson in lessons:
        headline = accept_line(writer.ws, _headline(lesson), "lesson")
        draft = Draft(headline, "" if lesson == headline else lesson, type="lesson")
        changes |= changes_for(writer.ws, settle(writer, draft))
    return changes


def _sections(
    words: Mapping[str, str], next_step: str, finished: list[Task], activity: Activity
) -> list[str]:
    sections = {
        "next": next_step,
        "tasks_finished": _bullets([f"{task.text} (`{task.id}`)" for task in finished]),
        "commits": _bullets(activity.commits),
        "files_changed": _bullets([f"`{path}`" for path in activity.files]),
    }
    return [f"## {words[name]}\n\n{text}" for name, text in sections.items() if text]


def _report(data: Closed, lessons: Sequence[str], committed: bool) -> str:
    counts = {
        "task": data["tasks"],
        "lesson": lessons,
        "commit": data["commits"],
        "changed file": data["files"],
    }
    tally = ", ".join(counted(len(items), noun) for noun, items in counts.items() if items)
    lines = [
        f"Saved session {data['id']} ({data['scope']}): {data['path']}",
        tally and f"Recorded {tally}.",
        "Committed the bank." * committed,
        *data["warnings"],
    ]
    return "\n".join(filter(None, lines))


def _unverified(ws: Workspace, plan: Entry | None) -> list[str]:
    proof = prove(ws, read_plan(ws, plan) if plan and plan.status == "open" else PlanBody("", [], []))
    if unproven := [row for row in proof.criteria if row["state"] in UNPROVEN]:
        return [
            (
                f"Unverified: {len(unproven)} of the plan's {len(proof.criteria)} criteria. See "
                "`memory-bank verify`."
            )
        ]
    if proof.suite == "passed" or (proof.criteria and proof.suite == "never-ran"):
        return []
    return [f"Unverified: the project's tests {UNPROVEN[proof.suite]}. `memory-bank test` records a result."]


def _headline(text: str) -> str:
    """A title for a longer text. Cutting must not open a private part and leave its end behind."""
    first = text.split("\n")[0]
    return first if len(text) <= 160 and first == text else shorten(clean(text).strip().split("\n")[0], 160)


def _bullets(items: Sequence[str]) -> str:
    more = [f"… and {len(items) - MOST_LISTED} more"] * (len(items) > MOST_LISTED)
    return "\n".join(f"- {item}" for item in [*items[:MOST_LISTED], *more])

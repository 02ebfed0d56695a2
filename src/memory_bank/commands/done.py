"""`done`: close a piece of work, so that any agent can pick it up."""

import os
import re
import time
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from memory_bank.bank import dates, files, git, wording
from memory_bank.bank.compose import NewFields, compose, new_record
from memory_bank.bank.files import Changes
from memory_bank.bank.layout import prose_path
from memory_bank.bank.markdown import append_paragraph, counted, newline_of, one_line, shorten
from memory_bank.bank.names import derived_id, random_id
from memory_bank.bank.plans import PlanBody
from memory_bank.bank.records import UNFINISHED, Entry, Task
from memory_bank.bank.redact import clean
from memory_bank.bank.settings import load_settings
from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.commands.capture import capture_recent
from memory_bank.commands.inputs import accept_line, accept_text
from memory_bank.commands.proof import UNPROVEN, prove, read_plan
from memory_bank.commands.reading import recovering
from memory_bank.commands.records import work_branch
from memory_bank.commands.result import Result, Saved
from memory_bank.commands.task import find_tasks, state_changes
from memory_bank.commands.work import (
    LONGEST_SESSION_SECONDS,
    Work,
    active_plan,
    load_work,
    recent_sessions,
    save_work,
)
from memory_bank.commands.writing import Writer, claim, commit, writing
from memory_bank.search import catalog

STATUS_SECTION = r"(?s)<!-- memory-bank status -->.*?<!-- /memory-bank status -->"
STATUS_AGE_SESSIONS = 5
STATUS_AGE_DAYS = 14
MOST_LISTED = 40
# The variable that each client sets in its agent's shell. Kilo sets OpenCode's too, so it comes first.
CLIENT_VARIABLES = {
    "CODEX_THREAD_ID": "codex",
    "KILO": "kilo",
    "OPENCODE": "opencode",
    "PI_CODING_AGENT": "pi",
    "CODEBUDDY_PROJECT_DIR": "codebuddy",
    "CURSOR_AGENT": "cursor",
    "CLAUDECODE": "claude-code",
}


class Closed(Saved):
    next: str
    branch: str
    minutes: int | None
    tasks: list[str]
    commits: list[str]
    files: list[str]
    warnings: list[str]


class Activity(NamedTuple):
    commits: list[str]
    files: list[str]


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
        bank, work, words = claim(writer, None), load_work(ws), wording.words(writer.settings.language)
        ticked = find_tasks(writer.db, tasks)
        changes = state_changes(writer, dict.fromkeys(ticked, "done"))
        earlier = [
            task
            for each in work.finished
            for task in catalog.tasks(writer.db, "id = ? AND state = 'done'", (each,))
        ]
        finished = list({task.id: task for task in earlier + ticked}.values())
        plan = next((catalog.matching(writer.db, ws, t.path)[0] for t in ticked[::-1] if t.plan), None)
        plan = plan or active_plan(ws, writer.db)
        for lesson in lessons:
            headline = accept_line(ws, _headline(lesson), "lesson")
            record = new_record(
                bank, "lesson", headline, lesson * (lesson != headline), {"branch": work_branch(ws, bank)}
            )
            changes[record.path] = record.data
        changes |= _status_section(bank, words["current"], status) if status else {}
        status_path = prose_path(bank, "status")
        status_sum = derived_id(
            one_line((changes.get(status_path) or _bytes(bank, status_path)).decode(errors="replace"))
        )
        branch, head, elapsed = (
            git.branch(ws.project),
            git.head_commit(ws.project),
            time.time() - work.started,
        )
        activity = _activity(writer, bank, work, branch, head)
        minutes = round(elapsed / 60) if 0 <= elapsed < LONGEST_SESSION_SECONDS else None
        session_id, created = random_id(), dates.now()
        header: NewFields = {
            "id": session_id,
            "type": "session",
            "created": created,
            "client": next((name for variable, name in CLIENT_VARIABLES.items() if ws.env.get(variable)), ""),
            "branch": branch,
            "duration": "" if minutes is None else f"{minutes} min",
            "plan": plan.id if plan else "",
            "commit": head,
            "status_sum": status_sum,
        }
        sections = {
            words["next"]: next_step,
            words["tasks_finished"]: _bullets([f"{task.text} (`{task.id}`)" for task in finished]),
            words["commits"]: _bullets(activity.commits),
            words["files_changed"]: _bullets([f"`{path}`" for path in activity.files]),
        }
        parts = [summary] * (summary != title) + [
            f"## {name}\n\n{text}" for name, text in sections.items() if text
        ]
        path = bank.path("sessions", f"{created[:10]}_{created[11:13]}{created[14:16]}_{session_id}.md")
        warnings = [] if next_step else ["No next step was given; the next agent has to guess. Use --next."]
        if reason := not status and _why_status_is_stale(writer, status_sum, plan, finished):
            warnings.append(f"STATUS.md looks out of date: {reason}. Edit it, or give --status next time.")
        commit(writer, changes | {path: compose(header, title, "\n\n".join(parts))})
        save_work(ws, Work(started=time.time(), commit=head))
    warnings += _unverified(ws, plan) if finished or activity.files else []
    committed = writer.settings.auto_commit and bank.scope == "team" and _commit_bank(ws, bank, title)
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
    counts: dict[str, Sequence[object]] = {
        "task": finished,
        "lesson": lessons,
        "commit": activity.commits,
        "changed file": activity.files,
    }
    tally = ", ".join(counted(len(items), noun) for noun, items in counts.items() if items)
    lines = [
        f"Saved session {session_id} ({bank.scope}): {data['path']}",
        tally and f"Recorded {tally}.",
        "Committed the bank." * committed,
        *warnings,
    ]
    return Result(data, "\n".join(filter(None, lines)))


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


def _commit_bank(ws: Workspace, bank: Bank, title: str) -> bool:
    """Commit the bank alone. Git hooks stay off: `done` runs with no prompt, and they are the
    project's code."""
    checkout = git.find_checkout(bank.root)
    busy = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")
    if checkout is None or any(os.path.exists(os.path.join(checkout.git_dir, name)) for name in busy):
        ws.tell(
            "The bank was not committed: "
            f"{'a merge or rebase is under way' if checkout else 'it is not in git'}."
        )
        return False
    message = f"memory-bank: {shorten(clean(title), 60)}"
    for command in (["add", "--all", "--", "."], ["commit", "-q", "--only", "-m", message, "--", "."]):
        ok, said = git.run(bank.root, *command)
        if not ok:
            ws.tell(f"The bank was not committed: {shorten(one_line(said.decode(errors='replace')), 200)}")
            return False
    return True


def _headline(text: str) -> str:
    """A title for a longer text. Cutting must not open a private part and leave its end behind."""
    first = text.split("\n")[0]
    return first if len(text) <= 160 and first == text else shorten(clean(text).strip().split("\n")[0], 160)


def _bullets(items: Sequence[str]) -> str:
    more = [f"… and {len(items) - MOST_LISTED} more"] * (len(items) > MOST_LISTED)
    return "\n".join(f"- {item}" for item in [*items[:MOST_LISTED], *more])


def _bytes(bank: Bank, path: str) -> bytes:
    return (files.read_optional(path) if bank.contains(path) else None) or b""


def _activity(writer: Writer, bank: Bank, work: Work, branch: str, head: str) -> Activity:
    """Commits and changed files since the work began, the bank's own left out."""
    project = writer.ws.project
    if git.find_checkout(project) is None:
        return Activity([], [])
    # A branch made during the work has no beginning of its own, so try the last session, then its fork point.
    known = [
        work.commit,
        *(each.details.get("commit", "") for each in recent_sessions(writer.db, branch)),
        "@{-1}",
    ]
    bases = (
        git.output(project, "merge-base", "--end-of-options", each, "HEAD").strip() for each in known if each
    )
    base = next(filter(None, bases), head)
    log = (
        git.output(project, "log", "--first-parent", "--format=%h %s", f"{base}..HEAD")
        if base != head
        else ""
    )
    own = writer.ws.shown(bank.root) + "/"
    changed = [clean(path) for path in git.changed_since(project, base) if not path.startswith(own)]
    return Activity(clean(log).splitlines()[::-1], changed)


def _status_section(bank: Bank, heading: str, status: str) -> Changes:
    path = prose_path(bank, "status")
    file = files.read_for_edit(path)
    body = f"## {heading} ({dates.today()})\n\n{status.replace('<!--', '&lt;!--')}"
    section = f"<!-- memory-bank status -->\n{body}\n<!-- /memory-bank status -->"
    text, replaced = re.subn(
        STATUS_SECTION, lambda _: section.replace("\n", newline_of(file.text)), file.text, count=1
    )
    return {path: file.encode(text if replaced else append_paragraph(text, section))}


def _why_status_is_stale(
    writer: Writer, status_sum: str, plan: Entry | None, finished: Sequence[Task]
) -> str:
    """Each session notes a checksum of STATUS.md, so its age needs neither git nor a file time."""
    sessions = recent_sessions(writer.db, None, 50)
    unchanged = list(takewhile(lambda each: each.details.get("status_sum") == status_sum, sessions))
    if plan and (unchanged or not sessions) and any(task.plan == plan.id for task in finished):
        left = {
            task.id for task in catalog.tasks(writer.db, "path = ?", (plan.path,)) if task.state in UNFINISHED
        }
        if not left - {task.id for task in finished}:
            return f"every task of “{plan.title}” is finished"
    if len(unchanged) >= STATUS_AGE_SESSIONS:
        return f"it has not changed in {len(unchanged)} sessions"
    if unchanged and time.time() - unchanged[-1].time > STATUS_AGE_DAYS * dates.DAY:
        return f"it has not changed since {unchanged[-1].created[:10]}"
    return ""

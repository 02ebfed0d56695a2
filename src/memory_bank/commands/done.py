"""`done`: close a piece of work, so that any agent can pick it up."""

from collections.abc import Sequence
from typing import TypedDict

from memory_bank.bank import block
from memory_bank.bank.settings import load_settings
from memory_bank.bank.workspace import Workspace
from memory_bank.base.markdown import counted, shorten
from memory_bank.base.redact import clean
from memory_bank.commands.result import Result, Saved
from memory_bank.records.progress import caller_in
from memory_bank.records.stale_groups import confirm_command
from memory_bank.records.staleness import Standing
from memory_bank.review.capture import capture_recent
from memory_bank.search.reading import recovering
from memory_bank.work.breaches import BreachRow, Outcome, check_guards, cure, not_checked, notes
from memory_bank.work.sessions import Session, end_session, typed_account

MOST_STALE_SHOWN = 3
MOST_BREACHES_SHOWN = 5


class StaleRow(TypedDict):
    id: str
    title: str
    reason: str


class Closed(Saved):
    next: str
    branch: str
    minutes: int | None
    tasks: list[str]
    commits: list[str]
    files: list[str]
    continues: list[str]
    stale: list[StaleRow]  # the records that this work made stale
    warnings: list[str]
    breaches: list[BreachRow]


@recovering
def run(
    ws: Workspace,
    summary: str,
    next_step: str | None = None,
    tasks: Sequence[str] = (),
    lessons: Sequence[str] = (),
    status: str | None = None,
    continues: Sequence[str] = (),
) -> Result[Closed]:
    account = typed_account(ws, summary, next_step, tasks, lessons, status, continues)
    caller = caller_in(ws.env)
    capture_recent(ws, load_settings(ws), "auto", "strict", own_session=caller.session)
    session = end_session(ws, account, caller)
    # A breach leaves the exit code at 0: the session is saved, and a script would save it again.
    span = session.activity.span
    guards = check_guards(ws, span) if span else not_checked(ws, session.activity.failure)
    data = Closed(
        id=session.id,
        path=ws.shown(session.path),
        scope=session.bank.scope,
        next=clean(account.next_step),
        branch=session.branch,
        minutes=session.minutes,
        tasks=[task.id for task in session.finished],
        commits=session.activity.commits,
        files=session.activity.files,
        continues=[thread.id for thread in session.continued],
        stale=[
            StaleRow(id=standing.entry.id, title=standing.entry.title, reason=standing.reason)
            for standing in session.made_stale
        ],
        warnings=session.warnings + _guard_warnings(guards),
        breaches=[breach.row() for breach in guards.breaches],
    )
    return Result(data, _text(data, len(account.lessons), session))


def _text(data: Closed, lesson_count: int, session: Session) -> str:
    counts = {
        "task": len(data["tasks"]),
        "lesson": lesson_count,
        "commit": len(data["commits"]),
        "changed file": len(data["files"]),
    }
    lines = [f"Saved session {data['id']} ({data['scope']}): {data['path']}"]
    if tally := ", ".join(counted(count, noun) for noun, count in counts.items() if count):
        lines.append(f"Recorded {tally}.")
    lines += [
        f"Carried on {thread.id}: {shorten(thread.entry.title, 80)}" for thread in session.continued[:3]
    ]
    if session.bank_committed:
        lines.append("Committed the bank.")
    return "\n".join(lines + _stale_lines(session.made_stale) + data["warnings"])


def _guard_warnings(guards: Outcome) -> list[str]:
    if guards.unchecked:
        return [guards.unchecked]
    lines = [f"{breach.row()['path']} {breach.what}" for breach in guards.breaches[:MOST_BREACHES_SHOWN]]
    if len(guards.breaches) > len(lines):
        lines.append(f"{counted(len(guards.breaches), 'file')} in all broke a guard.")
    if guards.breaches:
        lines.append(f"Next: {cure(guards.breaches)}.")
    # These quote the bank, outside the marked block.
    return [block.defuse(line) for line in lines + notes(guards)[:MOST_BREACHES_SHOWN]]


def _stale_lines(stale: Sequence[Standing]) -> list[str]:
    if not stale:
        return []
    shown = stale[:MOST_STALE_SHOWN]
    lines = [f"This work made {counted(len(stale), 'record')} stale:"]
    for standing in shown:
        problems = "; ".join(change.problem for change in standing.changes)
        lines.append(f"- {standing.entry.id} {shorten(standing.entry.title, 80)}: {shorten(problems, 120)}")
    # What is gone would make `confirm` refuse the others too.
    in_place = [standing for standing in shown if not any(change.is_gone for change in standing.changes)]
    lines.append(
        f"If still true: `{confirm_command(in_place or shown[:1])}`. "
        "If not: `memory-bank note TITLE --supersedes ID`."
    )
    if len(stale) > len(shown):
        lines.append(f"{len(stale) - len(shown)} more: `memory-bank list --stale`.")
    return lines

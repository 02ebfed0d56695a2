"""A pull request's description, from what its branch changed in the team's bank."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from memory_bank.bank.local import read_json
from memory_bank.bank.model import UNFINISHED, Entry, Task
from memory_bank.bank.statuses import GIVEN_UP, status_words
from memory_bank.bank.workspace import Workspace
from memory_bank.base import dates, files, frontmatter
from memory_bank.base.markdown import code_span, counted, one_line, shorten
from memory_bank.base.redact import clean
from memory_bank.work.branch_changes import BranchChanges
from memory_bank.work.proof import (
    JUDGED_CODE_LENGTH,
    CriterionRow,
    CriterionState,
    current_code,
    proof_from,
    read_plan,
    results_path,
)

MOST_IN_A_SECTION = 30
LINE_BYTES = 600
RESULTS: dict[CriterionState, str] = {
    "passed": "passed",
    "failed": "**failed**",
    "never-ran": "no run recorded",
    "other-code": "outdated, last run on other code",
    "no-evidence": "not checked",
    "judged": "judged met, not tested",
}


class _Plans(NamedTuple):
    kept: list[Entry]
    dropped: dict[Entry, str]  # with the reason


def describe_branch(ws: Workspace, changes: BranchChanges) -> str:
    """Markdown, or nothing if the branch recorded nothing that a reviewer needs."""
    plans = _plans(changes)
    sections = {
        "Goal": _goals(plans, changes),
        "Acceptance criteria": _criteria(ws, plans.kept),
        "Decisions": _decisions(changes),
        "Dropped": _dropped(plans, changes),
        "Left to do": _left(plans, changes),
    }
    return "\n\n".join(_section(title, lines) for title, lines in sections.items() if lines)


def _section(title: str, lines: list[str]) -> str:
    shown = [f"- {line}" for line in lines[:MOST_IN_A_SECTION]]
    if len(lines) > MOST_IN_A_SECTION:
        shown.append(f"- and {len(lines) - MOST_IN_A_SECTION} more")
    return "\n".join([f"## {title}", "", *shown])


def _with_detail(title: str, detail: str) -> str:
    return shorten(one_line(f"**{title}**: {detail}" if detail else f"**{title}**"), LINE_BYTES)


def _entries(changes: BranchChanges, kind: str) -> list[Entry]:
    """Oldest first."""
    found = [entry for entry in changes.now.entries.values() if entry.type == kind]
    return sorted(found, key=lambda entry: (entry.time, entry.label, entry.path))


def _plans(changes: BranchChanges) -> _Plans:
    plans = _Plans(kept=[], dropped={})
    for plan in _entries(changes, "plan"):
        earlier = changes.before.entries.get(plan.id)
        if earlier and earlier.status == plan.status and plan.status in ("closed", "dropped"):
            continue  # it was only moved or tidied
        # A plan that a person marked "cancelled" is read as closed, and is no goal of this branch.
        header = frontmatter.parse(clean(files.read_text(plan.path)))
        if status_words(header.text("status")) in GIVEN_UP:
            plans.dropped[plan] = plan.details.outcome
        else:
            plans.kept.append(plan)
    return plans


def _new_sessions(changes: BranchChanges) -> list[Entry]:
    sessions = [entry for entry in _entries(changes, "session") if entry.status != "conflicted"]
    return [session for session in sessions if session.id not in changes.before.entries]


def _goals(plans: _Plans, changes: BranchChanges) -> list[str]:
    """Work without a plan has only its sessions to say what it was for."""
    if plans.kept:
        return [_with_detail(plan.title, plan.details.goal) for plan in plans.kept]
    return list(dict.fromkeys(session.title for session in _new_sessions(changes)))


def _criteria(ws: Workspace, plans: list[Entry]) -> list[str]:
    code: Callable[[], str] = cache(lambda: current_code(ws))
    results = read_json(results_path(ws))
    lines = []
    suite: CriterionState = "never-ran"
    for plan in plans:
        body = read_plan(ws, plan)
        proof = proof_from(body, results, code)
        suite = proof.suite
        for criterion, row in zip(body.criteria, proof.criteria, strict=True):
            is_outdated = row["state"] == "judged" and code()[:JUDGED_CODE_LENGTH] not in criterion.judged
            if is_outdated:
                lines.append(f"[ ] {shorten(row['text'], LINE_BYTES)} — outdated, judged on other code")
            else:
                lines.append(_criterion_line(row))
        if body.unread:
            lines.append(f"[ ] {counted(len(body.unread), 'line')} of “{plan.title}” could not be read")
    if suite != "never-ran":
        lines.append(f"{_box(suite)} The project's tests — {RESULTS[suite]}")
    # If the list is cut, what is unproven must still show.
    return sorted(lines, key=lambda line: line.startswith("[x]"))


def _criterion_line(row: CriterionRow) -> str:
    line = f"{_box(row['state'])} {shorten(row['text'], LINE_BYTES)} — {RESULTS[row['state']]}"
    if row["check"]:
        return f"{line}: {code_span(shorten(row['check'], LINE_BYTES))}"
    return f"{line}: {shorten(row['evidence'], LINE_BYTES)}" if row["evidence"] else line


def _box(state: CriterionState) -> str:
    return "[x]" if state in ("passed", "judged") else "[ ]"


def _decided(changes: BranchChanges) -> list[Entry]:
    """The decisions that are new or say something new, and that nothing has replaced."""
    found = []
    for entry in _entries(changes, "decision"):
        earlier = changes.before.entries.get(entry.id)
        is_same = earlier is not None and _gist(earlier) == _gist(entry)
        is_replaced = entry.status == "superseded" or bool({entry.id, entry.label} & changes.now.replaced)
        if not is_same and not is_replaced and entry.status != "conflicted":
            found.append(entry)
    return found


def _gist(entry: Entry) -> tuple[str, str, str]:
    return entry.title, entry.summary, entry.status


def _decisions(changes: BranchChanges) -> list[str]:
    lines = []
    for entry in _decided(changes):
        name = entry.name if entry.status == "accepted" else f"{entry.name} ({entry.status})"
        lines.append(_with_detail(name, entry.summary))
    return lines


def _tasks(plans: _Plans, changes: BranchChanges) -> list[Task]:
    """Loose ones, and those of the plans that were not dropped."""
    kept = {plan.id for plan in plans.kept}
    return [task for task in changes.now.tasks.values() if not task.plan or task.plan in kept]


def _dropped(plans: _Plans, changes: BranchChanges) -> list[str]:
    lines = [_with_detail(f"The plan “{plan.title}”", why) for plan, why in plans.dropped.items()]
    skipped_before = {task.id for task in changes.before.tasks.values() if task.state == "skipped"}
    for task in _tasks(plans, changes):
        if task.state == "skipped" and task.id not in skipped_before:
            lines.append(shorten(task.text, LINE_BYTES))
    return lines


def _left(plans: _Plans, changes: BranchChanges) -> list[str]:
    lines = []
    for task in _tasks(plans, changes):
        if task.state in UNFINISHED:
            text = shorten(task.text, LINE_BYTES)
            lines.append(text if task.state == "open" else f"{text} ({task.state})")
    sessions = _new_sessions(changes)
    last_closed = max(
        (dates.seconds(plan.details.closed) for plan in [*plans.kept, *plans.dropped]), default=0
    )
    if sessions and sessions[-1].details.next and sessions[-1].time >= last_closed:
        lines.append(f"The last session's next step: {shorten(sessions[-1].details.next, LINE_BYTES)}")
    return lines

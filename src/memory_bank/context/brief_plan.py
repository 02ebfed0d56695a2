"""What the brief says about plans and tasks."""

from memory_bank.bank.model import UNFINISHED, Entry
from memory_bank.bank.wording import Translator
from memory_bank.bank.workspace import Workspace
from memory_bank.base.budget import Section
from memory_bank.base.markdown import shorten
from memory_bank.search.catalog import open_plans, tasks_of_plan
from memory_bank.search.store import Index
from memory_bank.work.plan_progress import as_they_stand, tally
from memory_bank.work.queue import Queued, task_line


def plans_to_choose_from(db: Index, _: Translator) -> Section:
    return Section(
        _("Open plans (none worked on in this branch; `memory-bank show ID`)"),
        [f"- {plan.id} {shorten(plan.title, 120)}" for plan in open_plans(db)],
        share=400,
        most=900,
        rest="{} more plans: `memory-bank list --type plan --status open`",
    )


def plan_section(ws: Workspace, db: Index, plan: Entry, queue: list[Queued], _: Translator) -> Section:
    in_plan = [queued for queued in queue if queued.task.path == plan.path]
    left = [queued for queued in in_plan if queued.task.state in UNFINISHED]
    done, total = tally(as_they_stand(tasks_of_plan(db, plan.path), in_plan))
    offered = _to_work_on(ws, left)
    stage = offered[0].task.stage if offered else ""
    details = plan.details

    lines = [f"{done} of {total} tasks done. File: {ws.shown(plan.path)}"]
    if details.goal:
        lines.append(f"Goal: {details.goal}")
    if stage:
        lines.append(f"Now: {stage}")
    lines += [_line(queued, 240) for queued in offered if queued.task.stage == stage]
    offered_ids = {queued.task.id for queued in offered}
    lines += _not_offered([queued for queued in in_plan if queued.task.id not in offered_ids])
    if done and not left:
        first = "merge those branches, then " if any(queued.finished_on for queued in in_plan) else ""
        lines.append(f"No task is open: {first}verify the plan and close it.")
    if details.criteria:
        lines.append(shorten("Accepted when: " + "; ".join(details.criteria), 500))
    for later in dict.fromkeys(queued.task.stage for queued in offered if queued.task.stage != stage):
        texts = [queued.task.text for queued in offered if queued.task.stage == later]
        lines.append(shorten(f"Then {later}: " + "; ".join(texts), 200))
    if others := [f"{other.title} ({other.id})" for other in open_plans(db) if other != plan]:
        lines.append(shorten("Also open: " + "; ".join(others), 300))
    title = _("Active plan: {title} ({id})", title=shorten(plan.title, 160), id=plan.id)
    return Section(title, lines, share=900, most=2400, rest="More of the plan: `memory-bank tasks`")


def _to_work_on(ws: Workspace, queue: list[Queued]) -> list[Queued]:
    """What is under way in this worktree, what is ready, then what is paused."""
    found = []
    for queued in queue:
        if queued.claim:
            is_shown = queued.claim.project == ws.project
        else:
            is_under_way = queued.task.state == "doing" and not queued.lapse
            is_shown = is_under_way or (queued.task.state in UNFINISHED and not queued.waits_for)
        if is_shown:
            found.append(queued)
    return sorted(found, key=lambda queued: (UNFINISHED.index(queued.task.state), queued.task.priority))


def _line(queued: Queued, limit: int) -> str:
    """With no age in it, which would make every brief a new one."""
    line = task_line(queued.task, limit)
    if queued.claim:
        return f"{line} (taken in this worktree)"
    return f"{line} (its claim lapsed)" if queued.lapse else line


def _not_offered(queue: list[Queued]) -> list[str]:
    counts = {
        "taken in other worktrees": sum(1 for queued in queue if queued.claim),
        "finished on unmerged branches": sum(1 for queued in queue if queued.finished_on),
        "waiting for other tasks": sum(1 for queued in queue if queued.waits_for and not queued.claim),
    }
    reasons = "; ".join(f"{count} {why}" for why, count in counts.items() if count)
    return [f"Not listed: {reasons}. Take a task with `memory-bank task next`."] if reasons else []


def loose_tasks(ws: Workspace, queue: list[Queued], _: Translator) -> Section:
    loose = _to_work_on(ws, [queued for queued in queue[::-1] if not queued.task.plan])
    lines = [_line(queued, 160) for queued in loose[:20]]
    return Section(
        _("Other tasks"),
        lines,
        share=200,
        most=700,
        rest="{} more tasks: `memory-bank tasks`",
        hidden=len(loose) - len(lines),
        whole_lines=True,
    )

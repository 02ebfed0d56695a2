"""What the brief says about plans and tasks."""

from memory_bank.bank.model import UNFINISHED, Entry, Task
from memory_bank.bank.workspace import Workspace
from memory_bank.base.budget import Section
from memory_bank.base.markdown import shorten
from memory_bank.records.hits import task_line
from memory_bank.search.catalog import open_plans
from memory_bank.search.store import Index


def plans_to_choose_from(db: Index) -> Section:
    return Section(
        "Open plans (none worked on in this branch; `memory-bank show ID`)",
        [f"- {plan.id} {shorten(plan.title, 120)}" for plan in open_plans(db)],
        share=400,
        most=900,
        rest="{} more plans: `memory-bank list --type plan --status open`",
    )


def plan_section(ws: Workspace, db: Index, plan: Entry, tasks: list[Task]) -> Section:
    own = [task for task in tasks if task.path == plan.path and task.state != "skipped"]
    left = [task for task in own if task.state in UNFINISHED]
    stage = min(left, key=lambda task: UNFINISHED.index(task.state)).stage if left else ""
    details = plan.details

    lines = [f"{len(own) - len(left)} of {len(own)} tasks done. File: {ws.shown(plan.path)}"]
    if details.goal:
        lines.append(f"Goal: {details.goal}")
    if stage:
        lines.append(f"Now: {stage}")
    lines += [task_line(task) for task in left if task.stage == stage]
    if own and not left:
        lines.append("No task is open: verify the plan and close it.")
    if details.criteria:
        lines.append(shorten("Accepted when: " + "; ".join(details.criteria), 500))
    for later in dict.fromkeys(task.stage for task in left if task.stage != stage):
        texts = [task.text for task in left if task.stage == later]
        lines.append(shorten(f"Then {later}: " + "; ".join(texts), 200))
    if others := [f"{other.title} ({other.id})" for other in open_plans(db) if other != plan]:
        lines.append(shorten("Also open: " + "; ".join(others), 300))
    title = f"Active plan: {shorten(plan.title, 160)} ({plan.id})"
    return Section(title, lines, share=900, most=2400, rest="More of the plan: `memory-bank tasks`")


def loose_tasks(tasks: list[Task]) -> Section:
    loose = [task for task in tasks[::-1] if not task.plan and task.state in UNFINISHED]
    loose.sort(key=lambda task: UNFINISHED.index(task.state))
    lines = [task_line(task, 160) for task in loose[:20]]
    return Section(
        "Other tasks",
        lines,
        share=200,
        most=700,
        rest="{} more tasks: `memory-bank tasks`",
        hidden=len(loose) - len(lines),
        whole_lines=True,
    )

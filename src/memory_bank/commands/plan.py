"""`plan`: write a new plan, or change one."""

from collections.abc import Sequence
from typing import TypedDict

from memory_bank.bank.inputs import accept_line, accept_text
from memory_bank.bank.workspace import Workspace
from memory_bank.base.errors import BadUsage
from memory_bank.base.redact import hide_private
from memory_bank.commands.result import Result, Saved
from memory_bank.records.writing import writing
from memory_bank.search.reading import recovering
from memory_bank.work.planning import NewPlan, Outline, PlanDraft, Steps, outline_of, save_plan
from memory_bank.work.replanning import extend_plan, plan_to_extend, rewrite_sections


class PlannedTask(TypedDict):
    id: str
    text: str
    after: list[str]
    priority: int


class SavedPlan(Saved):
    tasks: list[PlannedTask]
    criteria: list[dict[str, str]]
    experiment: str  # the path of its record, for a plan of that type


@recovering
def run(
    ws: Workspace,
    kind: str,
    topic: str,
    steps: Steps = (),
    goal: str | None = None,
    background: str | None = None,
    approach: str | None = None,
    tests: str | None = None,
    depends: Sequence[str] = (),
    risks: Sequence[str] = (),
    hypothesis: str | None = None,
) -> Result[SavedPlan]:
    if hypothesis and kind != "experiment":
        raise BadUsage("--hypothesis is for `plan experiment`.")
    prose = {"goal": goal, "background": background, "approach": approach, "tests": tests}
    with writing(ws) as writer:
        draft = PlanDraft(
            kind=kind,
            topic=accept_line(ws, topic, "topic"),
            outline=outline_of(writer, steps, writer.lock(None).scope),
            prose={name: accept_text(ws, text, name) for name, text in prose.items()},
            depends=[accept_line(ws, dependency, "list item") for dependency in depends],
            risks=[accept_line(ws, risk, "list item") for risk in risks],
            hypothesis=hypothesis,
        )
        plan = save_plan(writer, draft)
    data = _saved(ws, plan, draft.outline)
    return Result(data, _text(data, goal))


@recovering
def add(ws: Workspace, name: str | None = None, steps: Steps = ()) -> Result[SavedPlan]:
    with writing(ws) as writer:
        plan = plan_to_extend(writer, name)
        outline = outline_of(writer, steps, plan.scope)
        if not (outline.stages or outline.criteria) or not all(stage.tasks for stage in outline.stages):
            raise BadUsage("Give a --task or an --accept, and a --task after each --stage.")
        extend_plan(writer, plan, outline)
    data = _saved(ws, NewPlan(plan.id, plan.path, plan.scope, experiment_path=""), outline)
    return Result(data, "\n".join([f"Added to plan {plan.id}: {data['path']}", *_item_lines(data)]))


@recovering
def edit(
    ws: Workspace,
    name: str | None = None,
    goal: str | None = None,
    background: str | None = None,
    approach: str | None = None,
    tests: str | None = None,
    depends: Sequence[str] = (),
    risks: Sequence[str] = (),
) -> Result[Saved]:
    prose = {"goal": goal, "background": background, "approach": approach, "test_strategy": tests}
    texts = {section: accept_text(ws, text) for section, text in prose.items()}
    for section, items in {"dependencies": depends, "risks": risks}.items():
        texts[section] = "\n".join(f"- {accept_line(ws, item, 'list item')}" for item in items)
    given = {section: text for section, text in texts.items() if text}
    if not given:
        raise BadUsage("Give --goal, --background, --approach, --tests, --depends or --risk.")
    with writing(ws) as writer:
        plan = plan_to_extend(writer, name)
        is_changed = rewrite_sections(writer, plan, given)
    data = Saved(id=plan.id, path=ws.shown(plan.path), scope=plan.scope)
    if not is_changed:
        return Result(data, f"Nothing changed: {plan.id} already says that.")
    return Result(data, f"Changed plan {plan.id}: {data['path']}")


def _saved(ws: Workspace, plan: NewPlan, outline: Outline) -> SavedPlan:
    return SavedPlan(
        id=plan.id,
        path=ws.shown(plan.path),
        scope=plan.scope,
        tasks=[
            PlannedTask(
                id=task.id, text=hide_private(task.text), after=list(task.after), priority=task.priority
            )
            for task in outline.tasks
        ],
        criteria=[
            {"id": criterion.id, "text": hide_private(criterion.text)} for criterion in outline.criteria
        ],
        experiment=ws.shown(plan.experiment_path) if plan.experiment_path else "",
    )


def _item_lines(data: SavedPlan) -> list[str]:
    lines = []
    for task in data["tasks"]:
        waits = f" (after {', '.join(task['after'])})" if task["after"] else ""
        lines.append(f"task {task['id']} {task['text']}{waits}")
    return lines + [f"criterion {criterion['id']} {criterion['text']}" for criterion in data["criteria"]]


def _text(data: SavedPlan, goal: str | None) -> str:
    lines = [f"Saved plan {data['id']} ({data['scope']}): {data['path']}", *_item_lines(data)]
    if data["experiment"]:
        lines.append(f"Record the result in {data['experiment']} with `memory-bank set`.")
    needed = {"a goal": goal, "acceptance criteria": data["criteria"], "tasks": data["tasks"]}
    if missing := [name for name, value in needed.items() if not value]:
        lines.append(f"Still to add in that file: {', '.join(missing)}.")
    if not data["criteria"] or not data["tasks"]:
        lines.append("Use `memory-bank plan add --task T --accept T --check CMD`.")
    return "\n".join(lines)

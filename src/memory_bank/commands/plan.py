"""`plan`: write a new plan."""

from collections.abc import Sequence

from memory_bank.bank.inputs import accept_line, accept_text
from memory_bank.bank.workspace import Workspace
from memory_bank.base.errors import BadUsage
from memory_bank.base.redact import clean
from memory_bank.commands.result import Result, Saved
from memory_bank.records.writing import writing
from memory_bank.search.reading import recovering
from memory_bank.work.planning import PlanDraft, Steps, outline_of, save_plan


class SavedPlan(Saved):
    tasks: list[dict[str, str]]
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
    draft = PlanDraft(
        kind=kind,
        topic=accept_line(ws, topic, "topic"),
        outline=outline_of(ws, steps),
        prose={name: accept_text(ws, text, name) for name, text in prose.items()},
        depends=[accept_line(ws, dependency, "list item") for dependency in depends],
        risks=[accept_line(ws, risk, "list item") for risk in risks],
        hypothesis=hypothesis,
    )
    with writing(ws) as writer:
        plan = save_plan(writer, draft)
    data = SavedPlan(
        id=plan.id,
        path=ws.shown(plan.path),
        scope=plan.scope,
        tasks=[{"id": task.id, "text": clean(task.text)} for task in draft.outline.tasks],
        criteria=[
            {"id": criterion.id, "text": clean(criterion.text)} for criterion in draft.outline.criteria
        ],
        experiment=ws.shown(plan.experiment_path) if plan.experiment_path else "",
    )
    return Result(data, _text(data, goal))


def _text(data: SavedPlan, goal: str | None) -> str:
    lines = [f"Saved plan {data['id']} ({data['scope']}): {data['path']}"]
    lines += [f"task {task['id']} {task['text']}" for task in data["tasks"]]
    if data["experiment"]:
        lines.append(f"Record the result in {data['experiment']} with `memory-bank set`.")
    needed = {"a goal": goal, "acceptance criteria": data["criteria"], "tasks": data["tasks"]}
    if missing := [name for name, value in needed.items() if not value]:
        lines.append(f"Still to add in that file: {', '.join(missing)}.")
    return "\n".join(lines)

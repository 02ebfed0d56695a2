"""`plan`: write a new plan."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from memory_bank.bank import wording
from memory_bank.bank.compose import NewFields, compose
from memory_bank.bank.inputs import accept_line, accept_text
from memory_bank.bank.links import link_to
from memory_bank.bank.plans import Criterion
from memory_bank.bank.tasks import item_text
from memory_bank.bank.workspace import Workspace
from memory_bank.base import dates, git
from memory_bank.base.errors import BadUsage
from memory_bank.base.files import Changes
from memory_bank.base.markdown import code_span
from memory_bank.base.names import random_id, slug, unused_path
from memory_bank.base.redact import hide_private
from memory_bank.commands.result import Result, Saved
from memory_bank.records.writing import writing
from memory_bank.search.reading import recovering
from memory_bank.work.experiment import new_experiment, tested_hypothesis

# --stage, --task, --accept and --check as (name, text), in the order typed: each belongs to the one before.
Steps = Sequence[tuple[str, str]]


class Outline(NamedTuple):
    stages: list[tuple[str, list[tuple[str, str]]]]  # (name, [(task ID, text)])
    criteria: list[Criterion]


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
    topic, outline = accept_line(ws, topic, "topic"), _outline(ws, steps)
    given = {"goal": goal, "background": background, "approach": approach, "tests": tests}
    prose = {name: accept_text(ws, text, name) for name, text in given.items()}
    lists = {"depends": depends, "risks": risks}
    bullets = {name: [accept_line(ws, each, "list item") for each in items] for name, items in lists.items()}
    with writing(ws) as writer:
        bank = writer.lock(None)
        plan_id = random_id()
        path = unused_path(bank.path("plans", f"{dates.today()}_{kind}_{slug(hide_private(topic))}.md"))
        header: NewFields = {
            "id": plan_id,
            "type": "plan",
            "kind": kind,
            "status": "open",
            "created": dates.now(),
            "branch": git.branch(ws.project),
            "commit": git.head_commit(ws.project),
        }
        changes: Changes = {}
        if kind == "experiment":
            tested = tested_hypothesis(writer, hypothesis, " ".join([topic, *prose.values()]))
            experiment = new_experiment(writer, bank, topic, tested, plan_id, path)
            changes[experiment.path] = experiment.data
            if tested:
                link = f"[{tested.name}]({link_to(tested.path, os.path.dirname(path))})"
                prose["background"] = f"{link}\n\n{prose['background']}".strip()
        body = wording.render(
            "plan.md", writer.settings.language, kind=kind, **prose, **bullets, **outline._asdict()
        )
        writer.save(changes | {path: compose(header, topic, body)})
    data = SavedPlan(
        id=plan_id,
        path=ws.shown(path),
        scope=bank.scope,
        tasks=[{"id": task_id, "text": text} for _, tasks in outline.stages for task_id, text in tasks],
        criteria=[{"id": each.id, "text": each.text} for each in outline.criteria],
        experiment=next(map(ws.shown, changes), ""),
    )
    lines = [f"Saved plan {plan_id} ({bank.scope}): {data['path']}"]
    lines += [f"task {task['id']} {task['text']}" for task in data["tasks"]]
    lines += [f"Record the result in {each} with `memory-bank set`." for each in map(ws.shown, changes)]
    needed = {"a goal": goal, "acceptance criteria": outline.criteria, "tasks": data["tasks"]}
    if missing := [name for name, value in needed.items() if not value]:
        lines.append(f"Still to add in that file: {', '.join(missing)}.")
    return Result(data, "\n".join(lines))


def _outline(ws: Workspace, steps: Steps) -> Outline:
    stages, criteria = outline = Outline([], [])
    for flag, typed in steps:
        text = accept_line(ws, typed, f"--{flag} text")
        if flag == "stage":
            stages.append((text, []))
        elif flag == "task":
            stages += [] if stages else [("", [])]
            stages[-1][1].append((random_id(), item_text(text)))
        elif flag == "accept":
            criteria.append(Criterion(random_id(), item_text(text), 0))
        elif not criteria or criteria[-1].check:
            raise BadUsage("Each --check follows the --accept that it proves, one check for each criterion.")
        elif "\n" in typed.strip():
            raise BadUsage("A --check is one line. Put a longer one in a script and name that.")
        else:
            criteria[-1] = criteria[-1]._replace(check=code_span(accept_text(ws, typed).strip()))
    return outline

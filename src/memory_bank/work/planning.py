"""Writing a new plan."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from memory_bank.bank import wording
from memory_bank.bank.compose import NewFields, compose
from memory_bank.bank.inputs import accept_command, accept_line
from memory_bank.bank.links import link_to
from memory_bank.bank.model import Scope
from memory_bank.bank.plans import Criterion
from memory_bank.bank.tasks import item_text
from memory_bank.bank.workspace import Workspace
from memory_bank.base import dates, git
from memory_bank.base.errors import BadUsage
from memory_bank.base.files import Changes
from memory_bank.base.markdown import code_span
from memory_bank.base.names import random_id, slug, unused_path
from memory_bank.base.redact import hide_private
from memory_bank.records.writer import Writer
from memory_bank.work.experiment import new_experiment, tested_hypothesis

# --stage, --task, --accept and --check as (name, text), in the order typed: each belongs to the one before.
Steps = Sequence[tuple[str, str]]


class NewTask(NamedTuple):
    id: str
    text: str


class Stage(NamedTuple):
    name: str
    tasks: list[NewTask]


class Outline(NamedTuple):
    stages: list[Stage]
    criteria: list[Criterion]

    @property
    def tasks(self) -> list[NewTask]:
        return [task for stage in self.stages for task in stage.tasks]


class PlanDraft(NamedTuple):
    kind: str
    topic: str
    outline: Outline
    prose: dict[str, str]  # by section: goal, background, approach, tests
    depends: list[str]
    risks: list[str]
    hypothesis: str | None


class NewPlan(NamedTuple):
    id: str
    path: str
    scope: Scope
    experiment_path: str  # empty, unless it is a plan of that kind


def outline_of(ws: Workspace, steps: Steps) -> Outline:
    stages: list[Stage] = []
    criteria: list[Criterion] = []
    for flag, typed in steps:
        text = accept_command(typed) if flag == "check" else accept_line(ws, typed, f"--{flag} text")
        if flag == "stage":
            stages.append(Stage(text, []))
        elif flag == "task":
            if not stages:
                stages.append(Stage("", []))
            stages[-1].tasks.append(NewTask(random_id(), item_text(text)))
        elif flag == "accept":
            criteria.append(Criterion(random_id(), item_text(text), line=0))
        elif not criteria or criteria[-1].checks:
            raise BadUsage("Each --check follows the --accept that it proves, one check for each criterion.")
        elif "\n" in typed.strip():
            raise BadUsage("A --check is one line. Put a longer one in a script and name that.")
        else:
            criteria[-1] = criteria[-1]._replace(checks=(code_span(text),))
    return Outline(stages, criteria)


def save_plan(writer: Writer, draft: PlanDraft) -> NewPlan:
    bank = writer.lock(None)
    plan_id = random_id()
    name = f"{dates.today()}_{draft.kind}_{slug(hide_private(draft.topic))}.md"
    path = unused_path(bank.path("plans", name))
    header: NewFields = {
        "id": plan_id,
        "type": "plan",
        "kind": draft.kind,
        "status": "open",
        "created": dates.now(),
        "branch": git.branch(writer.ws.project),
        "commit": git.head_commit(writer.ws.project),
    }
    prose = dict(draft.prose)
    changes: Changes = {}
    experiment_path = ""
    if draft.kind == "experiment":
        tested = tested_hypothesis(writer, draft.hypothesis, " ".join([draft.topic, *prose.values()]))
        experiment = new_experiment(writer, bank, draft.topic, tested, plan_id, path)
        experiment_path = experiment.path
        changes[experiment.path] = experiment.data
        if tested:
            link = f"[{tested.name}]({link_to(tested.path, os.path.dirname(path))})"
            prose["background"] = f"{link}\n\n{prose['background']}".strip()
    body = wording.render(
        "plan.md",
        writer.settings.language,
        kind=draft.kind,
        stages=draft.outline.stages,
        criteria=draft.outline.criteria,
        depends=draft.depends,
        risks=draft.risks,
        **prose,
    )
    changes[path] = compose(header, draft.topic, body)
    writer.save(changes)
    return NewPlan(plan_id, path, bank.scope, experiment_path)

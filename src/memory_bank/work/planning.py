"""Writing a new plan."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from memory_bank.bank import wording
from memory_bank.bank.compose import NewFields, compose
from memory_bank.bank.inputs import accept_command, accept_line
from memory_bank.bank.links import link_to
from memory_bank.bank.model import Task
from memory_bank.bank.plan_text import NewTask
from memory_bank.bank.plans import Criterion
from memory_bank.bank.scopes import Scope
from memory_bank.bank.task_order import named_ids
from memory_bank.bank.tasks import item_text
from memory_bank.base import dates, git
from memory_bank.base.errors import BadUsage
from memory_bank.base.files import Changes
from memory_bank.base.markdown import code_span
from memory_bank.base.names import random_id, slug, unused_path
from memory_bank.base.redact import hide_private
from memory_bank.records.ordering import accept_priority, awaited_ids
from memory_bank.records.writer import Writer
from memory_bank.work.experiment import new_experiment, tested_hypothesis

# --stage, --task, --after and the rest as (name, text), in the order typed: each belongs to the one before.
Steps = Sequence[tuple[str, str]]
NUMBER = r"\d{1,4}"  # of a --task; an ID is longer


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


def outline_of(writer: Writer, steps: Steps, scope: Scope) -> Outline:
    outline = Outline([], [])
    stages, criteria = outline
    for flag, typed in steps:
        if flag in ("after", "priority"):
            if not stages or not stages[-1].tasks:
                raise BadUsage(f"Each --{flag} follows the --task that it is for.")
            *earlier, task = outline.tasks
            if flag == "after":
                awaited = _awaited(writer, typed, earlier, scope)
                task = task._replace(after=list(dict.fromkeys([*task.after, *awaited])))
            else:
                task = task._replace(priority=accept_priority(typed))
            stages[-1].tasks[-1] = task
        elif flag == "check":
            if not criteria or criteria[-1].checks:
                raise BadUsage(
                    "Each --check follows the --accept that it proves, one check for each criterion."
                )
            criteria[-1] = criteria[-1]._replace(checks=(accept_check(typed),))
        else:
            _add_step(outline, flag, accept_line(writer.ws, typed, f"--{flag} text"))
    return outline


def _add_step(outline: Outline, flag: str, text: str) -> None:
    if flag == "stage":
        outline.stages.append(Stage(text, []))
    elif flag == "task":
        if not outline.stages:
            outline.stages.append(Stage("", []))
        outline.stages[-1].tasks.append(NewTask(random_id(), item_text(text)))
    else:
        outline.criteria.append(Criterion(random_id(), item_text(text), line=0))


def _awaited(writer: Writer, typed: str, earlier: Sequence[NewTask], scope: Scope) -> list[str]:
    """The call's earlier tasks go by their numbers or their words."""
    unsaved = [Task(task.id, task.text, "open", "", line=0) for task in earlier]
    ids = []
    for name in named_ids(typed, unsaved):
        if any(task.id == name for task in earlier):
            ids.append(name)
        elif not re.fullmatch(NUMBER, name):
            ids += awaited_ids(writer.db, [name], scope)
        elif 1 <= int(name) <= len(earlier):
            ids.append(earlier[int(name) - 1].id)
        else:
            raise BadUsage(
                f"--after {name} is no earlier --task of this call, counting from 1. Or give an ID."
            )
    return ids


def accept_check(typed: str) -> str:
    """As a code span."""
    command = accept_command(typed)
    if "\n" in typed.strip():
        raise BadUsage("A --check is one line. Put a longer one in a script and name that.")
    return code_span(command)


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

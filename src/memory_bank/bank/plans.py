"""Reading a plan: its goal, its acceptance criteria and its staged tasks."""

import re
from typing import NamedTuple

from memory_bank.bank.model import Task
from memory_bank.bank.tasks import BULLET, read_box, with_ids
from memory_bank.base.frontmatter import Document
from memory_bank.base.markdown import heading, one_line, prose_lines, strip_comments

ACCEPTANCE = (
    r"(?i)\W*(acceptance( criteria)?|success criteria|验收(标准|条件)?|критерии при[её]мки|criterios de "
    r"aceptación)\W*$"
)
GOAL = r"(?i)\W*(goal|目标|цель|objetivo)\W*$"
CHECK = r"(?i)\s+(?:[-*+] )?check[:：]\s*(`+) ?(.+?) ?\1\s*$"
EVIDENCE = r"\s+(?:[-*+] )?Judged met \(([^)]*)\): (.+)"


class Criterion(NamedTuple):
    id: str
    text: str
    line: int
    check: str = ""
    evidence: str = ""
    judged: str = ""  # when the evidence was recorded, and on which code


class PlanBody(NamedTuple):
    goal: str
    criteria: list[Criterion]
    tasks: list[Task]


def parse_plan(document: Document, plan_id: str, path: str) -> PlanBody:
    goal: list[str] = []
    criteria: list[tuple[str, Criterion]] = []
    tasks: list[tuple[str, Task]] = []
    headings: dict[int, str] = {}
    stage, in_goal, in_acceptance, wrapping = "", False, False, False
    for offset, line in prose_lines(document.body):
        number = document.body_line + offset - 1
        box = read_box(line)
        if found := heading(line):
            headings = {level: text for level, text in headings.items() if level < found[0]} | dict([found])
            stage = found[1] if found[0] > 1 else ""
            in_goal = bool(re.match(GOAL, found[1]))
            in_acceptance = any(re.match(ACCEPTANCE, text) for text in headings.values())
        elif in_acceptance:
            _read_criterion(criteria, line, number)
        elif box and box[1]:
            tasks.append((line, Task("", box[1], box[0], path, number, stage, plan_id)))
        elif wrapping and line[:1].isspace() and line.strip() and not re.match(BULLET, line):
            first, task = tasks.pop()
            tasks.append((first + line, task._replace(text=one_line(f"{task.text} {strip_comments(line)}"))))
            continue
        elif in_goal:
            goal.append(line)
        wrapping = bool(box and box[1]) and not in_acceptance
    task_ids = with_ids(((line, task.text) for line, task in tasks), plan_id)
    criterion_ids = with_ids(((line, each.text) for line, each in criteria), plan_id + "criteria")
    return PlanBody(
        one_line(strip_comments(" ".join(goal))),
        [each._replace(id=new) for (_, each), new in zip(criteria, criterion_ids, strict=True)],
        [task._replace(id=new) for (_, task), new in zip(tasks, task_ids, strict=True)],
    )


def _read_criterion(criteria: list[tuple[str, Criterion]], line: str, number: int) -> None:
    if criteria and (match := re.match(CHECK, line)):
        criteria[-1] = criteria[-1][0], criteria[-1][1]._replace(check=match[2])
    elif criteria and (match := re.match(EVIDENCE, line)):
        criteria[-1] = criteria[-1][0], criteria[-1][1]._replace(judged=match[1], evidence=match[2])
    elif bullet := re.match(BULLET, line):
        box = read_box(line)
        if text := box[1] if box else one_line(strip_comments(line[bullet.end() :])):
            criteria.append((line, Criterion("", text, number)))

"""Reading a plan: its goal, its acceptance criteria and its staged tasks."""

import re
from typing import NamedTuple, TypeVar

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


Listed = TypeVar("Listed", Task, Criterion)


class PlanBody(NamedTuple):
    goal: str
    criteria: list[Criterion]
    tasks: list[Task]


class _Outline:
    """Where a line stands among the headings above it."""

    def __init__(self) -> None:
        self.titles: dict[int, str] = {}  # by level
        self.stage = ""
        self.in_goal = False
        self.in_acceptance = False

    def enter(self, level: int, title: str) -> None:
        self.titles = {outer: text for outer, text in self.titles.items() if outer < level}
        self.titles[level] = title
        self.stage = title if level > 1 else ""
        self.in_goal = bool(re.match(GOAL, title))
        self.in_acceptance = any(re.match(ACCEPTANCE, text) for text in self.titles.values())


def parse_plan(document: Document, plan_id: str, path: str) -> PlanBody:
    goal: list[str] = []
    # Each comes with its Markdown, in which a comment may give its ID.
    criteria: list[tuple[str, Criterion]] = []
    tasks: list[tuple[str, Task]] = []
    outline = _Outline()
    in_task = False
    for offset, line in prose_lines(document.body):
        number = document.body_line + offset - 1
        follows_task = in_task
        in_task = False
        if found := heading(line):
            outline.enter(*found)
        elif outline.in_acceptance:
            _read_criterion(criteria, line, number)
        elif (box := read_box(line)) and box.text:
            task = Task(
                id="",
                text=box.text,
                state=box.state,
                path=path,
                line=number,
                stage=outline.stage,
                plan=plan_id,
            )
            tasks.append((line, task))
            in_task = True
        elif follows_task and _is_wrapped(line):
            markdown, task = tasks[-1]
            text = one_line(f"{task.text} {strip_comments(line)}")
            tasks[-1] = markdown + line, task._replace(text=text)
            in_task = True
        elif outline.in_goal:
            goal.append(line)
    return PlanBody(
        goal=one_line(strip_comments(" ".join(goal))),
        criteria=_identified(criteria, plan_id + "criteria"),
        tasks=_identified(tasks, plan_id),
    )


def _is_wrapped(line: str) -> bool:
    """Whether it carries on the item above it."""
    return line[:1].isspace() and bool(line.strip()) and not re.match(BULLET, line)


def _read_criterion(criteria: list[tuple[str, Criterion]], line: str, number: int) -> None:
    """The line starts a criterion, or gives the last one's check or evidence."""
    if criteria:
        markdown, last = criteria[-1]
        if check := re.match(CHECK, line):
            criteria[-1] = markdown, last._replace(check=check[2])
            return
        if evidence := re.match(EVIDENCE, line):
            criteria[-1] = markdown, last._replace(judged=evidence[1], evidence=evidence[2])
            return
    if bullet := re.match(BULLET, line):
        box = read_box(line)
        text = box.text if box else one_line(strip_comments(line[bullet.end() :]))
        if text:
            criteria.append((line, Criterion(id="", text=text, line=number)))


def _identified(items: list[tuple[str, Listed]], owner: str) -> list[Listed]:
    ids = with_ids(((markdown, item.text) for markdown, item in items), owner)
    return [item._replace(id=item_id) for (_, item), item_id in zip(items, ids, strict=True)]

"""Making a plan of a tasks.md, whose tasks name each other by number."""

import re
from collections.abc import Sequence

from memory_bank.bank.model import UNFINISHED, Task
from memory_bank.bank.plan_text import after_lines, with_sub_lines
from memory_bank.bank.plans import parse_plan
from memory_bank.bank.tasks import set_mark
from memory_bank.base.frontmatter import Document

NUMBER = r"(?:T\d+[a-z]?|\d+(?:\.\d+)*)"
OWN_NUMBER = rf"(?:\(optional\) )?[*\[]*({NUMBER})\b"
NUMBER_OR_RANGE = rf"({NUMBER})(?: ?[-–] ?({NUMBER}))?"
DEPENDS = (
    r"(?i)(?:depends(?: on)?|dependencies|blocked by)[*_: ]+(?:tasks? )?"
    rf"((?:{NUMBER}\b(?:, and |, ?| and | ?[-–] ?)?)+)(?! \w)"
)


def tasks_in(text: str, plan_id: str) -> list[Task]:
    return parse_plan(Document({}, text), plan_id, "").tasks


def with_dependencies(text: str, plan_id: str) -> str:
    """With an `After:` under each task that says "depends on T012"."""
    tasks = tasks_in(text, plan_id)
    lines = text.split("\n")
    numbered = {number[1]: task for task in tasks if (number := re.match(OWN_NUMBER, task.text))}
    for task in reversed(tasks):  # so that the lines above keep their numbers
        awaited = [
            other.id
            for named in re.findall(DEPENDS, _words_of(task, tasks, lines))
            for other in _named(named, numbered)
            if other != task and other.id not in task.after.split()
        ]
        if awaited:
            text = with_sub_lines(text, task.line, [], after_lines(list(dict.fromkeys(awaited))))
    return text


def _words_of(task: Task, tasks: Sequence[Task], lines: Sequence[str]) -> str:
    """Its line, and what is indented under it up to the next task."""
    end = next((other.line - 1 for other in tasks if other.line > task.line), len(lines))
    own = [lines[task.line - 1]]
    for line in lines[task.line : end]:
        if line[:1].strip():
            break
        own.append(line)
    return "\n".join(own)


def _named(named: str, numbered: dict[str, Task]) -> list[Task]:
    """A number that no task has holds nothing up."""
    numbers = list(numbered)
    found = []
    for first, last in re.findall(NUMBER_OR_RANGE, named):
        if first in numbered and last in numbered:
            found += numbers[numbers.index(first) : numbers.index(last) + 1]
        elif first in numbered:
            found.append(first)
    return [numbered[number] for number in found]


def with_ticks_of(text: str, earlier: str, plan_id: str) -> str:
    """What was finished in the bank stays finished when the source has changed elsewhere."""
    finished = {task.id: task.state for task in tasks_in(earlier, plan_id) if task.state not in UNFINISHED}
    for task in tasks_in(text, plan_id):
        if task.id in finished and task.state in UNFINISHED:
            text = set_mark(text, task.line, finished[task.id])
    return text

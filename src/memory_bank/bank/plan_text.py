"""Adding to a plan's text and changing its sub-lines, with every other byte left as it was.

Git refuses to merge changes to lines that touch. So what is added has a blank line on each side, and goes
below one that is already there.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from memory_bank.bank.model import USUAL_PRIORITY, TaskState
from memory_bank.bank.plan_blocks import Block, Heading, Item, SubLine, blocks
from memory_bank.bank.plans import ACCEPTANCE, Criterion, parse_plan
from memory_bank.bank.tasks import BOXES, BULLET
from memory_bank.base import frontmatter
from memory_bank.base.errors import Refusal
from memory_bank.base.markdown import newline_of, split_lines

STAGE_NUMBER = r"(?:\w+ )?(\d{1,3})(?:\s*[:：.)—–-]\s*|$)"  # "Stage 2: " in any language, or "2. "


class NewTask(NamedTuple):
    id: str
    text: str
    after: Sequence[str] = ()
    priority: int = USUAL_PRIORITY
    state: TaskState = "open"

    @property
    def lines(self) -> list[str]:
        order = [*after_lines(self.after), *priority_lines(self.priority)]
        return [f"- {BOXES[self.state]} {self.text} <!-- id:{self.id} -->", *(f"  {line}" for line in order)]


def after_lines(after: Sequence[str]) -> list[str]:
    return [f"- After: {', '.join(after)}"] if after else []


def priority_lines(priority: int) -> list[str]:
    return [] if priority == USUAL_PRIORITY else [f"- Priority: {priority}"]


def inserted(text: str, index: int, new: Sequence[str]) -> str:
    """With a paragraph of these lines after the first `index` lines."""
    lines = split_lines(text)
    while index < len(lines) and not lines[index].strip():
        index += 1
    paragraph = list(new)
    if index and lines[index - 1].strip():
        paragraph.insert(0, "")
    if index < len(lines):
        paragraph.append("")
    return _spliced(text, index, paragraph)


def _spliced(text: str, index: int, new: Sequence[str]) -> str:
    newline = newline_of(text)
    lines = split_lines(text)
    above = "".join(lines[:index])
    if above and new and not above.endswith(("\n", "\r")):
        above += newline
    return above + "".join(line + newline for line in new) + "".join(lines[index:])


def with_sub_lines(text: str, item_line: int, old: Sequence[range], new: Sequence[str]) -> str:
    """With these bullets under an item, in place of the lines whose numbers are in `old`."""
    gone = {number for numbers in old for number in numbers}
    text = "".join(line for number, line in enumerate(split_lines(text), 1) if number not in gone)
    item = next(block for block in _blocks(text) if isinstance(block, Item) and block.number == item_line)
    bullet = re.match(BULLET, item.lines[0])
    indent = re.sub(r"\S", " ", bullet[0]) if bullet else "  "
    return _spliced(text, item_line - 1 + len(item.lines), [indent + line for line in new])


def labelled_lines(text: str, item_line: int, label: str) -> list[range]:
    """The numbers of a criterion's checks, or of its judgements."""
    found = []
    for block in _blocks(text):
        if block.number <= item_line:
            continue
        if isinstance(block, Heading | Item):
            break
        if isinstance(block, SubLine) and block.label == label:
            found.append(range(block.number, block.number + len(block.parts)))
    return found


def with_task(text: str, stage: str, task: NewTask, words: Mapping[str, str]) -> str:
    """At the end of the stage, which is made if need be. With no stage, after the plan's last task."""
    headings = _headings(text)
    task_lines = [found.line for found in parse_plan(frontmatter.parse(text), "", "").tasks]
    with_tasks = {_heading_above(headings, line) for line in task_lines}
    numbered = [heading for heading in headings if re.match(rf"{words['stage']} \d", heading.title)]
    stages = [heading for heading in headings if heading in with_tasks or heading in numbered]
    if not stage and (task_lines or stages):
        return inserted(
            text, _section_end(text, task_lines[-1] if task_lines else stages[0].number), task.lines
        )
    if named := _stage_named(stage, stages):
        return inserted(text, _section_end(text, named.number), task.lines)
    title = f"{words['stage']} {len(numbered) + 1}"
    if stage:
        title += f": {stage}"
    if not stages:
        return inserted(text, len(split_lines(text)), [f"## {title}", "", *task.lines])
    marks = "#" * max(stages[-1].level, 2)
    return inserted(text, _section_end(text, stages[-1].number), [f"{marks} {title}", "", *task.lines])


def _stage_named(name: str, stages: Sequence[Heading]) -> Heading | None:
    found = [stage for stage in stages if name.casefold() in _names_of(stage.title.casefold())]
    if len(found) > 1:
        titles = "; ".join(stage.title for stage in found)
        raise Refusal(f"Several stages are called {name!r}. Give the whole heading: {titles}.")
    return found[0] if found else None


def _names_of(title: str) -> list[str]:
    number = re.match(STAGE_NUMBER, title)
    if not number:
        return [title]
    return [title, number[1], title[: number.end(1)], title[number.end() :] or title]


def with_criterion(text: str, criterion: Criterion, words: Mapping[str, str]) -> str:
    new = [f"- {criterion.text} <!-- id:{criterion.id} -->"]
    new += [f"  - Check: {check}" for check in criterion.checks]
    places = [found.line for found in parse_plan(frontmatter.parse(text), "", "").criteria]
    if not places:
        places = [
            head.number for head in _headings(text) if head.level > 1 and re.match(ACCEPTANCE, head.title)
        ]
    if not places:
        return inserted(text, len(split_lines(text)), [f"## {words['acceptance']}", "", *new])
    return inserted(text, _section_end(text, places[-1]), new)


def _blocks(text: str) -> list[Block]:
    document = frontmatter.parse(text)
    return blocks(document.body, document.body_line)


def _headings(text: str) -> list[Heading]:
    return [block for block in _blocks(text) if isinstance(block, Heading)]


def _heading_above(headings: Sequence[Heading], line: int) -> Heading | None:
    return next((heading for heading in reversed(headings) if heading.number < line), None)


def _section_end(text: str, line: int) -> int:
    """The number of the last line before the next heading."""
    below = (heading.number - 1 for heading in _headings(text) if heading.number > line)
    return next(below, len(split_lines(text)))

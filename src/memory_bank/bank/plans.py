"""Reading a plan: its goal, its acceptance criteria and its staged tasks.

What looks like one of these and cannot be read is named, since a plan must not close without it.
"""

import re

from memory_bank.bank.model import Task
from memory_bank.bank.plan_blocks import BOX_LIKE, COMMAND, Heading, Item, Line, SubLine, blocks, unclosed_at
from memory_bank.bank.task_order import OrderLine, as_after, labelled, with_order
from memory_bank.bank.tasks import BULLET, read_box, with_ids
from memory_bank.base.frontmatter import Document
from memory_bank.base.light_typing import NamedTuple
from memory_bank.base.markdown import one_line, strip_comments

# The first release knew only these. IDs go by them, so that knowing more headings changes none.
FIRST_NAMES = (
    r"acceptance( criteria)?|success criteria|验收(标准|条件)?|критерии при[её]мки|criterios de aceptación"
)
MORE_NAMES = (
    r"(acceptance|exit|completion|done) criteri(a|on)|definition of done|dod|done when|完成(标准|的?定义)|"
    r"критерии готовности|criterios de aceptacion|definición de (hecho|terminado)"
)
NUMBERING = r"(?:\d[\d.]{0,8}|[a-z][.)]|[ivx]{2,4}[.)]|[一二三四五六七八九十]+、)?\W{0,9}"
FIRST_ACCEPTANCE = rf"(?i)\W*({FIRST_NAMES})\W*$"
ACCEPTANCE = rf"(?i)[\W_]{{0,9}}{NUMBERING}({FIRST_NAMES}|{MORE_NAMES})([*_ ]{{0,4}}[(（].*| for .*|[\W_]*)$"
GOAL = rf"(?i)\W{{0,9}}{NUMBERING}(goal|目标|цель|objetivo)\W*$"
JUDGEMENT = r"\(([^)]*)\): (.+)"

AS_A_BOX = "is not a check box as typed. Write `- [ ] text` or `- [x] text`"
AS_A_CHECK = "is not a check as typed. Write ``- Check: `command` `` on its own line, under its criterion"
STRAY_CHECK = "is a check under no criterion. Put it under a bullet of `## Acceptance criteria`"
AS_A_HEADING = "is not a heading. Write `## Acceptance criteria`"
AS_A_BULLET = "is not a criterion as typed. Start each with `- `"
UNCLOSED = "opens a code fence or a comment that hides the rest. Close it"


class Criterion(NamedTuple):
    id: str
    text: str
    line: int
    checks: tuple[str, ...] = ()  # all have to pass
    evidence: str = ""
    judged: str = ""  # when the evidence was recorded, and on which code


class Unread(NamedTuple):
    line: int
    why: str  # a clause about the line, and the cure


class PlanBody(NamedTuple):
    goal: str
    criteria: list[Criterion]
    tasks: list[Task]
    unread: tuple[Unread, ...] = ()
    order_lines: tuple[OrderLine, ...] = ()


class _Name(NamedTuple):
    """What an item's ID is made from."""

    line: int
    owner: str
    markdown: str  # in which a comment may give the ID
    words: str
    is_newly_read: bool  # the first release passed over it


class _Outline:
    """Where a line stands among the headings above it."""

    def __init__(self) -> None:
        self.stage = ""
        self.in_goal = False
        self.in_acceptance = False
        self.in_first_acceptance = False
        self._headings: list[Heading] = []
        self._marked: list[Heading] = []  # as if none were underlined
        self._title: Heading | None = None

    def enter(self, heading: Heading) -> None:
        if not self._headings and heading.level == 1:
            self._title = heading
        self._headings = [*(outer for outer in self._headings if outer.level < heading.level), heading]
        if not heading.is_underlined:
            self._marked = [*(outer for outer in self._marked if outer.level < heading.level), heading]
        self.stage = heading.title if heading.level > 1 else ""
        self.in_goal = bool(re.match(GOAL, heading.title))
        self.in_acceptance = any(map(self._is_acceptance, self._headings))
        self.in_first_acceptance = any(re.match(FIRST_ACCEPTANCE, outer.title) for outer in self._marked)

    def _is_acceptance(self, heading: Heading) -> bool:
        # A plan may well be called "Definition of done for releases".
        return bool(re.match(FIRST_ACCEPTANCE if heading is self._title else ACCEPTANCE, heading.title))


class _Reader:
    def __init__(self, plan_id: str, path: str) -> None:
        self.plan_id = plan_id
        self.path = path
        self.outline = _Outline()
        self.goal: list[str] = []
        self.criteria: list[Criterion] = []
        self.tasks: list[Task] = []
        self.names: list[_Name] = []
        self.unread: list[Unread] = []
        self.acceptance_prose: list[Line] = []
        self.order_lines: list[OrderLine] = []
        self.parents: list[tuple[int, int]] = []  # the indent and line of each item that this line is under
        self.under_criterion = False
        self.label_line = 0  # of a "**Definition of done:**" whose list has not begun

    def heading(self, heading: Heading) -> None:
        self.label_line = 0
        self.outline.enter(heading)
        self.parents = []
        self.under_criterion = False

    def item(self, item: Item) -> None:
        first, *wrapped = item.lines
        box = read_box(first)
        parent = self._enter(item)
        if box and not self.outline.in_acceptance:
            wrapped = self._without_order_lines(item)
        opening = box.text if box else one_line(strip_comments(re.sub(f"^{BULLET}", "", first)))
        text = one_line(" ".join([opening, *map(strip_comments, wrapped)]))
        if not text:
            return
        if self.label_line and not box:  # boxes hold the plan open anyway, as tasks
            self.unread.append(Unread(self.label_line, AS_A_HEADING))
        self.label_line = 0
        if self.outline.in_acceptance:
            self.criteria.append(Criterion(id="", text=text, line=item.number))
            self.under_criterion = True
            if re.search(r"\bCheck: ?`", text):
                self.unread.append(Unread(item.number, AS_A_CHECK))
        elif box:
            stage = self.outline.stage
            self.tasks.append(
                Task("", text, box.state, self.path, line=item.number, stage=stage, plan=self.plan_id)
            )
        elif (order := labelled(text)) and any(task.line == parent for task in reversed(self.tasks)):
            numbers = range(item.number, item.number + len(item.lines))
            self.order_lines.append(OrderLine(parent, numbers, *order))
            return
        else:
            self.line(Line(item.number, " ".join(item.lines)))
            return
        self.names.append(self._name(item, opening, is_box=box is not None))

    def _enter(self, item: Item) -> int:
        """The line of the item that it stands under, or 0."""
        first = item.lines[0].expandtabs(4)
        indent = len(first) - len(first.lstrip())
        outer = [(depth, line) for depth, line in self.parents if depth < indent]
        self.parents = [*outer, (indent, item.number)]
        return outer[-1][1] if outer else 0

    def _without_order_lines(self, task: Item) -> list[str]:
        """The lines that its words wrap onto. Those that are an `After:` with no bullet are noted."""
        wrapped = []
        for number, line in enumerate(task.lines[1:], task.number + 1):
            words = strip_comments(line).strip()
            order = labelled(words)
            if order and order[0] != "depends" and not words[0].islower():
                self.order_lines.append(OrderLine(task.number, range(number, number + 1), *order))
            else:
                wrapped.append(line)
        return wrapped

    def _name(self, item: Item, opening: str, is_box: bool) -> _Name:
        markdown = "".join(item.run_on)
        if is_box and not self.outline.in_first_acceptance:
            words = one_line(" ".join([opening, *map(strip_comments, item.run_on[1:])]))
            return _Name(item.number, self.plan_id, markdown, words, is_newly_read=not opening)
        is_newly_read = not (opening and self.outline.in_first_acceptance)
        return _Name(item.number, self.plan_id + "criteria", markdown, opening, is_newly_read)

    def sub_line(self, sub_line: SubLine) -> None:
        if sub_line.label == "check":
            self._check(sub_line)
            return
        judgement = re.match(JUDGEMENT, sub_line.value)
        if judgement and self.under_criterion and not self.criteria[-1].evidence:  # the newest stands first
            self.criteria[-1] = self.criteria[-1]._replace(judged=judgement[1], evidence=judgement[2])

    def _check(self, sub_line: SubLine) -> None:
        command = re.fullmatch(COMMAND, sub_line.value)
        if not self.under_criterion:
            if sub_line.value.startswith("`"):
                self.unread.append(Unread(sub_line.number, STRAY_CHECK))
        elif command and command[2].strip():
            criterion = self.criteria[-1]
            self.criteria[-1] = criterion._replace(checks=(*criterion.checks, command[2].strip()))
        else:
            self.unread.append(Unread(sub_line.number, AS_A_CHECK))

    def line(self, line: Line) -> None:
        """One that is no task and no criterion."""
        text = strip_comments(line.text).strip()
        if not text:
            return
        if re.match(BOX_LIKE, text):
            self.unread.append(Unread(line.number, AS_A_BOX))
        elif self.outline.in_acceptance:
            if re.match(r"[-+•–—]\w|[–—>] ", text):
                self.unread.append(Unread(line.number, AS_A_BULLET))
            elif re.search(r"\w", text):
                self.acceptance_prose.append(line)
        elif _stands_for_a_heading(text):
            self.label_line = line.number
        elif self.outline.in_goal:
            self.goal.append(line.text)


def _stands_for_a_heading(text: str) -> bool:
    is_set_apart = text.startswith(("#", "**", "__")) or text.endswith((":", "："))
    return is_set_apart and bool(re.match(ACCEPTANCE, text))


def parse_plan(document: Document, plan_id: str, path: str) -> PlanBody:
    reader = _Reader(plan_id, path)
    for block in blocks(document.body, document.body_line):
        match block:
            case Heading():
                reader.heading(block)
            case Item():
                reader.item(block)
            case SubLine():
                reader.sub_line(block)
            case Line():
                reader.line(block)
    unread = reader.unread
    if reader.acceptance_prose and not reader.criteria:
        unread.append(Unread(reader.acceptance_prose[0].number, AS_A_BULLET))
    if number := unclosed_at(document.body, document.body_line):
        unread.append(Unread(number, UNCLOSED))
    ids = _ids_by_line(reader.names)
    tasks = [task._replace(id=ids[task.line]) for task in reader.tasks]
    order_lines = _meant_as_order([as_after(line, tasks) for line in reader.order_lines], tasks)
    return PlanBody(
        goal=one_line(strip_comments(" ".join(reader.goal))),
        criteria=[criterion._replace(id=ids[criterion.line]) for criterion in reader.criteria],
        tasks=with_order(tasks, order_lines),
        unread=tuple(sorted(unread)),
        order_lines=order_lines,
    )


def _meant_as_order(lines: list[OrderLine], tasks: list[Task]) -> tuple[OrderLine, ...]:
    """A task that has a "Before: …" and an "After: …" describes a change."""
    task_lines = {task.line for task in tasks}
    described = {line.task_line for line in lines if line.label == "before"}
    return tuple(
        line
        for line in lines
        if line.task_line in task_lines
        and line.label != "depends"
        and (line.label == "priority" or line.task_line not in described)
    )


def _ids_by_line(names: list[_Name]) -> dict[int, str]:
    ids: dict[int, str] = {}
    for owner in {name.owner for name in names}:
        # Items with the same words are numbered, and a newly read one must not take another's number.
        own = sorted((name for name in names if name.owner == owner), key=lambda name: name.is_newly_read)
        made = with_ids(((name.markdown, name.words) for name in own), owner)
        ids.update(zip((name.line for name in own), made, strict=True))
    return ids

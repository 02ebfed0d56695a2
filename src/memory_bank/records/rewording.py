"""Changing the words of a task or a record where they stand, and adding a task beside another."""

import os
import re
from collections.abc import Sequence

from memory_bank.bank.model import Entry, Task
from memory_bank.bank.plan_text import NewTask, after_lines, inserted, priority_lines, with_sub_lines
from memory_bank.bank.plans import Criterion, parse_plan
from memory_bank.bank.tasks import BULLET, ID_COMMENT, Box, item_text, read_box
from memory_bank.base import files, frontmatter
from memory_bank.base.errors import Refusal
from memory_bank.base.markdown import indent_of, one_line, split_lines
from memory_bank.base.names import random_id
from memory_bank.base.redact import hide_private, private_spans
from memory_bank.records.writer import Writer, save_and_index
from memory_bank.search import catalog


def reword_task(writer: Writer, task: Task, words: str) -> None:
    if not task.line:
        entry = catalog.find(writer.db, writer.ws, task.id)
        reword_record(writer, entry, {entry.title: item_text(words)})
        return
    writer.lock(task.scope)
    file = files.read_for_edit(task.path)
    tasks = catalog.tasks_of_plan(writer.db, task.path)
    text = item_reworded(file.text, task, tasks, item_text(words))
    # Those that named it by its words now need its ID. From the bottom up, so that line numbers hold.
    now = {found.id: found for found in parse_plan(frontmatter.parse(text), task.plan, task.path).tasks}
    for waiter in reversed(tasks):
        moved = now.get(waiter.id)
        if moved and any(name in now and name not in moved.after.split() for name in waiter.after.split()):
            current = parse_plan(frontmatter.parse(text), task.plan, task.path).tasks
            text = reordered(text, moved, current, waiter.after.split(), None)
    save_and_index(writer, {task.path: file.encode(text)})


def item_reworded(text: str, item: Task | Criterion, among: Sequence[Task | Criterion], words: str) -> str:
    """The plan's text, with other words for one of its tasks or criteria."""
    lines = split_lines(_with_id_written(text, item, among))
    own = slice(item.line - 1, _end_of_item(lines, item.line))
    lines[own] = [_replaced("".join(lines[own]), {item.text: words})]
    return "".join(lines)


def reordered(
    text: str, task: Task, among: Sequence[Task], after: Sequence[str] | None, priority: int | None
) -> str:
    """The plan's text, with the task's `After:` or `Priority:` replaced. None leaves one as it is."""
    new: dict[str, list[str]] = {}
    if after is not None:
        new["after"] = after_lines(after)
    if priority is not None:
        new["priority"] = priority_lines(priority)
    body = parse_plan(frontmatter.parse(text), task.plan, task.path)
    old = [line.numbers for line in body.order_lines if line.task_line == task.line and line.label in new]
    if old:  # one with no bullet counts towards a derived ID
        text = _with_id_written(text, task, among)
    return with_sub_lines(text, task.line, old, [line for lines in new.values() for line in lines])


def _with_id_written(text: str, item: Task | Criterion, among: Sequence[Task | Criterion]) -> str:
    """An ID comes from the words and their place among equal ones, so those have to be written down."""
    lines = split_lines(text)
    opening = _opening(lines[item.line - 1])
    for other in among:
        line = lines[other.line - 1]
        if (other.text == item.text or _opening(line) == opening) and not re.search(ID_COMMENT, line):
            end = len(line.rstrip())
            lines[other.line - 1] = f"{line[:end]} <!-- id:{other.id} -->{line[end:]}"
    return "".join(lines)


def _opening(line: str) -> str:
    box = read_box(line)
    return box.text if box else one_line(re.sub(f"^{BULLET}", "", line))


def reword_record(writer: Writer, entry: Entry, new_by_old: dict[str, str]) -> None:
    writer.lock(entry.scope)
    file = files.read_for_edit(entry.path)
    save_and_index(writer, {entry.path: file.encode(reworded(file.text, entry, new_by_old))})


def reworded(text: str, entry: Entry, new_by_old: dict[str, str]) -> str:
    """The old words are looked for from its title on, in the order given."""
    lines = split_lines(text)
    own = slice(max(entry.line - 1, 0), entry.details.end or None)
    title_line = _private_parts_last("".join(lines[own][:1]))
    if entry.title not in one_line(title_line):
        raise Refusal(f"The title is not written on its line. Edit {os.path.basename(entry.path)}.")
    lines[own] = [_replaced("".join([title_line, *lines[own][1:]]), new_by_old)]
    return "".join(lines)


def _private_parts_last(line: str) -> str:
    """So that the words that are shown stand together."""
    words = line.rstrip("\r\n")
    parts = [words[start:end] for start, end in private_spans(words)]
    if not parts:
        return line
    return " ".join([hide_private(words).rstrip(), *parts]) + line[len(words) :]


def add_beside(writer: Writer, neighbour: Task, box: Box, *, before: bool) -> str:
    """Add a task to the neighbour's plan and stage, and return its ID."""
    writer.lock(neighbour.scope)
    file = files.read_for_edit(neighbour.path)
    lines = split_lines(file.text)
    place = neighbour.line - 1 if before else _end_of_item(lines, neighbour.line)
    indent = " " * indent_of(lines[neighbour.line - 1])
    task = NewTask(random_id(), item_text(box.text), state=box.state)
    text = inserted(file.text, place, [indent + line for line in task.lines])
    save_and_index(writer, {neighbour.path: file.encode(text)})
    return task.id


def _end_of_item(lines: list[str], number: int) -> int:
    """The number of its last line, with whatever is indented below it."""
    depth = indent_of(lines[number - 1])
    last = number
    for below, line in enumerate(lines[number:], number + 1):
        if not line.strip():
            continue
        if indent_of(line) <= depth:
            break
        last = below
    return last


def _replaced(text: str, new_by_old: dict[str, str]) -> str:
    position = 0
    for old, new in new_by_old.items():
        # Not the "x" of a box, and in a wrapped task our comment may stand between two words.
        words = r"\s+(?:<!-- id:\S+ -->\s+)?".join(map(re.escape, old.split()))
        found = re.compile(rf"(?!(?<=\[).\]){words}").search(text, position)
        if not found or not words:
            raise Refusal("The file has other words.")
        if new == old:
            position = found.end()
            continue
        comment = re.search(f" {ID_COMMENT}", found[0])
        kept = text[: found.start()] + new + (comment[0] if comment else "")
        text = kept + text[found.end() :]
        position = len(kept)
    return text

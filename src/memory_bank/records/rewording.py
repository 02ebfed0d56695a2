"""Changing the words of a task or a record where they stand, and adding a task beside another."""

import os
import re

from memory_bank.bank.model import Entry, Task
from memory_bank.bank.tasks import BOXES, ID_COMMENT, Box, item_text
from memory_bank.base import files
from memory_bank.base.errors import Refusal
from memory_bank.base.markdown import newline_of, one_line, split_lines
from memory_bank.base.names import random_id
from memory_bank.base.redact import hide_private, private_spans
from memory_bank.records.writer import Writer
from memory_bank.search import catalog
from memory_bank.search.refresh import refresh_files


def save_and_index(writer: Writer, changes: files.Changes) -> None:
    """So that the next edit finds every line where it now is."""
    writer.save(changes)
    refresh_files(writer.db, writer.ws, list(changes))


def reword_task(writer: Writer, task: Task, words: str) -> None:
    if not task.line:
        entry = catalog.find(writer.db, writer.ws, task.id)
        reword_record(writer, entry, {entry.title: item_text(words)})
        return
    writer.lock(task.scope)
    file = files.read_for_edit(task.path)
    lines = split_lines(file.text)
    # An ID comes from the words and their place among equal ones, so those have to be written down.
    for same in catalog.tasks_of_plan(writer.db, task.path):
        line = lines[same.line - 1]
        if same.text == task.text and not re.search(ID_COMMENT, line):
            end = len(line.rstrip())
            lines[same.line - 1] = f"{line[:end]} <!-- id:{same.id} -->{line[end:]}"
    item = slice(task.line - 1, _end_of_item(lines, task.line))
    lines[item] = [_replaced("".join(lines[item]), {task.text: item_text(words)})]
    save_and_index(writer, {task.path: file.encode("".join(lines))})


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
    newline = newline_of(file.text)
    lines = split_lines(file.text)
    place = neighbour.line - 1 if before else _end_of_item(lines, neighbour.line)
    if place and not lines[place - 1].endswith(("\n", "\r")):
        lines[place - 1] += newline
    indent = " " * _indent(lines[neighbour.line - 1])
    task_id = random_id()
    lines.insert(place, f"{indent}- {BOXES[box.state]} {item_text(box.text)} <!-- id:{task_id} -->{newline}")
    save_and_index(writer, {neighbour.path: file.encode("".join(lines))})
    return task_id


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _end_of_item(lines: list[str], number: int) -> int:
    """The number of its last line, with whatever is indented below it."""
    depth = _indent(lines[number - 1])
    while number < len(lines) and lines[number].strip() and _indent(lines[number]) > depth:
        number += 1
    return number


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

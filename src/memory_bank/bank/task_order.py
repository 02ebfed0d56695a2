"""What a task waits for and how urgent it is, as people type them."""

import re
from collections.abc import Mapping, Sequence

from memory_bank.bank.model import USUAL_PRIORITY, Task
from memory_bank.base.light_typing import Literal, NamedTuple

OrderLabel = Literal["after", "depends", "priority", "before"]

# "Before" is known only because it makes the "After" beside it a description.
LABELS: dict[OrderLabel, str] = {
    "after": r"(?i)[*_]{0,2}after[*_]{0,2} ?[:：][*_]{0,2}",
    "depends": r"(?i)[*_]{0,2}(?:depends on|blocked by)[*_]{0,2} ?[:：][*_]{0,2}",
    "priority": r"(?i)[*_]{0,2}priority[*_]{0,2} ?[:：][*_]{0,2}|(?=[*_`]{0,2}p\d[*_`.]{0,3}$)",
    "before": r"(?i)[*_]{0,2}before[*_]{0,2} ?[:：]",
}
PRIORITY_WORDS = {"critical": 0, "urgent": 0, "high": 1, "medium": 2, "normal": 2, "low": 3, "lowest": 4}
NOTHING = ("", "-", "–", "—", "none", "nothing", "n/a")
DECORATION = " `*_\"'“”«».。#"
SEPARATOR = r"[,;，、；]"


class OrderLine(NamedTuple):
    """An `After:` or a `Priority:` under a task."""

    task_line: int
    numbers: range  # of the lines that it takes
    label: OrderLabel
    value: str


def labelled(words: str) -> tuple[OrderLabel, str] | None:
    """The label that these words start with, and the rest."""
    for label, pattern in LABELS.items():
        if start := re.match(pattern, words):
            return label, words[start.end() :].strip()
    return None


def read_priority(typed: str) -> int | None:
    """None if it is not one. A remark may follow it."""
    words = typed.strip(DECORATION).lower()
    if words in NOTHING:
        return USUAL_PRIORITY
    if number := re.match(r"p?([0-4])(?!\w|[.,]\d)", words):
        return int(number[1])
    return PRIORITY_WORDS.get(words.split()[0].strip(DECORATION + ","))


def named_ids(typed: str, tasks: Sequence[Task], own_id: str = "") -> list[str]:
    """The IDs of the tasks named by ID or by words.

    What names none of them stays, as one word: it may be the ID of a task elsewhere.
    """
    name = typed.strip(DECORATION)
    if name.lower() in NOTHING:
        return []
    if found := _one_named(name, tasks, own_id):
        return [found]
    parts = re.split(SEPARATOR, name)
    if len(parts) == 1:
        parts = re.split(r" (?:and|&|\+) |^and ", name)
    if len(parts) > 1:
        return [task_id for part in parts for task_id in named_ids(part, tasks, own_id)]
    words = [word.strip(DECORATION) for word in re.sub(r" \([^()]*\)$", "", name).split()]
    if all(_looks_like_an_id(word) or any(task.id == word for task in tasks) for word in words):
        return [word.lower() if _looks_like_an_id(word) else word for word in words]
    return ["_".join(name.split())]


def as_after(line: OrderLine, tasks: Sequence[Task]) -> OrderLine:
    """A "Depends on:" counts if it names tasks. With "the legal team" it is a remark, as in older plans."""
    if line.label != "depends":
        return line
    known = {task.id for task in tasks}
    own_id = next((task.id for task in tasks if task.line == line.task_line), "")
    names = named_ids(line.value, tasks, own_id)
    if all(name in known or (_looks_like_an_id(name) and not name.isalpha()) for name in names):
        return line._replace(label="after")
    return line


def _looks_like_an_id(word: str) -> bool:
    return bool(re.fullmatch(r"[a-z0-9]{8}|[A-Z0-9]{8}", word))


def _one_named(name: str, tasks: Sequence[Task], own_id: str) -> str:
    if any(task.id == name for task in tasks):
        return name
    if _looks_like_an_id(name) and not name.isalpha():  # a task's words may mention another's ID
        return ""
    wanted = _plain(name)
    if not wanted.strip() or wanted.strip().isdigit():
        return ""
    others = [(task.id, _plain(task.text)) for task in tasks if task.id != own_id]
    found = [task_id for task_id, words in others if words == wanted]
    if not found:
        found = [task_id for task_id, words in others if wanted in words]
    return found[0] if len(found) == 1 else ""


def _plain(text: str) -> str:
    """With a space on each side, so that only whole words are found in it."""
    return " " + " ".join(re.findall(r"[^\W_]+", text.casefold())) + " "


def with_order(tasks: Sequence[Task], lines: Sequence[OrderLine]) -> list[Task]:
    by_line = {task.line: task for task in tasks}
    for line in lines:
        task = by_line[line.task_line]
        if line.label == "after":
            after = dict.fromkeys([*task.after.split(), *named_ids(line.value, tasks, task.id)])
            by_line[task.line] = task._replace(after=" ".join(after))
        elif (priority := read_priority(line.value)) is not None:
            by_line[task.line] = task._replace(priority=priority)
    return list(by_line.values())


def with_ids_by_line(tasks: Sequence[Task], ids: Mapping[int, str]) -> list[Task]:
    """The tasks under other IDs, still waiting for each other."""
    new_by_old = {task.id: ids.get(task.line, task.id) for task in tasks}
    return [
        task._replace(
            id=ids.get(task.line, task.id),
            after=" ".join(new_by_old.get(old, old) for old in task.after.split()),
        )
        for task in tasks
    ]


def cycle_through(task_id: str, waits: Mapping[str, Sequence[str]]) -> list[str]:
    """The IDs from this task round to itself, or none if it does not wait for itself."""
    waiter_of: dict[str, str] = {}
    queue = [task_id]
    for waiter in queue:
        for awaited in waits.get(waiter, ()):
            if awaited not in waiter_of:
                waiter_of[awaited] = waiter
                queue.append(awaited)
    if task_id not in waiter_of:
        return []
    cycle = [task_id, waiter_of[task_id]]
    while cycle[-1] != task_id:
        cycle.append(waiter_of[cycle[-1]])
    return cycle[::-1]

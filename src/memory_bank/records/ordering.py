"""Checking what tasks wait for, across all plans and loose tasks."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from memory_bank.bank.model import UNFINISHED, Task
from memory_bank.bank.scopes import Scope
from memory_bank.bank.task_order import OrderLine, cycle_through, named_ids, read_priority
from memory_bank.base.errors import BadUsage, Refusal
from memory_bank.search import catalog
from memory_bank.search.store import Index

OrderFaultCode = Literal["unknown-task", "task-cycle", "task-priority"]


class OrderFault(NamedTuple):
    code: OrderFaultCode
    task: Task
    why: str  # a clause about the task, and the cure


def accept_priority(typed: str) -> int:
    priority = read_priority(typed)
    if priority is None:
        raise BadUsage(f"--priority takes 0 (the most urgent) to 4, not {typed!r}.")
    return priority


def awaited_ids(db: Index, typed: Sequence[str], scope: Scope, own_id: str = "") -> list[str]:
    """What `--after` names, for a task in that scope."""
    if not typed:
        return []
    live = catalog.live_tasks(db)
    ids = []
    for name in (name for value in typed for name in named_ids(value, live, own_id)):
        found = catalog.tasks_with_id(db, name)
        if not found:
            raise Refusal(f"--after {name!r} names no single task. `memory-bank tasks --all` shows the IDs.")
        if scope != "private" and found[0].scope != scope:
            raise Refusal(f"A {scope} task cannot wait for {name}, which is {found[0].scope}.")
        ids.append(found[0].id)
    if own_id and (cycle := cycle_through(own_id, _waits(live) | {own_id: ids})):
        raise Refusal(f"That would make a cycle: {' after '.join(cycle)}.")
    return list(dict.fromkeys(ids))


def _waits(tasks: Sequence[Task]) -> dict[str, list[str]]:
    return {task.id: task.after.split() for task in tasks if task.after}


def order_faults(db: Index, tasks: Sequence[Task]) -> Iterator[OrderFault]:
    """What keeps these tasks from ever being ready. A finished task holds nothing up."""
    waits = _waits([task for task in catalog.live_tasks(db) if task.state in UNFINISHED])
    in_named_cycle: set[str] = set()
    for task in tasks:
        if task.state not in UNFINISHED:
            continue
        cure = f"Correct it with `memory-bank task edit {task.id} --after ID|none`"
        for name in task.after.split():
            if not catalog.tasks_with_id(db, name):
                yield OrderFault("unknown-task", task, f"waits for {name!r}, which is no single task. {cure}")
        if task.id not in in_named_cycle and (cycle := cycle_through(task.id, waits)):
            in_named_cycle.update(cycle)
            yield OrderFault("task-cycle", task, f"is in a cycle: {' after '.join(cycle)}. {cure}")


def priority_faults(tasks: Sequence[Task], lines: Sequence[OrderLine]) -> Iterator[OrderFault]:
    unfinished = {task.line: task for task in tasks if task.state in UNFINISHED}
    for line in lines:
        if line.label == "priority" and line.task_line in unfinished and read_priority(line.value) is None:
            why = f"has the priority {line.value!r}. Write 0 (the most urgent) to 4"
            yield OrderFault("task-priority", unfinished[line.task_line], why)

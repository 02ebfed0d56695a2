"""`task edit`: other words, another order or another check, under the same ID."""

from collections.abc import Sequence

from memory_bank.bank.inputs import accept_line
from memory_bank.bank.model import USUAL_PRIORITY, Task
from memory_bank.bank.tasks import item_text
from memory_bank.bank.workspace import Workspace
from memory_bank.base.errors import BadUsage, Refusal
from memory_bank.commands.result import Result, Tasks, task_rows
from memory_bank.records.ordering import accept_priority, awaited_ids
from memory_bank.records.tasks import find_tasks
from memory_bank.records.writer import Writer
from memory_bank.records.writing import writing
from memory_bank.search import catalog
from memory_bank.search.reading import recovering
from memory_bank.work.planning import accept_check
from memory_bank.work.replanning import edit_criterion, edit_task, find_criterion


class Edited(Tasks):
    criteria: list[dict[str, str]]


@recovering
def run(
    ws: Workspace,
    name: str,
    text: str = "",
    after: Sequence[str] = (),
    priority: str | None = None,
    check: str | None = None,
) -> Result[Edited]:
    if not (text or after or priority or check):
        raise BadUsage("Give the new text, --after, --priority or --check.")
    words = item_text(accept_line(ws, text, "text")) if text else ""
    new_priority = accept_priority(priority) if priority else None
    with writing(ws) as writer:
        if not catalog.tasks_with_id(writer.db, name):
            return _criterion(writer, name, words, check, is_ordered=bool(after or priority))
        if check:
            raise BadUsage(f"--check is for a criterion, and {name} is a task.")
        (old,) = find_tasks(writer.db, [name])
        awaited = awaited_ids(writer.db, after, old.scope, old.id) if after else None
        task = edit_task(writer, old, words, awaited, new_priority)
    return Result(Edited(tasks=task_rows(ws, [task])["tasks"], criteria=[]), _text(old, task))


def _text(old: Task, task: Task) -> str:
    parts = [f"Changed task {task.id}: {task.text}"]
    if task.after:
        parts.append(f"after {', '.join(task.after.split())}")
    if dropped := [name for name in old.after.split() if name not in task.after.split()]:
        parts.append(f"no longer after {', '.join(dropped)}")
    if task.priority != USUAL_PRIORITY:
        parts.append(f"P{task.priority}")
    return " · ".join(parts)


def _criterion(writer: Writer, name: str, words: str, check: str | None, is_ordered: bool) -> Result[Edited]:
    found = find_criterion(writer, name)
    if not found:
        raise Refusal(
            f"No task or criterion has the ID {name!r}. `memory-bank tasks --all` and `verify` show the IDs."
        )
    if is_ordered:
        raise BadUsage(f"--after and --priority are for a task, and {name} is a criterion.")
    plan, criterion = found
    edit_criterion(writer, plan, criterion, words, accept_check(check) if check else "")
    text = words or criterion.text
    message = f"Changed criterion {name}: {text}"
    if criterion.evidence and text != criterion.text:
        message += f"\nIts judgement was of the old words, and is removed: {criterion.evidence}"
    return Result(Edited(tasks=[], criteria=[{"id": name, "text": text}]), message)

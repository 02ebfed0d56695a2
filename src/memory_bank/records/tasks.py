"""Finding and ticking tasks."""

from collections.abc import Mapping, Sequence

from memory_bank.bank import task_files
from memory_bank.bank.entries import parse_file
from memory_bank.bank.layout import layout_of
from memory_bank.bank.model import Task, TaskState
from memory_bank.bank.parsed import ParsedFile
from memory_bank.base import files
from memory_bank.base.errors import Refusal
from memory_bank.base.files import Changes
from memory_bank.records.writer import Writer
from memory_bank.search import catalog
from memory_bank.search.store import Index


def typed_ids(words: Sequence[str]) -> list[str]:
    """Each once, whether they were separated by spaces or by commas."""
    return list(dict.fromkeys(part.strip() for word in words for part in word.split(",")))


def find_tasks(db: Index, ids: Sequence[str]) -> list[Task]:
    tasks = []
    for task_id in typed_ids(ids):
        found = catalog.tasks_with_id(db, task_id)
        if not found:
            for task, branch in catalog.sibling_tasks(db).items():
                if task.id == task_id.lower():
                    raise Refusal(catalog.only_in_sibling(f"Task {task_id}", branch))
            raise Refusal(f"No task has the ID {task_id!r}. `memory-bank tasks --all` shows the IDs.")
        if len(found) > 1:
            places = ", ".join(task.path for task in found)
            raise Refusal(f"Task {task_id} is in {places}. Remove the ID from the copy.")
        tasks += found
    return tasks


def state_changes(writer: Writer, states: Mapping[Task, TaskState]) -> Changes:
    """Each file is read again under its lock, so that a tick lands on the task's line of this moment."""
    changes: Changes = {}
    for path, scope in dict.fromkeys((task.path, task.scope) for task in states):
        bank = writer.lock(scope)
        file = files.read_for_edit(path)
        parsed = parse_file(bank, path, file.text, layout_of(bank))
        text = file.text
        for task, state in states.items():
            if task.path == path:
                text = _with_state(text, _as_it_is_now(task, parsed), state)
        if text != file.text:
            changes[path] = file.encode(text)
    return changes


def _as_it_is_now(task: Task, parsed: ParsedFile) -> Task:
    current = {found.id: found for found in parsed.tasks}.get(task.id)
    if current is None or parsed.items[0].entry.status == "conflicted":
        cause = parsed.problem.text if parsed.problem else "it is gone"
        raise Refusal(f"Task {task.id} cannot be changed in {task.path}: {cause}.")
    return current


def _with_state(text: str, task: Task, state: TaskState) -> str:
    if task.state == state:
        return text
    if task.line:
        return task_files.with_state_on_line(text, task.line, state)
    return task_files.with_state(text, state)

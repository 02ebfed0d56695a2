"""Turning the edits of a generated page into changes to the bank."""

import os
import time
from collections.abc import Set

from memory_bank.bank.inputs import accept_text
from memory_bank.bank.model import UNFINISHED, RecordType, Task, TaskState
from memory_bank.bank.page_edits import find_edits
from memory_bank.bank.page_files import MAX_PAGE_BYTES
from memory_bank.bank.page_text import PRIVATE
from memory_bank.base import dates
from memory_bank.base.encoding import decode
from memory_bank.base.files import Changes
from memory_bank.base.markdown import counted, heading, one_line, shorten, strip_comments, summary_of
from memory_bank.base.names import derived_id
from memory_bank.base.redact import clean
from memory_bank.records.progress import note_progress
from memory_bank.records.saving import Draft, changes_for, settle
from memory_bank.records.tasks import state_changes
from memory_bank.records.writer import Writer
from memory_bank.search import catalog

RECORD_TYPE_OF_PAGE: dict[str, RecordType] = {"lessons.md": "lesson"}


def take_in(writer: Writer, path: str, page: bytes) -> bool:
    """Whether the page's edits are now safe in the bank."""
    ws = writer.ws
    name = os.path.basename(path)
    decoded = decode(page)
    if not decoded.codec:
        ws.tell(f"The edits in {name} were not taken in: {decoded.problem}.")
        return False
    edits = find_edits(decoded.text)
    live = catalog.live_tasks(writer.db)
    by_id = {task.id: task for task in live}
    states = {by_id[task_id]: state for task_id, state in edits.marks.items() if task_id in by_id}

    new_tasks: Changes = {}
    for box in dict.fromkeys(edits.boxes):
        same = _task_with_words(live, box.text, box.state)
        if same is None:
            new_tasks |= _record(writer, name, Draft(box.text, type="task", status=box.state))
        elif box.state != "open":
            states[same] = box.state

    # The task of a ticked line may be on another branch. The tick is still someone's word.
    unknown_ticks = _lines_of_tasks(decoded.text, edits.marks.keys() - by_id)
    text = "\n".join(filter(None, [edits.text, *unknown_ticks]))
    new_notes: Changes = {}
    if text:
        kind = RECORD_TYPE_OF_PAGE.get(name, "note")
        new_notes = _record(writer, name, Draft(_title(text, name), text, type=kind))

    states = {task: state for task, state in states.items() if state != task.state}
    writer.save(new_tasks | new_notes | state_changes(writer, states))
    note_progress(ws, states)

    done = []
    if states:
        done.append(f"{counted(len(states), 'task')} changed")
    if new_tasks:
        done.append(f"{counted(len(new_tasks), 'task')} added")
    done += [f"text saved as {ws.shown(note)}" for note in new_notes]
    if done:
        ws.tell(f"Took in the edits of {name}: {', '.join(done)}.", "edits-taken")
    return True


def _lines_of_tasks(page: str, task_ids: Set[str]) -> list[str]:
    return [
        strip_comments(line).rstrip()
        for line in page.split("\n")
        if any(f" {task_id} " in line for task_id in task_ids)
    ]


def _task_with_words(tasks: list[Task], words: str, state: TaskState) -> Task | None:
    """A page rewritten without its comments still means the tasks that it repeats."""
    wanted = one_line(clean(words)).removesuffix(f" {PRIVATE}")
    same = [task for task in tasks if task.text == wanted]
    if unfinished := [task for task in same if task.state in UNFINISHED]:
        return unfinished[0]
    # An unticked box with the words of a finished task asks for it to be done again.
    if same and state not in UNFINISHED:
        return same[0]
    return None


def _title(text: str, page: str) -> str:
    shown = clean(text)
    first = heading(shown.strip().split("\n")[0])
    return shorten(first[1] if first else summary_of(shown), 100) or f"Edit of {page}"


def _record(writer: Writer, page: str, unchecked: Draft) -> Changes:
    ws = writer.ws
    title = accept_text(ws, unchecked.title)
    text = accept_text(ws, unchecked.text, limit=MAX_PAGE_BYTES)
    # An editor that saves its old buffer again brings the same edit twice. A task may come up again later.
    origin = f"{page}#{derived_id(title, text)}"
    earlier = catalog.linking_to(writer.db, "origin", origin)
    if unchecked.type == "task":
        earlier = [entry for entry in earlier if entry.time > time.time() - dates.DAY]
    if earlier:
        return {}
    draft = unchecked._replace(
        title=title,
        text=text,
        scope="private" if PRIVATE in title + text else None,
        origin=origin,
        names_branch=False,
    )
    return changes_for(ws, settle(writer, draft))

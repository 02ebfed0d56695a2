"""Turning the edits of a generated page into changes to the bank."""

import os
import time

from memory_bank.bank.inputs import accept_text
from memory_bank.bank.model import UNFINISHED, RecordType, Task, TaskState
from memory_bank.bank.page_edits import find_edits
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
    ws, name = writer.ws, os.path.basename(path)
    decoded = decode(page)
    if not decoded.codec:
        ws.tell(f"The edits in {name} were not taken in: {decoded.problem}.")
        return False
    edits = find_edits(decoded.text)
    live = catalog.live_tasks(writer.db)
    by_id = {task.id: task for task in live}
    states = {by_id[task_id]: state for task_id, state in edits.marks.items() if task_id in by_id}
    # The task of a ticked line may be on another branch. The tick is still someone's word.
    orphans = [
        line
        for line in decoded.text.split("\n")
        if any(f" {each} " in line for each in edits.marks.keys() - by_id)
    ]
    text = "\n".join(filter(None, [edits.text, *(strip_comments(line).rstrip() for line in orphans)]))
    changes: Changes = {}
    for state, words in dict.fromkeys(edits.boxes):
        if same := _task_with_words(live, words, state):
            states |= {same: state} if state != "open" else {}
        else:
            changes |= _record(writer, name, "task", words, "", state)
    added = len(changes)
    if text:
        changes |= _record(writer, name, RECORD_TYPE_OF_PAGE.get(name, "note"), _title(text, name), text)
    saved = [ws.shown(each) for each in list(changes)[added:]]
    states = {task: state for task, state in states.items() if state != task.state}
    writer.save(changes | state_changes(writer, states))
    note_progress(ws, states)
    said = [f"{counted(len(states), 'task')} changed"] * bool(states) + [
        f"{counted(added, 'task')} added"
    ] * bool(added)
    if said := said + [f"text saved as {each}" for each in saved]:
        ws.tell(f"Took in the edits of {name}: {', '.join(said)}.", "edits-taken")
    return True


def _task_with_words(tasks: list[Task], words: str, state: TaskState) -> Task | None:
    """A page rewritten without its comments still means the tasks that it repeats."""
    wanted = one_line(clean(words)).removesuffix(f" {PRIVATE}")
    same = [task for task in tasks if task.text == wanted]
    unfinished = [task for task in same if task.state in UNFINISHED]
    return next(iter(unfinished or (same if state not in UNFINISHED else [])), None)


def _title(text: str, page: str) -> str:
    shown = clean(text)
    first = heading(shown.strip().split("\n")[0])
    return shorten(first[1] if first else summary_of(shown), 100) or f"Edit of {page}"


def _record(writer: Writer, page: str, kind: RecordType, title: str, text: str, state: str = "") -> Changes:
    ws = writer.ws
    title, text = accept_text(ws, title), accept_text(ws, text, limit=100_000_000)
    # An editor that saves its old buffer again brings the same edit twice. A task may come up again later.
    origin = f"{page}#{derived_id(title, text)}"
    earlier = catalog.linking_to(writer.db, "origin", origin)
    if any(kind != "task" or each.time > time.time() - dates.DAY for each in earlier):
        return {}
    is_private = PRIVATE in title + text
    draft = Draft(
        title, text, kind, "private" if is_private else None, status=state, origin=origin, names_branch=False
    )
    return changes_for(ws, settle(writer, draft))

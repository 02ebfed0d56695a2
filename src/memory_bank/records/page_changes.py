"""Carrying a changed line of a page over to its task or record.

Each function raises Refusal for a change that has no place, which then goes to the inbox.
"""

import re

from memory_bank.bank.inputs import accept_line, accept_text
from memory_bank.bank.model import STATUSES, USUAL_STATUSES, Entry, Task, TaskState, record_type
from memory_bank.bank.page_edits import Line
from memory_bank.bank.page_text import entry_lines, has_sum, shown_summary, words_sum
from memory_bank.base.errors import Refusal
from memory_bank.records.changing import changed
from memory_bank.records.page_rendering import linker
from memory_bank.records.progress import note_progress
from memory_bank.records.rewording import reword_record, reword_task
from memory_bank.records.tasks import state_changes
from memory_bank.records.writer import Writer, save_and_index
from memory_bank.search import catalog

PRIVATE = " (private)"  # how the first release marked private lines on the team's pages
RECORD_LINE = (
    r"(?:\[(?P<name>.*?)\]\(\S*\)|(?P<private>.*?) \(private\)) · `(?P<id>[\w.-]+)`"
    r"(?: · (?P<status>[^—]*?))?(?: — (?P<summary>.*))?"
)


def task_now(writer: Writer, task_id: str) -> Task:
    found = catalog.tasks_with_id(writer.db, task_id)
    if len(found) != 1:
        raise Refusal("The task may be on another branch.")
    return found[0]


def set_state(writer: Writer, task: Task, state: TaskState) -> bool:
    """Whether that changed it."""
    if state == task.state:
        return False
    save_and_index(writer, state_changes(writer, {task: state}))
    note_progress(writer.ws, {task: state})
    return True


def set_words(writer: Writer, task: Task, words: str, old_sum: str) -> bool:
    """Whether that changed it. `old_sum` is of the words that the person had before them."""
    if task.scope == "private":
        words = words.removesuffix(PRIVATE)
    if words_sum(words) == words_sum(task.text):
        return False
    _require_unchanged(old_sum, [task.text, task.text + PRIVATE])
    reword_task(writer, task, accept_line(writer.ws, words, "task"))
    return True


def record_id(line: Line) -> str:
    listed = re.fullmatch(RECORD_LINE, line.words)
    return listed["id"] if listed else ""


def change_record(writer: Writer, line: Line, old_sum: str, *, long: bool) -> bool:
    """Whether it changed. A `long` line has the record's summary after its title and status."""
    ws = writer.ws
    listed = re.fullmatch(RECORD_LINE, line.words)
    entry = catalog.with_id(writer.db, listed["id"]) if listed else None
    if not listed or not entry:
        raise Refusal("The line names no record.")
    short_line, long_line = entry_lines(entry, linker(ws))
    current = (long_line if long else short_line).removeprefix("- ").rpartition(" <!--mb ")[0]
    if words_sum(current) == words_sum(line.words):
        return False
    _require_unchanged(old_sum, [current])

    name = re.sub(r"\\([][<])", r"\1", listed["name"] or listed["private"] or "")
    title = accept_line(ws, name.removeprefix(f"{entry.label} "), "title")
    new_by_old = {entry.title: entry.title if words_sum(title) == words_sum(entry.title) else title}
    old_summary = shown_summary(entry) if long else ""
    summary = accept_text(ws, listed["summary"])
    if words_sum(summary) != words_sum(old_summary):
        if entry.details.outcome or not summary or old_summary.endswith("…") != summary.endswith("…"):
            raise Refusal("The page shows only a part of the text.")
        new_by_old[old_summary.removesuffix("…")] = summary.removesuffix("…")
    status = _checked_status(entry, listed["status"] or "active")
    reword_record(writer, entry, new_by_old)
    if status != entry.status:
        save_and_index(writer, changed(entry, {"status": status}))
    return True


def _checked_status(entry: Entry, status: str) -> str:
    can_change = record_type(entry.type) and entry.is_whole_file
    if status == entry.status or (can_change and status in STATUSES.get(entry.type, USUAL_STATUSES)):
        return status
    raise Refusal("That status needs a command.")


def _require_unchanged(old_sum: str, current: list[str]) -> None:
    if not any(has_sum(words, old_sum) for words in current):
        raise Refusal("Someone else has changed it since the page was rendered.")

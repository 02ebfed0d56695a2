"""Turning the edits of a generated page into changes to the bank.

A generated line is compared with what it last said, and a difference changes its task or record. A new box
becomes a task, and other new text a record. Whatever is refused on the way goes to the inbox.
"""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches

from memory_bank.bank.compose import NewFile, compose
from memory_bank.bank.inputs import MAX_LINE_BYTES, MAX_TEXT_BYTES, accept_line, accept_text
from memory_bank.bank.model import UNFINISHED, Entry, RecordType, Task
from memory_bank.bank.page_buffers import Buffer, keep_buffer, last_buffer
from memory_bank.bank.page_edits import Line, Rendered, read_page
from memory_bank.bank.page_files import banks_with_pages, seal_in
from memory_bank.bank.page_text import bare_words, has_sum, words_sum
from memory_bank.bank.tasks import Box, item_text
from memory_bank.bank.workspace import Bank
from memory_bank.base import files, frontmatter
from memory_bank.base.encoding import decode
from memory_bank.base.errors import Refusal
from memory_bank.base.markdown import content_lines, counted, heading, shorten, size, summary_of
from memory_bank.base.names import derived_id
from memory_bank.base.redact import clean
from memory_bank.records.inbox import put_in_inbox
from memory_bank.records.page_changes import PRIVATE, change_record, record_id, set_state, set_words, task_now
from memory_bank.records.page_rendering import rendered_pages
from memory_bank.records.rewording import add_beside
from memory_bank.records.saving import Draft, changes_for, settle
from memory_bank.records.writer import Writer, save_and_index
from memory_bank.search import catalog

RECORD_TYPE_OF_PAGE: dict[str, RecordType] = {"lessons.md": "lesson"}


def take_in(writer: Writer, path: str, page: bytes) -> bool:
    """Whether the page's edits are now safe, in the bank or in the inbox."""
    ws = writer.ws
    folder, name = os.path.split(path)
    decoded = decode(page)
    if decoded.problem:
        ws.tell(f"The edits in {name} were not taken in: {decoded.problem}.")
        return False
    lines = read_page(decoded.text)
    bank = next((bank for bank in banks_with_pages(ws) if bank.root == folder), None)
    try:
        if bank:
            unplaced = _Intake(writer, bank, path, seal_in(decoded.text)).place(lines)
        else:  # left over on a branch that has no bank
            unplaced = [_as_typed(line) for line in lines if line.typed.strip() and not _is_as_rendered(line)]
        if unplaced:
            put_in_inbox(writer, name, unplaced)
    except (OSError, Refusal) as error:  # a sandbox may keep us out of the private bank
        ws.tell(f"Some edits in {name} were not taken in yet, and stay there: {error}", "edits-waiting")
        return False
    return True


class _Intake:
    def __init__(self, writer: Writer, bank: Bank, path: str, seal: str) -> None:
        self.writer = writer
        self.bank = bank
        self.path = path
        self.name = os.path.basename(path)
        self.last = last_buffer(bank, path, seal)
        self.buffer = Buffer(seal, lines=dict(self.last.lines), boxes={}, notes={})
        self.changed = 0
        self.added = 0
        self.saved_as = ""
        self.unplaced: list[str] = []

    def place(self, lines: list[Line]) -> list[str]:
        """Change the bank, and return what had no place in it."""
        writer = self.writer
        writer.lock(self.bank.scope)
        generated = self._generated_words(lines)
        for line in lines:
            if line.rendered:
                with self._or_to_inbox(_as_typed(line)):
                    self._compare(line, line.rendered)
        new = [line for line in lines if not line.rendered and (line.box or line.words not in generated)]
        if sum(size(line.typed) for line in new if line.words) > MAX_TEXT_BYTES:
            writer.ws.tell(f"The new text in {self.name} is over the limit of {MAX_TEXT_BYTES:,} bytes.")
            self.unplaced.append(_text(new))
        else:
            self._add_boxes(lines)
            text = _text([line for line in new if not line.box])
            with self._or_to_inbox(text):
                self._add_text(text)
        keep_buffer(self.bank, self.path, self.buffer)
        self._tell()
        return self.unplaced

    @contextmanager
    def _or_to_inbox(self, text: str) -> Iterator[None]:
        try:
            yield
        except Refusal:
            self.unplaced.append(text)

    def _generated_words(self, lines: list[Line]) -> set[str]:
        """Those of lines that lost their comments, as some editors and agents rewrite a page."""
        bare = {line.words for line in lines if line.words and not line.rendered and not line.box}
        if not bare:
            return set()
        writer = self.writer
        page = rendered_pages(writer.ws, writer.db, writer.settings, self.bank)[self.name].decode()
        generated = {bare_words(line.words) for line in read_page(page)}
        return {words for words in bare if bare_words(words) in generated}

    def _compare(self, line: Line, rendered: Rendered) -> None:
        key = rendered.task_id or record_id(line)
        last = self.last.lines.get(key, f"{rendered.checksum} {rendered.state}")
        old_sum, _, old_state = last.partition(" ")
        state = line.box.state if line.box else ""
        if state == old_state and has_sum(line.words, old_sum):
            return
        if not rendered.task_id:
            self.changed += change_record(self.writer, line, old_sum, long=self.name != "INDEX.md")
        elif line.box:
            self._change_task(key, line.box, old_state, old_sum)
        else:
            raise Refusal("The task has lost its box.")
        self.buffer.lines[key] = f"{words_sum(line.words)} {state}"

    def _change_task(self, task_id: str, box: Box, old_state: str, old_sum: str) -> None:
        writer = self.writer
        is_changed = box.state != old_state and set_state(writer, task_now(writer, task_id), box.state)
        if not has_sum(box.text, old_sum):
            is_changed |= set_words(writer, task_now(writer, task_id), box.text, old_sum)
        self.changed += is_changed

    def _add_boxes(self, lines: list[Line]) -> None:
        new = {number: line.box for number, line in enumerate(lines) if line.box and not line.rendered}
        earlier = {saved.partition(" ")[2]: task_id for task_id, saved in self.last.boxes.items()}
        typed = {box.text for box in new.values()}
        gone = {words: task_id for words, task_id in earlier.items() if words not in typed}
        ids = {number: line.rendered.task_id for number, line in enumerate(lines) if line.rendered}
        for number, box in new.items():
            if not box.text:
                continue
            with self._or_to_inbox(lines[number].typed):
                task_id = earlier.get(box.text) or gone.pop(_earlier_form(box.text, gone), "")
                if task_id and catalog.tasks_with_id(self.writer.db, task_id):
                    old_state, _, old_words = self.last.boxes[task_id].partition(" ")
                    self._change_task(task_id, box, old_state, words_sum(old_words))
                else:
                    task_id = self._add_task(box, *_neighbour(lines, ids, number))
                ids[number] = task_id
                self.buffer.boxes[task_id] = f"{box.state} {box.text}"

    def _add_task(self, typed: Box, neighbour_id: str, before: bool) -> str:
        writer = self.writer
        scope = "private" if typed.text.endswith(PRIVATE) else self.bank.scope
        box = Box(typed.state, item_text(accept_line(writer.ws, typed.text.removesuffix(PRIVATE), "task")))
        neighbour = task_now(writer, neighbour_id) if neighbour_id else None
        plan = neighbour if neighbour and neighbour.plan and neighbour.scope == scope else None
        among = catalog.tasks_of_plan(writer.db, plan.path) if plan else catalog.live_tasks(writer.db)
        if same := _task_with_words(among, box):
            if box.state != "open":
                self.changed += set_state(writer, same, box.state)
            return same.id
        self.added += 1
        if plan:
            return add_beside(writer, plan, box, before=before)
        record = settle(
            writer, Draft(box.text, type="task", scope=scope, status=box.state, names_branch=False)
        )
        save_and_index(writer, changes_for(writer.ws, record))
        return record.file.id

    def _add_text(self, typed: str) -> None:
        if not typed.strip():
            return
        if not content_lines(typed) or f"{PRIVATE} · " in typed:
            raise Refusal("Bare headings say nothing, and a private line stays private.")
        writer = self.writer
        text = accept_text(writer.ws, typed)
        title = _title(text, self.name)
        # After a kill, or with no .local, the origin still tells that this text is in the bank.
        origin = f"{self.name}#{derived_id(title, text)}"
        if same := catalog.linking_to(writer.db, "origin", origin):
            self.buffer.notes[same[0].id] = text
            return
        if entry := self._note_being_typed(text):
            header = frontmatter.parse(files.read_text(entry.path)).fields
            file = NewFile(entry.id, entry.path, compose({**header, "origin": origin}, title, text))
        else:
            kind = RECORD_TYPE_OF_PAGE.get(self.name, "note")
            draft = Draft(title, text, type=kind, scope=self.bank.scope, origin=origin, names_branch=False)
            file = settle(writer, draft).file
        save_and_index(writer, {file.path: file.data})
        self.buffer.notes[file.id] = text
        self.saved_as = writer.ws.shown(file.path)

    def _note_being_typed(self, text: str) -> Entry | None:
        """The record from the last save, if this text carries it on and nobody has changed it since."""
        db = self.writer.db
        for note_id, old in self.last.notes.items():
            entry = catalog.with_id(db, note_id)
            if entry and _has_grown(old, text) and catalog.text_of(db, entry).strip() == old.strip():
                return entry
        return None

    def _tell(self) -> None:
        done = []
        if self.changed:
            noun = "task" if self.name == "checklist.md" else "record"
            done.append(f"{counted(self.changed, noun)} changed")
        if self.added:
            done.append(f"{counted(self.added, 'task')} added")
        if self.saved_as:
            done.append(f"text saved as {self.saved_as}")
        if done:
            self.writer.ws.tell(f"Took in the edits of {self.name}: {', '.join(done)}.", "edits-taken")


def _is_as_rendered(line: Line) -> bool:
    state = line.box.state if line.box else ""
    return (
        line.rendered is not None
        and line.rendered.state == state
        and has_sum(line.words, line.rendered.checksum)
    )


def _as_typed(line: Line) -> str:
    if line.rendered and line.rendered.task_id:
        return f"{line.typed} (task {line.rendered.task_id})"
    return line.typed


def _text(lines: list[Line]) -> str:
    return re.sub(r"\n{4,}", "\n\n\n", "\n".join(line.typed for line in lines)).strip("\n")


def _neighbour(lines: list[Line], ids: Mapping[int, str], number: int) -> tuple[str, bool]:
    """The ID of the task that a new box stands beside, and whether the box comes before it."""
    # One of its own stage, or else the last one above it in its plan.
    searches = [
        (range(number - 1, -1, -1), 3),
        (range(number + 1, len(lines)), 3),
        (range(number, -1, -1), 2),
    ]
    for others, deepest_heading in searches:
        for other in others:
            if ids.get(other):
                return ids[other], other > number
            found = heading(lines[other].typed)
            if found and found[0] <= deepest_heading:
                break
    return "", False


def _earlier_form(words: str, gone: Mapping[str, str]) -> str:
    """Of the boxes that the last save had and this one lacks, the one that was being typed."""
    cut_short = [old for old in gone if words.startswith(old) or old.startswith(words)]
    return next(iter(cut_short or get_close_matches(words[:MAX_LINE_BYTES], gone, n=1)), "")


def _has_grown(old: str, new: str) -> bool:
    """Whether all that the old text said is still there, in its order."""
    words = iter(new.split())
    return all(any(word.startswith(old_word) for word in words) for old_word in old.split())


def _task_with_words(tasks: list[Task], box: Box) -> Task | None:
    """A page rewritten without its comments still means the tasks that it repeats."""
    wanted = bare_words(clean(box.text))
    same = [task for task in tasks if bare_words(task.text) == wanted]
    if unfinished := [task for task in same if task.state in UNFINISHED]:
        return unfinished[0]
    # An unticked box with the words of a finished task asks for it to be done again.
    if same and box.state not in UNFINISHED:
        return same[0]
    return None


def _title(text: str, page: str) -> str:
    shown = clean(text)
    first = heading(shown.strip().split("\n")[0])
    return shorten(first[1] if first else summary_of(shown), 100) or f"Edit of {page}"

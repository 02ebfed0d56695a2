"""The tasks of a bank's `tasks.md`, and of the files in its `tasks/`."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from memory_bank.bank.boilerplate import PLACEHOLDER
from memory_bank.bank.layout import is_markdown
from memory_bank.bank.model import Task, TaskState, task_state
from memory_bank.bank.plans import parse_plan
from memory_bank.bank.statuses import status_of
from memory_bank.bank.tasks import BULLET, read_box, with_ids
from memory_bank.base import files, frontmatter
from memory_bank.base.errors import Refusal
from memory_bank.base.frontmatter import Document
from memory_bank.base.markdown import heading, one_line, prose_lines, split_lines, strip_comments

INDEX_NAMES = ("_index.md", "index.md", "readme.md", "tasks.md")
FINISHED_FOLDERS = ("done", "completed", "archive", "archived")
STATUS_LABEL = r"(?i)(?:[-*] +)?\**(?:status|状态|статус|estado)\**[:：]\** *"
TASK_NUMBER = r"[A-Za-z]+(?:-[A-Za-z]+)?[-_]?\d+"
# What a heading over plain bullets, or a task's own status, begins with.
STATE_WORDS: dict[TaskState, str] = {
    "done": r"done|completed?|finished|closed|recently completed|已完成|完成|готово|выполнен|completad",
    "skipped": r"abandoned|cancell?ed|dropped|已放弃",
    "doing": r"in[ _-]progress|doing|active$|(active|current) tasks?$|进行中|в работе|en progreso",
    "paused": r"blocked|on hold|paused|deferred",
    "open": r"pending|to[ -]?do|open( tasks)?$|backlog|planned|upcoming|not started|next|"
    r"待办|待处理|pendiente",
}
WRITTEN_STATES: dict[TaskState, str] = {
    "open": "Pending",
    "doing": "In Progress",
    "paused": "Blocked",
    "done": "Completed",
    "skipped": "Abandoned",
}


def holds_tasks(parts: Sequence[str]) -> bool:
    """`parts` is the file's path within its bank."""
    return parts[0].lower() in ("tasks.md", "tasks") and "template" not in parts[-1].lower()


def state_of_file(document: Document, parts: Sequence[str]) -> TaskState | None:
    """None unless the whole file is one task, which it shows by having a status."""
    if parts[-1].lower() in INDEX_NAMES:
        return None
    written = document.text("status")
    if not written and (place := _status_line(document.body)):
        number, label = place
        written = document.body.split("\n")[number - 1].removeprefix(label)
    if not written:
        return None
    if is_put_away(parts):
        return "done"
    return _state_in(written) or task_state(status_of("task", written))


def is_put_away(parts: Sequence[str]) -> bool:
    return any(folder.lower() in FINISHED_FOLDERS for folder in parts[:-1])


def with_state(text: str, state: TaskState) -> str:
    """The file of one task, with its status changed where it stands."""
    place = _status_line(text)
    if place is None or frontmatter.parse(text).fields.keys() & {"status", "id"}:
        return frontmatter.update(text, {"status": state})
    number, label = place
    lines = split_lines(text)
    old = lines[number - 1]
    written = re.match(r"[^,(|\r\n]*?(?= [-–—] |\s*[,(|]|\s*$)", old.removeprefix(label))
    rest = old[len(label) + (written.end() if written else 0) :]
    lines[number - 1] = label + WRITTEN_STATES[state] + rest
    return "".join(lines)


def _status_line(text: str) -> tuple[int, str] | None:
    """Its number and what precedes the status on it. One in a later section is a subtask's."""
    sections = 0
    is_under_heading = False
    for number, line in prose_lines(text):
        if found := heading(line):
            is_under_heading = bool(re.fullmatch(STATUS_LABEL, f"{found[1]}:"))
            sections += found[0] > 1 and not is_under_heading
        elif sections > 1:
            break
        elif label := re.match(STATUS_LABEL, line):
            return number, label[0]
        elif is_under_heading and line.strip() and not read_box(line):
            return number, ""
    return None


def _state_in(words: str) -> TaskState | None:
    bare = re.sub(r"^[\W\d_]+|\W+$", "", words.lower())
    return next((state for state, pattern in STATE_WORDS.items() if re.match(pattern, bare)), None)


def listed_tasks(document: Document, owner: str, path: str) -> list[Task]:
    """Its check boxes, and its plain bullets under a heading such as "Pending"."""
    tasks = parse_plan(document, owner, path).tasks + list(_plain_tasks(document, owner, path))
    in_folder = os.path.basename(os.path.dirname(path)).lower() == "tasks"
    if in_folder and os.path.basename(path).lower() in INDEX_NAMES:
        filed = set(_numbers_with_files(os.path.dirname(path)))
        tasks = [task for task in tasks if _number_of(task.text) not in filed]
    tasks = [task for task in tasks if not re.match(PLACEHOLDER, task.text)]
    return sorted(tasks, key=lambda task: task.line)


def _plain_tasks(document: Document, owner: str, path: str) -> Iterator[Task]:
    """Each has the ID that it will have with a box, which ticking gives it."""
    lines = strip_comments(document.body).split("\n")
    found: list[Task] = []
    stage = ""
    for number, line in prose_lines("\n".join(lines)):
        if title := heading(line):
            stage = title[1] if title[0] > 1 else ""
        bullet = re.match(BULLET, line)
        state = _state_in(stage)
        if not bullet or not state or line[0].isspace() or read_box(line):
            continue
        boxed = [f"- [ ] {line[bullet.end() :]}", *lines[number : number + 20]]
        is_remark = re.match(
            r"(?i)\W*(none\b|no .*tasks?\b|n/a|$)|\*\*[^*]+(:\*\*|\*\*:)", line[bullet.end() :]
        )
        if not is_remark:
            for task in parse_plan(Document({}, "\n".join(boxed)), owner, path).tasks[:1]:
                found.append(task._replace(state=state, stage=stage, line=document.body_line + number - 1))
    ids = with_ids((("", one_line(task.text)) for task in found), owner)
    return (task._replace(id=task_id) for task, task_id in zip(found, ids, strict=True))


def _number_of(text: str) -> str:
    number = re.match(rf"\W*({TASK_NUMBER})", text)
    return re.sub(r"[-_]", "", number[1].lower()) if number else ""


def _numbers_with_files(folder: str) -> Iterator[str]:
    """Of the tasks that have a file of their own, which an index only repeats."""
    for parent, _, names in os.walk(folder):
        for name in names:
            path = os.path.join(parent, name)
            if is_markdown(name) and _number_of(name) and not os.path.islink(path):
                with suppress(OSError, Refusal):
                    if state_of_file(frontmatter.parse(files.read_text(path)), [name]):
                        yield _number_of(name)

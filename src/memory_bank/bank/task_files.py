"""The tasks of a bank's `tasks.md`, and of the files in its `tasks/`."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import takewhile

from memory_bank.bank.boilerplate import PLACEHOLDER
from memory_bank.bank.layout import is_markdown
from memory_bank.bank.model import Task, TaskState, task_state
from memory_bank.bank.plans import parse_plan
from memory_bank.bank.statuses import status_of
from memory_bank.bank.tasks import BOXES, BULLET, ID_COMMENT, read_box, set_mark
from memory_bank.base import files, frontmatter
from memory_bank.base.errors import Refusal
from memory_bank.base.frontmatter import Document
from memory_bank.base.markdown import heading, prose_lines, split_lines, strip_comments

INDEX_NAMES = ("_index.md", "index.md", "readme.md", "tasks.md")
FINISHED_FOLDERS = ("done", "completed", "archive", "archived")
STATUS_LABEL = r"(?i)(?:[-*] +)?\**(?:status|状态|статус|estado)\**[:：]\** *"
TASK_NUMBER = r"[A-Za-z]+(?:-[A-Za-z]+)?[-_]?\d+"
CELL_BORDER = r"(?<!\\)\|"
REMARK = r"(?i)\W*(none\b|no .*tasks?\b|n/a|$)|\*\*[^*\d]+(:\*\*|\*\*:)"  # or a field: "**Owner:** …"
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
    """Its check boxes, its plain bullets under a heading such as "Pending", and rows with a status."""
    tasks = parse_plan(document._replace(body=_with_boxes(document.body)), owner, path).tasks
    in_folder = os.path.basename(os.path.dirname(path)).lower() == "tasks"
    if in_folder and os.path.basename(path).lower() in INDEX_NAMES:
        filed = set(_numbers_with_files(os.path.dirname(path)))
        tasks = [task for task in tasks if _number_of(task.text) not in filed]
    return [task for task in tasks if not re.match(PLACEHOLDER, task.text)]


def _with_boxes(body: str) -> str:
    """Its other tasks written as check boxes, on the same lines. A bullet keeps its ID once it is ticked."""
    lines = body.split("\n")
    stage = ""
    columns: list[str] = []
    for number, line in prose_lines(strip_comments(body)):
        if title := heading(line):
            stage = title[1] if title[0] > 1 else ""
        written_id = re.search(ID_COMMENT, lines[number - 1])
        comment = written_id[0] if written_id else ""
        if line.startswith("|"):
            cells = [cell.strip() for cell in re.split(CELL_BORDER, line)]
            columns = columns or cells
            lines[number - 1] = _row_as_box(columns, cells) + comment
            continue
        columns = []
        bullet = re.match(BULLET, line)
        state = _state_in(stage)
        if bullet and state and not line[0].isspace() and not read_box(line):
            words = line[bullet.end() :]
            if not re.match(REMARK, words):
                lines[number - 1] = f"{bullet[0]}{BOXES[state]} {words}{comment}"
    return "\n".join(lines)


def _row_as_box(columns: list[str], cells: list[str]) -> str:
    """Nothing, unless the table has a status column and this row a known status."""
    place = _status_column(columns)
    if place is None or place >= len(cells) or not (state := _state_of_cell(cells[place])):
        return ""
    words = [cell for number, cell in enumerate(cells) if cell and number != place]
    is_numbered = bool(words) and re.fullmatch(rf"\W*({TASK_NUMBER}|[\d.]+)\W*(\(.*\))?", words[0])
    return f"- {BOXES[state]} {' '.join(words[:2] if is_numbered else words[:1])}"


def _status_column(columns: list[str]) -> int | None:
    named = (number for number, name in enumerate(columns) if re.fullmatch(STATUS_LABEL, f"{name.strip()}:"))
    return next(named, None)


def _state_of_cell(cell: str) -> TaskState | None:
    box = read_box(f"- {cell}")
    return _state_in(cell) or (box.state if box else None)


def with_state_on_line(text: str, line: int, state: TaskState) -> str:
    """The text with one listed task changed: its mark, or the status in its table row."""
    lines = split_lines(text)
    if not lines[line - 1].startswith("|"):
        return set_mark(text, line, state)
    *_, header = takewhile(lambda row: row.startswith("|"), reversed(lines[:line]))
    cells = re.split(CELL_BORDER, lines[line - 1])
    if place := _status_column(re.split(CELL_BORDER, header)):
        cells[place] = cells[place].replace(cells[place].strip(), WRITTEN_STATES[state])
    lines[line - 1] = "|".join(cells)
    return "".join(lines)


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

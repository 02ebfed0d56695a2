"""Finding what a person changed in a generated page."""

import re
from typing import NamedTuple

from memory_bank.bank.model import TaskState
from memory_bank.bank.page_files import SEAL
from memory_bank.bank.page_text import checksum
from memory_bank.bank.tasks import BULLET, ITEM, Box, read_box
from memory_bank.base.markdown import plain_newlines, prose_lines

RENDERED = r" ?<!--\s?mb ([0-9a-f]{6})(?: (\S+) ([a-z]+))?\s?-->"
CONFLICT_MARKER = r"(<{7}|\|{7}|={7}|>{7})( |$)"


class PageEdits(NamedTuple):
    marks: dict[str, TaskState]  # the new state by task ID
    boxes: list[Box]  # the new ones
    text: str  # every other new or changed line, word for word


class _Rendered(NamedTuple):
    """What the comment at the end of a generated line says about it."""

    checksum: str
    task_id: str  # empty unless the line is a task
    state: str


def find_edits(page: str) -> PageEdits:
    marks: dict[str, TaskState] = {}
    boxes: list[Box] = []
    kept: list[str] = []
    in_prose = {number for number, _ in prose_lines(page)}
    in_conflict = "<<<<<<<" in page
    for number, whole in enumerate(plain_newlines(page).split("\n"), 1):
        line = re.sub(rf"{RENDERED}|{SEAL}\w+ -->", "", whole)
        if not line.strip() or (in_conflict and re.match(CONFLICT_MARKER, line)):
            kept.append("")
            continue
        box = read_box(line)
        if comment := re.search(RENDERED, whole):
            rendered = _Rendered(*comment.groups(""))
            if rendered.task_id and box and box.state != rendered.state:
                marks[rendered.task_id] = box.state
            kept.append("" if _has_same_words(line, rendered) else line)
        elif box and box.text and number in in_prose and "<!--" not in line:
            boxes.append(box)
        else:
            kept.append(line)
    text = re.sub(r"\n{4,}", "\n\n\n", "\n".join(kept)).strip("\n")
    return PageEdits(marks, boxes, text)


def _has_same_words(line: str, rendered: _Rendered) -> bool:
    if not rendered.task_id:
        return checksum(re.sub(f"^{BULLET}", "", line)) == rendered.checksum
    item = re.match(ITEM, line)
    return item is not None and checksum(item[3]) == rendered.checksum

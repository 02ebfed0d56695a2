"""Finding what a person changed in a generated page."""

import re
from typing import NamedTuple

from memory_bank.bank.model import TaskState
from memory_bank.bank.page_text import SEAL, checksum
from memory_bank.bank.tasks import BULLET, ITEM, read_box
from memory_bank.base.markdown import plain_newlines, prose_lines

RENDERED = r" ?<!--\s?mb ([0-9a-f]{6})(?: (\S+) ([a-z]+))?\s?-->"
CONFLICT_MARKER = r"(<{7}|\|{7}|={7}|>{7})( |$)"


class PageEdits(NamedTuple):
    marks: dict[str, TaskState]  # the new state by task ID
    boxes: list[tuple[TaskState, str]]  # the state and text of each new box
    text: str  # every other new or changed line, word for word


def find_edits(page: str) -> PageEdits:
    marks: dict[str, TaskState] = {}
    boxes: list[tuple[TaskState, str]] = []
    kept: list[str] = []
    in_prose = {number for number, _ in prose_lines(page)}
    in_conflict = "<<<<<<<" in page
    for number, whole in enumerate(plain_newlines(page).split("\n"), 1):
        rendered = re.search(RENDERED, whole)
        line = re.sub(rf"{RENDERED}|{SEAL}\w+ -->", "", whole)
        if not line.strip() or (in_conflict and re.match(CONFLICT_MARKER, line)):
            kept.append("")
            continue
        box = read_box(line)
        if rendered and rendered[2] and box and box[0] != rendered[3]:
            marks[rendered[2]] = box[0]
        item = re.match(ITEM, line) if rendered and rendered[2] else None
        words = item[3] if item else re.sub(f"^{BULLET}", "", line)
        if rendered and checksum(words) == rendered[1] and (item or not rendered[2]):
            kept.append("")
        elif box and box[1] and not rendered and number in in_prose and "<!--" not in line:
            boxes.append(box)
        else:
            kept.append(line)
    return PageEdits(marks, boxes, re.sub(r"\n{4,}", "\n\n\n", "\n".join(kept)).strip("\n"))

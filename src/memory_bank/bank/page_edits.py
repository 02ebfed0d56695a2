"""Reading a generated page that a person or a formatter has been at."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memory_bank.bank.page_text import has_sum, words_sum
from memory_bank.bank.tasks import BULLET, Box, read_box
from memory_bank.bank.workspace import SEAL
from memory_bank.base.markdown import heading, one_line, plain_newlines, prose_lines

# An editor may wrap a line inside its comment, in a quotation too.
RENDERED = r" ?<!--[\s>]*mb[\s>]+([0-9a-f]{6})(?:\s+([\w.-]+)\s+([a-z]+))?[\s>]*-->"
CONFLICT_MARKER = r"(?m)^(<{7}|\|{7}|={7}|>{7})( .*)?$"


class Rendered(NamedTuple):
    """What the comment at the end of a generated line says about it."""

    checksum: str
    task_id: str  # empty unless the line is a task
    state: str


class Line(NamedTuple):
    """A list item, heading or paragraph, however it is wrapped."""

    typed: str  # as it stands, without our comment
    words: str  # on one line, without its bullet and box
    box: Box | None
    rendered: Rendered | None  # None if it is new


def read_page(page: str) -> list[Line]:
    text = re.sub(rf"{SEAL}\w+ -->", "", plain_newlines(page))
    text = re.sub(RENDERED, lambda comment: f" <!--mb {' '.join(filter(None, comment.groups()))}-->", text)
    if "<<<<<<<" in text:
        text = re.sub(CONFLICT_MARKER, "", text)
    return _with_comments_returned(list(_lines(text)))


def _lines(text: str) -> Iterator[Line]:
    in_prose = {number for number, _ in prose_lines(text)}
    rows: list[str] = []
    is_prose = True
    for number, row in enumerate(text.split("\n"), 1):
        if rows and not _carries_on(rows[-1], row):
            yield from _read(rows, is_prose)
            rows = []
        if not rows:
            is_prose = number in in_prose
        rows.append(row)
    yield from _read(rows, is_prose)


def _carries_on(above: str, row: str) -> bool:
    if not above.strip() or not row.strip() or "<!--mb " in above or heading(above):
        return False
    if row.startswith(">"):
        return above.startswith(">")
    return not heading(row) and not re.match(BULLET, row) and not read_box(row)


def _read(rows: list[str], is_prose: bool) -> Iterator[Line]:
    if comment := re.search(RENDERED, rows[-1]):
        yield _line(re.sub(RENDERED, "", "\n".join(rows)), Rendered(*comment.groups("")))
        return
    # Only what is indented belongs to a new box.
    end = next((number for number, row in enumerate(rows) if number and not row[0].isspace()), len(rows))
    item = _line("\n".join(rows[:end]), None)
    if is_prose and item.box and "<!--" not in item.typed:
        yield item
        rows = rows[end:]
    if rows:
        yield _line("\n".join(rows), None)._replace(box=None)


def _line(typed: str, rendered: Rendered | None) -> Line:
    joined = one_line(typed.replace("\n>", "\n") if typed.startswith(">") else typed)
    box = read_box(re.sub(rf"^({BULLET})\\\[(.?)\\?\]", r"\1[\2]", f"{joined} "))
    is_task = rendered is None or bool(rendered.task_id)
    if box and is_task:
        return Line(typed, box.text, box, rendered)
    return Line(typed, re.sub(f"^{BULLET}", "", joined), None, rendered)


def _with_comments_returned(lines: list[Line]) -> list[Line]:
    """A comment belongs to the line that still has its words, if there is one.

    Copying a line, or pressing Enter just before its comment, leaves the comment on a new line.
    """
    reworded = {
        number: line.rendered
        for number, line in enumerate(lines)
        if line.rendered and not has_sum(line.words, line.rendered.checksum)
    }
    if not reworded:
        return lines
    by_words = {(words_sum(line.words), line.rendered): number for number, line in enumerate(lines)}
    for number, rendered in reworded.items():
        owner = by_words.get((rendered.checksum, rendered), by_words.get((rendered.checksum, None)))
        if owner is not None:
            lines[owner] = lines[owner]._replace(rendered=rendered)
            lines[number] = _line(lines[number].typed, None)
    return lines

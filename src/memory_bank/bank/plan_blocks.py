"""A plan's lines, grouped: its headings, its list items with what is written under them, and the rest."""

import re
from collections.abc import Iterator, Sequence

from memory_bank.bank.tasks import BULLET
from memory_bank.base.light_typing import Literal, NamedTuple
from memory_bank.base.markdown import heading, prose_lines

Label = Literal["check", "evidence"]

# How a line under an item begins, after its bullet if it has one. The rest is its value.
LABELS: dict[Label, str] = {
    "check": r"(?i)[*_]{0,2}checks?[*_]{0,2} ?[:：][*_]{0,2}",
    "evidence": r"Judged met(?= \(|\s*$)",
}
COMMAND = r"(`+)(?!`)((?:(?!\1).)+)\1[.。;]?\s*(?:<!--[^>]*>)?"
MOST_WRAPPED_LINES = 100
UNDERLINE = r" {0,3}(={2,}|-{2,})\s*"
# What starts like a check box, however it is typed. "[1]" is a reference, and "[a](b)" a link.
BOX_LIKE = (
    r"[\s>]*(?:(?:[-*+•–—]|\d{1,4}[.)]|\\-)\s*)?[*_]{0,2}"
    r"(?:\\?[\[［【]\s*(?:[^\s\d\]]\ufe0f?\s*)?\\?[\]］】](?![(\[:])|[☐⬜□])\s*\S"
)


class Line(NamedTuple):
    number: int  # in the file
    text: str


class Heading(NamedTuple):
    number: int
    level: int
    title: str
    is_underlined: bool = False


class SubLine(NamedTuple):
    """A labelled line, such as `Check: …`. It belongs to the item before it."""

    number: int
    label: Label
    parts: list[str]  # what follows the label, line by line

    @property
    def value(self) -> str:
        """On one line. A backslash that carried a command over goes with its line break."""
        *carried, last = (part.strip() for part in self.parts)
        return " ".join([*(re.sub(r"\s+\\$", "", part) for part in carried), last]).strip()


class Item(NamedTuple):
    """A bullet, at any depth."""

    number: int
    lines: list[str]  # its own, and those that its words wrap onto
    # The same and any sub-line with no bullet: IDs are derived from these, and must stay as they are.
    run_on: list[str]


Block = Heading | Item | SubLine | Line


def blocks(body: str, first_number: int) -> list[Block]:
    lines = [Line(first_number + offset - 1, text) for offset, text in prose_lines(body)]
    found: list[Block] = []
    for index, line in enumerate(lines):
        last = found[-1] if found else None
        if title := heading(line.text):
            found.append(Heading(line.number, *title))
        elif _is_underline(found, line):
            level = 1 if "=" in line.text else 2
            found[-1] = Heading(
                lines[index - 1].number, level, lines[index - 1].text.strip(), is_underlined=True
            )
        elif sub_line := _sub_line(line):
            found.append(sub_line)
        elif re.match(BULLET, line.text):
            found.append(Item(line.number, [line.text], [line.text, *_run_on(lines, index + 1)]))
        elif isinstance(last, SubLine) and _carries_on(last, line.text):
            last.parts.append(line.text)
        elif isinstance(last, Item) and is_wrapped(line.text) and not re.match(BOX_LIKE, line.text):
            last.lines.append(line.text)
        else:
            found.append(line)
    return found


def is_wrapped(line: str) -> bool:
    """Whether it carries on the item above it."""
    return line[:1].isspace() and bool(line.strip()) and not re.match(BULLET, line)


def _run_on(lines: Sequence[Line], start: int) -> Iterator[str]:
    for index in range(start, len(lines)):
        text = lines[index].text
        if not is_wrapped(text) or heading(text):
            return
        yield text


def _is_underline(above: Sequence[Block], line: Line) -> bool:
    """Whether it makes a heading of the line above, which has to be a paragraph by itself."""
    if not above or not re.fullmatch(UNDERLINE, line.text):
        return False
    title = above[-1]
    if not isinstance(title, Line) or not title.text[:1].strip() or re.match(BOX_LIKE, title.text):
        return False
    before = above[-2] if len(above) > 1 else None
    return not (isinstance(before, Line) and before.text.strip())


def _sub_line(line: Line) -> SubLine | None:
    words = re.sub(f"^{BULLET}", "", line.text).lstrip()
    for label, pattern in LABELS.items():
        if start := re.match(pattern, words):
            value = words[start.end() :]
            # At the margin, "- Check: totals are right" is an item of its own.
            if line.text[0].isspace() or value.lstrip().startswith("`"):
                return SubLine(line.number, label, [value])
    return None


def _carries_on(sub_line: SubLine, text: str) -> bool:
    if not text.strip() or len(sub_line.parts) >= MOST_WRAPPED_LINES:
        return False
    if sub_line.label == "check":
        if re.fullmatch(COMMAND, sub_line.value):  # a remark may follow it, but no second command
            return text.lstrip().startswith("`")
        if sub_line.value.startswith("`"):  # a formatter does not indent the rest of a span that it breaks
            return True
    return is_wrapped(text) and not re.match(BOX_LIKE, text)


def unclosed_at(body: str, first_number: int) -> int:
    """The line of a code fence or a comment that never ends and so hides the rest, or 0."""
    text = body + "\n"
    last_read = max((offset for offset, _ in prose_lines(text)), default=0)
    total = len(re.findall(r"\r\n|\r|\n", text)) + 1
    return 0 if last_read == total else first_number + last_read

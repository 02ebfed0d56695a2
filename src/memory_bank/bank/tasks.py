"""Check boxes: reading their marks, and changing one without touching another byte."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from memory_bank.bank.model import TaskState
from memory_bank.base.light_typing import NamedTuple
from memory_bank.base.markdown import one_line, split_lines, strip_comments
from memory_bank.base.names import derived_id

BOXES: dict[TaskState, str] = {
    "open": "[ ]",
    "doing": "[~]",
    "paused": "[>]",
    "done": "[x]",
    "skipped": "[-]",
}
EMOJI: dict[TaskState, str] = {"open": "⬜", "doing": "🔄", "paused": "⏸", "done": "✅", "skipped": "⏭"}
STATES: dict[str, TaskState] = {
    **{mark: state for marks in (BOXES, EMOJI) for state, mark in marks.items()},
    **dict.fromkeys(("[]", "[\u00a0]", "[\u3000]", "☐"), "open"),
    "[/]": "doing",
    **dict.fromkeys(("[X]", "[х]", "[✓]", "[√]", "☑", "✔"), "done"),
}
BULLET = r"\s*(?:[-*+•]|\d{1,4}[.)])\s"
# Only the mark that starts the item counts, and "[x](address)" is a link.
ITEM = rf"({BULLET}\s*)((?:{'|'.join(map(re.escape, STATES))})\ufe0f?)(?!\()(.*)"
ID_COMMENT = r"<!-- id:([\w-]{1,40}) -->"


class Box(NamedTuple):
    state: TaskState
    text: str


def read_box(line: str) -> Box | None:
    """None for a line that is not a check box."""
    match = re.match(ITEM, line)
    if not match:
        return None
    mark = match[2].rstrip("\ufe0f")
    return Box(STATES[mark], one_line(strip_comments(match[3])))


def with_ids(items: Iterable[tuple[str, str]], owner: str) -> Iterator[str]:
    """An ID for each (line, text): the one in its comment, or else one made from its owner and its words."""
    seen: Counter[str] = Counter()
    for line, text in items:
        written = re.search(ID_COMMENT, line)
        key = written[1] if written else text
        seen[key] += 1
        if written and seen[key] == 1:
            yield key
        else:  # a line copied along with its comment is a new task too
            yield derived_id(owner, key, str(seen[key]))


def item_text(text: str) -> str:
    """Text made safe for one list item."""
    return one_line(text).replace("<!--", "&lt;!--")


def set_mark(text: str, line: int, state: TaskState) -> str:
    """The text with one item's mark changed, in the style that the item already has."""
    lines = split_lines(text)
    old = lines[line - 1]
    if match := re.match(ITEM, old):
        mark = BOXES[state] if match[2].startswith("[") else EMOJI[state]
        lines[line - 1] = old[: match.start(2)] + mark + old[match.end(2) :]
    else:
        lines[line - 1] = re.sub(f"^{BULLET}", lambda bullet: f"{bullet[0]}{BOXES[state]} ", old)
    return "".join(lines)

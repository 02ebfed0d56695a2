"""The labelled lines of a conversation's record."""

from enum import StrEnum

ANSWERING = " (answering: "
TODO_MARKS = {"done": "[x]", "doing": "[~]", "open": "[ ]"}


class Part(StrEnum):
    """The label that starts a line. Records on users' disks hold these words."""

    REQUEST = "Latest request"
    REPLIES_TO = "It replies to the agent's"
    BEFORE = "Just before it, the agent said"
    CHOSE_SINCE = "The user has since chosen"
    FOUND = "The agent then said"
    STOPPED_AT = "Stopped at"
    LAST_SAID = "The agent last said"
    STEPS = "Its last steps after that"
    TODOS = "To-do"
    PLAN = "Approved plan"
    FILES = "Files changed"
    TEST = "Last test"
    FAILING = "Open failure"
    PULL_REQUEST = "Pull request last named"
    CURED = "Cured"
    UNREAD = "Not read yet"
    NOT_KEPT = "Not kept"
    SAID = "The user said"
    CHOSE = "The user chose"
    # Only the first release wrote these.
    GOAL = "Goal"
    LAST_ASKED = "Last asked"
    TRIED = "Tried"
    INSISTED = "The user insisted"
    RAN = "Ran"
    ALSO_ASKED = "Also asked"


Lines = list[tuple[Part, str]]


def read_lines(body: str) -> Lines:
    """In today's parts, whichever release wrote the record."""
    parts = {part.value: part for part in Part}
    lines: Lines = []
    for line in body.split("\n"):
        label, _, text = line.removeprefix("- ").partition(": ")
        if label in parts:
            lines.append((parts[label], text))
    return _from_first_release(lines) if texts_of(lines, Part.GOAL) else lines


def texts_of(lines: Lines, *parts: Part) -> list[str]:
    return [text for part, text in lines if part in parts]


def _from_first_release(lines: Lines) -> Lines:
    """Its failures are left out: it took a status behind a pipe at its word."""
    asked = [text for part in (Part.GOAL, Part.ALSO_ASKED, Part.LAST_ASKED) for text in texts_of(lines, part)]
    last = texts_of(lines, Part.LAST_ASKED) or texts_of(lines, Part.GOAL)
    earlier = [text for text in [*asked, *texts_of(lines, Part.INSISTED)] if text not in last[0]]
    kept = [(part, text) for part, text in lines if part in (Part.STOPPED_AT, Part.FILES)]
    return [(Part.REQUEST, last[0]), *kept, *((Part.SAID, text) for text in earlier)]

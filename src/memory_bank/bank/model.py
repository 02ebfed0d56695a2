"""What the bank's files look like to the rest of the program."""

import json
from typing import Any, NamedTuple

RECORD_TYPES = (
    "note",
    "decision",
    "obstacle",
    "api",
    "pattern",
    "context",
    "lesson",
    "idea",
    "hypothesis",
    "task",
)
ENTRY_TYPES = (
    *RECORD_TYPES,
    "plan",
    "session",
    "experiment",
    "report",
    "page",
    "map",
    "conversation",
    "daily",
)
PLAN_TYPES = ("feature", "fix", "refactor", "experiment")
# The first is what a new record gets.
STATUSES = {
    "decision": ("accepted", "proposed", "rejected", "deprecated", "superseded"),
    "hypothesis": ("open", "testing", "confirmed", "refuted", "inconclusive", "superseded"),
    "idea": ("open", "planned", "done", "declined", "superseded"),
    "task": ("open", "doing", "paused", "done", "skipped"),
    "experiment": ("running", "confirmed", "refuted", "inconclusive", "abandoned"),
}
# These have no label and no statuses of their own, so a record can change among them.
PLAIN_TYPES = tuple(kind for kind in RECORD_TYPES if kind not in STATUSES)
USUAL_STATUSES = ("active", "resolved", "deprecated", "superseded")
LABEL_PREFIXES = {"decision": "ADR", "hypothesis": "H", "experiment": "EXP"}

LABEL = r"\W{0,4}((?:ADR|H|EXP|I|L|F|AGR|Q)-\d{1,5})\b[\s*:：.—–-]*"
OUTDATED = r"(?<!`)\[SUPERSEDED: \d"  # memory-bank-skill's mark

UNFINISHED = ("doing", "open", "paused")


class Entry(NamedTuple):
    """A record, plan, session or page, or one entry of a long file."""

    id: str
    scope: str
    path: str
    line: int
    type: str
    status: str
    title: str
    summary: str = ""
    tags: str = ""  # separated by spaces
    created: str = ""
    time: float = 0.0
    label: str = ""
    expires: str = ""
    archived: bool = False
    extra: str = "{}"  # JSON, decoded only for the few entries that a command looks into

    @property
    def details(self) -> dict[str, Any]:
        """The fields that only some types have."""
        return dict(json.loads(self.extra))

    @property
    def is_whole_file(self) -> bool:
        return "end" not in self.details

    @property
    def name(self) -> str:
        return f"{self.label} {self.title}" if self.label else self.title


class Task(NamedTuple):
    id: str
    text: str
    state: str
    path: str
    line: int  # 0 for a loose task, whose state is its record's status
    stage: str = ""
    plan: str = ""  # the plan's ID
    scope: str = ""


class Item(NamedTuple):
    entry: Entry
    text: str  # cleaned for showing
    text_line: int  # the line of the file at which the text starts
    links: list[tuple[str, str]]  # (kind, target), for look-ups


class ParsedFile(NamedTuple):
    items: list[Item]
    tasks: list[Task]
    problem: str = ""

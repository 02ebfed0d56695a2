"""What the bank's files look like to the rest of the program.

The closed sets are Literal types and not enums: their values come back from the index and from JSON as
plain text, and mypy still refuses a word that is not in the set.
"""

import json
from collections.abc import Sequence

from memory_bank.bank.scopes import Scope, scope_name
from memory_bank.base.light_typing import Literal, NamedTuple, get_args

RecordType = Literal[
    "note", "decision", "obstacle", "api", "pattern", "context", "lesson", "idea", "hypothesis", "task"
]
EntryType = Literal[
    RecordType, "plan", "session", "experiment", "report", "page", "map", "conversation", "daily"
]
TaskState = Literal["open", "doing", "paused", "done", "skipped"]
LinkKind = Literal[
    "link",  # a Markdown link, to a path
    "wiki",  # a [[wikilink]], to a name
    "alias",  # another name that a wikilink may use for this entry
    "supersedes",
    "supersedes-there",  # said by a record of another worktree
    "hypothesis",
    "origin",
    "branch",
    "continues",  # a thread that a session carried on
    "conversation",  # the one that wrote a session
    "code",  # a cited path
    "code-name",  # a cited file's name, by which it is found after a move
    "code-word",  # each way in which someone may search for the cited code
    "about",  # a file or folder that a record is about
    "about-glob",
    "error-phrase",  # an error that it quotes, which a line of output may hold
    "error-line",  # its title or a quoted sentence, which a line of output may be
    "error-told",  # a stretch of its prose, which may end with a line's message
    "error-code",  # such as EADDRINUSE, in its title or keys
    "content",  # the checksum of another tool's file that is read in place
    "copy-of",  # the checksum of the file that was imported
]
Link = tuple[LinkKind, str]
ProblemCode = Literal["unreadable", "encoding", "front-matter", "conflict"]

RECORD_TYPES: tuple[RecordType, ...] = get_args(RecordType)
ENTRY_TYPES: tuple[EntryType, ...] = get_args(EntryType)
TASK_STATES: tuple[TaskState, ...] = get_args(TaskState)
UNFINISHED: tuple[TaskState, ...] = ("doing", "open", "paused")
# A plan's `Entry.status` is "open", "conflicted" or one of these, whose tasks are offered to nobody.
PLAN_AT_REST = ("paused", "dropped", "closed")
PLAN_TYPES = ("feature", "fix", "refactor", "experiment")

VERDICTS = ("confirmed", "refuted", "inconclusive")  # what settles an experiment and its hypothesis

# People may write any status. These are the usual ones, and the first is what a new record gets.
STATUSES: dict[EntryType, tuple[str, ...]] = {
    "decision": ("accepted", "proposed", "rejected", "deprecated", "superseded"),
    "hypothesis": ("open", "testing", *VERDICTS, "superseded"),
    "idea": ("open", "planned", "done", "declined", "superseded"),
    "task": TASK_STATES,
    "experiment": ("running", *VERDICTS, "abandoned"),
}
USUAL_STATUSES = ("active", "resolved", "deprecated", "superseded")
# These have no label and no statuses of their own, so a record can change among them.
PLAIN_TYPES = tuple(kind for kind in RECORD_TYPES if kind not in STATUSES)
USUAL_PRIORITY = 2
LABEL_PREFIXES: dict[EntryType, str] = {"decision": "ADR", "hypothesis": "H", "experiment": "EXP"}

LABEL = r"\W{0,4}((?:ADR|H|EXP|I|L|F|AGR|Q)-\d{1,5})\b[\s*:：.—–-]*"
OUTDATED = r"(?<!`)\[SUPERSEDED: \d"  # memory-bank-skill's mark


def first_status(kind: EntryType) -> str:
    return STATUSES.get(kind, USUAL_STATUSES)[0]


def record_type(word: str | None) -> RecordType | None:
    return next((kind for kind in RECORD_TYPES if kind == word), None)


def task_state(word: str) -> TaskState | None:
    return next((state for state in TASK_STATES if state == word), None)


class Details(NamedTuple):
    """What only some entries have."""

    branch: str = ""
    commit: str = ""  # HEAD when a session ended or a plan began
    closed: str = ""  # when a plan was closed; for a conversation, that it ran `done`
    # Sessions and conversations
    client: str = ""
    next: str = ""
    plan: str = ""  # also an experiment's
    status_sum: str = ""  # of STATUS.md; only a session that `done` wrote has one
    session: str = ""  # the client's own ID for the conversation
    started: str = ""
    days: str = ""
    leads: str = ""  # JSON
    folder: str = ""  # where in the project it took place, with forward slashes
    worktree: str = ""  # a conversation's: the project's folder in its checkout
    scripted: bool = False  # a conversation that a script started
    files: Sequence[str] = ()  # that it changed, the latest last
    commits: Sequence[str] = ()  # that a conversation made, as short hashes
    author: str = ""  # a session's; none in one from an older release
    conversation: str = ""  # the ID of the one that wrote a session
    continues: Sequence[str] = ()  # the IDs of the threads that a session carried on
    # Plans
    goal: str = ""
    criteria: Sequence[str] = ()
    tracked: bool = False  # its boxes are tasks; they are not where another tool's checklist tracks them
    # Records
    code: Sequence[Sequence[str]] = ()  # each a Citation's fields
    about: Sequence[str] = ()  # files, folders and globs
    keys: Sequence[str] = ()  # other words that a reader may use for it
    outcome: str = ""
    hypothesis: str = ""
    origin_sum: str = ""  # of the file that was imported
    # Files that are not in our own form
    role: str = ""  # of a page that people keep by hand: checklist, progress, …
    own_style: bool = False  # it is in the project's own ADR folder
    end: int = 0  # the last line of one entry of a longer file

    def encoded(self) -> str:
        return json.dumps({name: value for name, value in self._asdict().items() if value})


class Entry(NamedTuple):
    """A record, plan, session or page, or one entry of a long file."""

    id: str
    scope: Scope
    path: str
    line: int
    type: EntryType
    status: str
    title: str
    summary: str = ""
    tags: str = ""  # separated by spaces
    created: str = ""
    time: float = 0.0
    label: str = ""
    expires: str = ""
    archived: bool = False
    mount: str = ""  # the name of its bank, if that is mounted; or a sibling's branch
    extra: str = "{}"  # the details, decoded only for the few entries that a command looks into

    @property
    def details(self) -> Details:
        return Details(**json.loads(self.extra))

    @property
    def is_whole_file(self) -> bool:
        return not self.details.end

    @property
    def name(self) -> str:
        return f"{self.label} {self.title}" if self.label else self.title

    @property
    def scope_name(self) -> str:
        return scope_name(self.scope, self.mount)

    @property
    def sibling_branch(self) -> str:
        """The branch of the other worktree that has it, or nothing if it is here."""
        return self.mount if self.scope == "sibling" else ""


class Task(NamedTuple):
    id: str
    text: str
    state: TaskState
    path: str
    line: int  # 0 for a loose task, whose state is its record's status
    stage: str = ""
    plan: str = ""  # the plan's ID
    scope: Scope = "team"
    after: str = ""  # the IDs of the tasks that it waits for, separated by spaces
    priority: int = USUAL_PRIORITY  # from 0, the most urgent, to 4


class Problem(NamedTuple):
    """What is wrong with a file of the bank."""

    code: ProblemCode
    text: str  # a clause about "it", and the cure

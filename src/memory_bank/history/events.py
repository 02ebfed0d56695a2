"""What every transcript format is read into, and what a reader has to offer."""

import json
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from memory_bank.base import dates
from memory_bank.base.folders import Environment, home_folder
from memory_bank.base.light_typing import Any, Literal, NamedTuple, Protocol

Record = dict[str, Any]
# Where a reader got to, kept between runs. It must be JSON, and hold nothing that is not redacted.
Cursor = dict[str, Any]

EventKind = Literal[
    "user",  # what stands in the user's turn, with whatever the client put around it
    "answer",  # the user's reply to a question that the agent asked through a tool; `output` is the question
    "assistant",
    "command",
    "edit",  # the text is a path
    "todos",  # the agent's whole to-do list as it now stands, in `todos`
    "plan",  # a plan that the agent wrote, and that the user approved
    "interrupt",  # the user stopped the agent, or refused a tool call; the text is the command, if known
    "branch",  # the git branch
    "scripted",  # a script started the conversation, with nobody at the keyboard
    "restart",  # forget what came before
    "skipped",  # a record could not be read
    "gap",  # there was no time to read a stretch of the transcript
]


class Todo(NamedTuple):
    state: Literal["open", "doing", "done"]
    text: str


class Event(NamedTuple):
    kind: EventKind
    text: str = ""
    time: float = 0.0
    failed: bool | None = None  # by the exit status alone; None where the format does not say
    output: str = ""
    id: str = ""  # the same in a fork of the conversation
    todos: Sequence[Todo] = ()
    is_running: bool = False  # a command that was left in the background


class Transcript(NamedTuple):
    client: str
    path: str
    id: str  # the client's own name for the conversation
    stamp: str  # changes when there is more to read
    time: float
    folder: str = ""  # where it took place, if finding it showed that
    subagents: Sequence[str] = ()  # the paths of its subagents' own transcripts


class Search(NamedTuple):
    """Where to look for transcripts, and for which."""

    env: Environment
    roots: Sequence[str]  # the project's folders; none means every project
    since: float
    recorded: dict[str, list[str]]  # by client, the folders that `install` found it in
    unreadable: Callable[[str, str], None]

    def client_folders(self, client: str, variable: str, default: str) -> list[str]:
        """One client's hook does not see the variable that moved another client's folder."""
        folders = [
            self.env.get(variable, ""),
            os.path.join(home_folder(self.env), default),
            *self.recorded.get(client, []),
        ]
        return list(dict.fromkeys(os.path.normpath(folder) for folder in folders if folder))

    def may_be_ours(self, folder_name: str) -> bool:
        """Clients name a folder after the project's path, each in a lossy way of its own."""
        name = _letters(folder_name)
        return not self.roots or any(name.startswith(_letters(root)[:100]) for root in self.roots)


class Reader(Protocol):
    # Whether a sound transcript can lack a working folder, so that one without it is no problem to report.
    FOLDER_IS_OPTIONAL: bool

    def find(self, search: Search) -> Iterator[Transcript]: ...

    def folder_of(self, transcript: Transcript) -> str: ...

    def read(self, transcript: Transcript, cursor: Cursor) -> Iterator[Event]: ...


def _letters(text: str) -> str:
    return re.sub("[^a-z0-9]", "", text.lower())


def listing(folder: str) -> list[os.DirEntry[str]]:
    with suppress(OSError), os.scandir(folder) as found:
        return sorted(found, key=lambda entry: entry.name, reverse=True)
    return []


def file_transcript(
    client: str, path: str, name: str, search: Search, folder: str = ""
) -> Iterator[Transcript]:
    with suppress(OSError):
        status = os.stat(path)
        if status.st_mtime >= search.since and os.path.isfile(path):
            stamp = f"{status.st_size}:{status.st_mtime_ns}"
            yield Transcript(client, path, id=name, stamp=stamp, time=status.st_mtime, folder=folder)


def by_project_folder(client: str, top: str, search: Search) -> Iterator[Transcript]:
    """Transcripts laid out as TOP/PROJECT/ID.jsonl."""
    for project in listing(top):
        if search.may_be_ours(project.name):
            yield from in_folder(client, project.path, search)


def in_folder(client: str, folder: str, search: Search) -> Iterator[Transcript]:
    """Transcripts named ID.jsonl or TIME_ID.jsonl."""
    for file in listing(folder):
        if file.name.endswith(".jsonl"):
            name = file.name.removesuffix(".jsonl").rpartition("_")[2]
            yield from file_transcript(client, file.path, name, search)


def table(value: object) -> Record:
    """An object, whether it came as one or as a string of JSON."""
    if isinstance(value, str | bytes):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    return value if isinstance(value, dict) else {}


def blocks(content: object) -> list[Record]:
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    if isinstance(content, list):
        return [block for block in content if isinstance(block, dict)]
    return []


def text_of(content: object) -> str:
    text_blocks = [block for block in blocks(content) if str(block.get("type")).lower().endswith("text")]
    return "\n".join(str(block.get("text", "")) for block in text_blocks)


def moment(value: object) -> float:
    """From ISO text, milliseconds or seconds."""
    if isinstance(value, str):
        return dates.seconds(value)
    if not isinstance(value, int | float):
        return 0.0
    if 1e11 < value < 1e13:
        return value / 1000
    return value if 0 < value < 1e10 else 0.0

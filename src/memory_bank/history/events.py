"""What every transcript format is read into, and what a reader has to offer."""

import json
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, Literal, NamedTuple, Protocol

from memory_bank.base import dates
from memory_bank.base.folders import Environment, home_folder

Record = dict[str, Any]
# Where a reader got to, kept between runs. It must be JSON, and hold nothing that is not redacted.
Cursor = dict[str, Any]

SHELL_TOOLS = ("bash", "shell", "powershell", "exec", "exec_command", "run_terminal_cmd", "execute_command")
EDIT_TOOLS = (
    "edit",
    "write",
    "multiedit",
    "notebookedit",
    "editor",
    "strreplace",
    "apply_patch",
    "applypatch",
    "patch",
    "edit_file",
    "write_to_file",
    "replace_in_file",
)
PATH_KEYS = ("file_path", "filePath", "path", "notebook_path", "target_file")


class Event(NamedTuple):
    # restart: forget what came before. skipped: a record could not be read. branch: the git branch.
    kind: Literal["user", "assistant", "command", "edit", "branch", "restart", "skipped"]
    text: str = ""
    time: float = 0.0
    failed: bool | None = None  # None where the format does not say
    output: str = ""
    id: str = ""  # the same in a fork of the conversation


class Transcript(NamedTuple):
    client: str
    path: str
    id: str  # the client's own name for the conversation
    stamp: str  # changes when there is more to read
    time: float
    folder: str = ""  # where it took place, if finding it showed that


class Search(NamedTuple):
    """Where to look for transcripts, and for which."""

    env: Environment
    roots: Sequence[str]  # the project's folders; none means every project
    since: float
    recorded: dict[str, list[str]]  # by client, the folders that `install` found it in
    unreadable: Callable[[str, str], None]

    def homes(self, client: str, variable: str, default: str) -> list[str]:
        """One client's hook does not see the variable that moved another client's folder."""
        found = [
            self.env.get(variable, ""),
            os.path.join(home_folder(self.env), default),
            *self.recorded.get(client, []),
        ]
        return list(dict.fromkeys(os.path.normpath(each) for each in found if each))

    def may_be_ours(self, folder_name: str) -> bool:
        """Clients name a folder after the project's path, each in a lossy way of its own."""
        name = _letters(folder_name)
        return not self.roots or any(name.startswith(_letters(root)[:100]) for root in self.roots)


class Reader(Protocol):
    def find(self, search: Search) -> Iterator[Transcript]: ...

    def folder_of(self, transcript: Transcript) -> str: ...

    def read(self, transcript: Transcript, cursor: Cursor) -> Iterator[Event]: ...


def _letters(text: str) -> str:
    return re.sub("[^a-z0-9]", "", text.lower())


def listing(folder: str) -> list[os.DirEntry[str]]:
    with suppress(OSError), os.scandir(folder) as found:
        return sorted(found, key=lambda each: each.name, reverse=True)
    return []


def file_transcript(
    client: str, path: str, name: str, search: Search, folder: str = ""
) -> Iterator[Transcript]:
    with suppress(OSError):
        status = os.stat(path)
        if status.st_mtime >= search.since and os.path.isfile(path):
            yield Transcript(
                client, path, name, f"{status.st_size}:{status.st_mtime_ns}", status.st_mtime, folder
            )


def by_project_folder(client: str, top: str, search: Search) -> Iterator[Transcript]:
    """Transcripts laid out as TOP/PROJECT/ID.jsonl."""
    for project in (each for each in listing(top) if search.may_be_ours(each.name)):
        for file in (each for each in listing(project.path) if each.name.endswith(".jsonl")):
            yield from file_transcript(
                client, file.path, file.name.removesuffix(".jsonl").rpartition("_")[2], search
            )


def table(value: object) -> Record:
    """An object, whether it came as one or as a string of JSON."""
    with suppress(ValueError, RecursionError):
        value = json.loads(value) if isinstance(value, str | bytes) else value
    return value if isinstance(value, dict) else {}


def blocks(content: object) -> list[Record]:
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [each for each in content if isinstance(each, dict)] if isinstance(content, list) else []


def text_of(content: object) -> str:
    return "\n".join(
        str(each.get("text", ""))
        for each in blocks(content)
        if str(each.get("type")).lower().endswith("text")
    )


def moment(value: object) -> float:
    """From ISO text, milliseconds or seconds."""
    if isinstance(value, int | float):
        return value / 1000 if 1e11 < value < 1e13 else value if 0 < value < 1e10 else 0.0
    return dates.seconds(value) if isinstance(value, str) else 0.0


def tool_events(
    name: object, arguments: object, time: float, failed: bool | None = None, output: str = ""
) -> list[Event]:
    """A tool call as a command or as edits. Other tools say nothing about the work."""
    tool, given = str(name).lower(), table(arguments)
    if re.search("memory.bank_+done$", tool):
        return [Event("command", "memory-bank done", time, failed)]
    if tool in SHELL_TOOLS:
        return [
            Event("command", command_text(given.get("command") or given.get("cmd")), time, failed, output)
        ]
    if tool not in EDIT_TOOLS or failed:
        return []
    patch = (given.get("patchText") or given.get("patch") or given.get("input")) if given else arguments
    patched = re.findall(r"(?m)^\*\*\* (?:Update|Add|Delete) File: (.+)$", str(patch))
    return [Event("edit", str(path), time) for path in [*filter(None, map(given.get, PATH_KEYS)), *patched]]


def command_text(command: object) -> str:
    if isinstance(command, list):
        return (
            str(command[-1])
            if command[1:2] in (["-lc"], ["-c"], ["-Command"])
            else " ".join(map(str, command))
        )
    return str(command or "")


def await_result(cursor: Cursor, call_id: object, name: object, arguments: object) -> None:
    """Keep a call until its result is read, which may be in a later run."""
    from memory_bank.base.redact import clean

    waiting = cursor.setdefault("waiting", {})
    if events := tool_events(name, arguments, 0):
        waiting[str(call_id)] = [[each.kind, clean(each.text[:4000])] for each in events]
    if len(waiting) > 50:
        del waiting[next(iter(waiting))]


def with_result(
    cursor: Cursor, call_id: object, time: float, failed: bool | None, output: str, key: str = ""
) -> list[Event]:
    waiting = cursor.get("waiting", {}).pop(str(call_id), [])
    return [
        Event(kind, text, time, failed, output, key)
        for kind, text in waiting
        if kind == "command" or not failed
    ]

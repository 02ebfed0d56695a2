"""Which hard rules are the newest. People add them anywhere in the file, so only git knows."""

import os
import sys
import time
from collections.abc import Sequence

from memory_bank.bank.local import read_json, state_path, write_json
from memory_bank.bank.rules import unlisted
from memory_bank.bank.workspace import Workspace
from memory_bank.base import git
from memory_bank.base.encoding import decode
from memory_bank.base.markdown import strip_comments
from memory_bank.base.names import derived_id
from memory_bank.base.redact import clean

STATE = "rule-ages.json"
UNCOMMITTED = sys.maxsize
MOST_COMMITS = 300
PLAIN_PATCHES = ("-p", "-U0", "--text", "--no-ext-diff", "--no-textconv", "--no-renames")


class RuleAges:
    """Git is asked once for each commit that is checked out, and for no longer than `seconds` in all."""

    def __init__(self, ws: Workspace, seconds: float) -> None:
        self._state_path = state_path(ws, STATE)
        self._deadline = time.monotonic() + seconds
        self._by_file: dict[str, dict[str, int]] = {}

    def added(self, path: str, lines: Sequence[str]) -> int:
        """Higher for a newer rule of that file. Outside git, all are alike."""
        if path not in self._by_file:
            self._by_file[path] = self._ranks(os.path.realpath(path))
        return max((self._by_file[path].get(_key(line), UNCOMMITTED) for line in lines), default=0)

    def _ranks(self, path: str) -> dict[str, int]:
        folder, name = os.path.split(path)
        commit = git.head_commit(folder)
        if not commit:
            return {}
        state = read_json(self._state_path)
        match state.get(path):
            case [kept_commit, dict(ranks)] if kept_commit == commit:
                return {key: rank for key, rank in ranks.items() if isinstance(rank, int)}
        committed = self._git(folder, "cat-file", "blob", f"{commit}:./{name}")
        if not committed:
            return {}
        ranks = dict.fromkeys(map(_key, clean(committed).split("\n")), 0)
        # The log starts with the newest, so one that is cut short still has what matters.
        options = (f"-n{MOST_COMMITS}", "--format=%n%x01%at", *PLAIN_PATCHES)
        log = self._git(folder, "log", *options, commit, "--", f":(literal){name}")
        for rank, keys in enumerate(_additions(log), 1):
            ranks.update(dict.fromkeys(keys & ranks.keys(), rank))
        write_json(self._state_path, state | {path: [commit, ranks]})
        return ranks

    def _git(self, folder: str, *arguments: str) -> str:
        seconds = max(self._deadline - time.monotonic(), 0)
        return decode(git.output_within(seconds, folder, *arguments)).text


def _additions(log: str) -> list[set[str]]:
    """The lines that each commit brought, oldest first. One that was only moved or re-indented is not new."""
    commits = []
    for logged in reversed(log.split("\n\x01")[1:]):
        when, *patch = logged.split("\n")
        added = {_key(line[1:]) for line in patch if line.startswith("+")}
        removed = {_key(line[1:]) for line in patch if line.startswith("-")}
        if when.isdecimal():
            commits.append((int(when), added - removed))
    return [keys for _, keys in sorted(commits, key=lambda commit: commit[0])]


def _key(line: str) -> str:
    return derived_id(unlisted(strip_comments(line)))

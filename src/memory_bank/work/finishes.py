"""Tasks that another worktree has finished, and that no merge has brought here yet.

Its copy of the task's file is the truth, however the tick got there, and nothing is written to it.
"""

import os
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from memory_bank.bank.layout import layout_of
from memory_bank.bank.local import read_json, state_path, write_json
from memory_bank.bank.model import UNFINISHED, Task, TaskState, task_state
from memory_bank.bank.siblings import all_worktrees
from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.base import files, git
from memory_bank.base.encoding import decode
from memory_bank.base.errors import Refusal
from memory_bank.base.light_typing import Any, NamedTuple
from memory_bank.work.claims import Ledger

States = dict[str, TaskState]  # by task ID


class Finish(NamedTuple):
    state: TaskState
    place: str  # the branch, or a detached worktree's folder


class _Source(NamedTuple):
    place: str
    top: str = ""  # none for a branch whose worktree has gone or moved on
    commit: str = ""  # that branch's last


def place_of(checkout: git.Checkout) -> str:
    return git.branch_of(checkout) or checkout.top


def finishes_elsewhere(ws: Workspace, ledger: Ledger, tasks: Sequence[Task]) -> dict[str, list[Finish]]:
    """By task ID, including those that were taken back."""
    checkout = git.find_checkout(ws.project)
    if ws.team is None or checkout is None or not files.is_inside(ws.team.root, checkout.top):
        return {}
    by_path: dict[str, list[Task]] = {}
    for task in tasks:
        if task.path.startswith(ws.team.root + os.sep):
            by_path.setdefault(task.path, []).append(task)
    sources = _sources(checkout, ledger) if by_path else []
    if not sources:
        return {}
    copies = _Copies(ws, ws.team, checkout.top)
    found: dict[str, list[Finish]] = {}
    for path, in_file in by_path.items():
        for source in sources:
            for task_id, state in copies.new_finishes(source, path, in_file).items():
                found.setdefault(task_id, []).append(Finish(state, source.place))
    copies.keep()
    return found


def _sources(checkout: git.Checkout, ledger: Ledger) -> list[_Source]:
    everyone = [git.Checkout(tree.top, tree.git_dir, checkout.common_dir) for tree in all_worktrees(checkout)]
    sources = [_Source(place_of(other), other.top) for other in everyone if other.git_dir != checkout.git_dir]
    checked_out = {place_of(checkout), *(source.place for source in sources)}
    if left := ledger.branches.keys() - checked_out:
        listed, heads = git.run(checkout.top, "show-ref", "--heads")
        for line in heads.decode(errors="replace").splitlines():
            commit, _, branch = line.partition(" refs/heads/")
            if listed and branch in left:
                sources.append(_Source(branch, commit=commit))
    return sources


class _Copies:
    """Reads other versions of the bank's files. The brief asks too, so no version is parsed twice."""

    def __init__(self, ws: Workspace, bank: Bank, top: str) -> None:
        self.bank = bank
        self.top = top
        self.memo_path = state_path(ws, "finishes.json")
        self.known = read_json(self.memo_path)
        self.used: dict[str, Any] = {}

    def keep(self) -> None:
        if self.used.keys() - self.known.keys():
            write_json(self.memo_path, self.used)

    def new_finishes(self, source: _Source, path: str, tasks: Sequence[Task]) -> States:
        there = self._in_worktree(source.top, path) if source.top else self._in_commit(source.commit, path)
        finished = {task.id: there[task.id] for task in tasks if task.id in there}
        if not finished:
            return {}
        # A tick from before the two parted is no news: the task has been opened again here.
        heads = (git.head_commit(self.top), source.commit or git.head_commit(source.top))
        shared = self._remembered(f"{' '.join(heads)} {path}", partial(self._at_fork, heads, path))
        return {task_id: state for task_id, state in finished.items() if task_id not in shared}

    def _names(self, path: str) -> tuple[str, str]:
        """From the top of a checkout: the file, and where closing its plan puts it."""
        folder, _, name = files.relative(path, self.top).rpartition("/")
        return f"{folder}/{name}", f"{folder}/done/{name}"

    def _in_worktree(self, top: str, path: str) -> States:
        for name in self._names(path):
            with suppress(OSError, Refusal):
                data = files.read_bytes(os.path.join(top, name))
                if data == files.read_optional(path):
                    return {}
                return self._in_content(data, path)
        return {}

    def _at_fork(self, heads: tuple[str, str], path: str) -> States:
        is_related, fork = git.run(self.top, "merge-base", *heads)
        return self._in_commit(fork.decode().strip(), path) if is_related else {}

    def _in_commit(self, commit: str, path: str) -> States:
        def read() -> States:
            for name in self._names(path):
                is_there, data = git.run(self.top, "cat-file", "blob", f"{commit}:{name}")
                if is_there:
                    return self._in_content(data, path)
            return {}

        return self._remembered(f"{commit} {path}", read)

    def _in_content(self, data: bytes, path: str) -> States:
        def read() -> States:
            from memory_bank.bank.entries import parse_file

            # As if it were our copy, since IDs may be derived from the path.
            parsed = parse_file(self.bank, path, decode(data).text, layout_of(self.bank))
            return {task.id: task.state for task in parsed.tasks if task.state not in UNFINISHED}

        return self._remembered(f"{zlib.crc32(data)} {len(data)} {path}", read)

    def _remembered(self, key: str, read: Callable[[], States]) -> States:
        states = self.used.get(key, self.known.get(key))
        if not isinstance(states, dict) or not all(map(task_state, states.values())):
            states = read()
        self.used[key] = states
        return states

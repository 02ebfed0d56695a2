"""The repository's other worktrees, and what their banks have that this one has never had.

Every hook asks, so the answer is kept, and checked by a few `stat` calls for each worktree.
"""

import os
import time
from collections.abc import Iterator
from contextlib import suppress

from memory_bank.bank.layout import PROSE, decisions_folder
from memory_bank.bank.local import read_json, state_path, write_json
from memory_bank.bank.workspace import Workspace
from memory_bank.base import git
from memory_bank.base.light_typing import NamedTuple

STATE = "siblings.json"
SHARED_FOLDERS = ("notes", "plans", os.path.join("plans", "done"), "experiments")


class Sibling(NamedTuple):
    """Its paths are from its top, with the system's separator."""

    top: str
    branch: str
    files: list[str]
    rules: list[str]


class Worktree(NamedTuple):
    top: str
    git_dir: str
    head: str  # what git calls its HEAD from any worktree


class Places(NamedTuple):
    """Where a bank's parts are, from the top of any checkout."""

    bank: str
    rules: str
    folders: list[str]


class Family(NamedTuple):
    places: Places
    siblings: list[Sibling]  # those with something new; what several have is given to the first


def family_of(ws: Workspace, seconds: float | None = None) -> Family | None:
    """A worktree that there is no time to look into again keeps its last answer."""
    checkout = git.find_checkout(ws.team.root) if ws.team else None
    if ws.team is None or checkout is None:
        return None
    worktrees = [tree for tree in all_worktrees(checkout) if tree.git_dir != checkout.git_dir]
    if not worktrees:
        return None
    bank = os.path.relpath(ws.team.root, checkout.top)
    folders = [os.path.join(bank, folder) for folder in SHARED_FOLDERS]
    if decisions := decisions_folder(ws):
        folders.append(os.path.relpath(decisions, checkout.top))
    places = Places(bank, os.path.join(bank, PROSE["rules"][0]), folders)
    deadline = float("inf") if seconds is None else time.monotonic() + seconds
    return Family(places, _without_repeats(_look(ws, checkout, worktrees, places, deadline)))


def all_worktrees(checkout: git.Checkout) -> Iterator[Worktree]:
    """The main checkout first. One whose folder was deleted is left out, though git still lists it."""
    common = checkout.common_dir
    if os.path.basename(common) == ".git":
        yield Worktree(os.path.dirname(common), common, "main-worktree/HEAD")
    with suppress(OSError):
        for name in sorted(os.listdir(os.path.join(common, "worktrees"))):
            git_dir = os.path.join(common, "worktrees", name)
            pointer = os.path.normpath(os.path.join(git_dir, git.first_line(git_dir + os.sep + "gitdir")))
            if os.path.isfile(pointer):
                yield Worktree(os.path.dirname(pointer), git_dir, f"worktrees/{name}/HEAD")


def _look(
    ws: Workspace, checkout: git.Checkout, worktrees: list[Worktree], places: Places, deadline: float
) -> list[Sibling]:
    path = state_path(ws, STATE)
    before = read_json(path)
    common = checkout.common_dir
    own_stamp = (
        _head_stamp(checkout.git_dir, common),
        _stamp(os.path.join(checkout.top, places.rules)),
        _stamp(os.path.join(common, "reftable", "tables.list")),
    )
    state = {}
    for tree in worktrees:
        stamps = [_stamp(tree.top + os.sep + place) for place in (places.rules, *places.folders)]
        stamp = hash((*own_stamp, _head_stamp(tree.git_dir, common), *stamps))
        kept = before[tree.top] if _is_whole(before.get(tree.top)) else [None, "", [], []]
        if kept[0] != stamp and time.monotonic() < deadline:
            from memory_bank.bank.sibling_news import news_in

            with suppress(OSError, git.GitFailed):
                kept = [stamp, *news_in(checkout, tree.top, tree.head, places.rules, places.folders)]
        state[tree.top] = kept
    if state != before:
        write_json(path, state)
    return [Sibling(top, *news) for top, (_, *news) in state.items()]


def _is_whole(kept: object) -> bool:
    match kept:
        case [_, str(), list(files), list(rules)]:
            return all(isinstance(text, str) for text in files + rules)
    return False


def _stamp(path: str) -> int:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return 0
    return hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino))


def _head_stamp(git_dir: str, common_dir: str) -> int:
    """It changes with a switch of branch, and with each commit."""
    head = git_dir + os.sep + "HEAD"
    return hash((_stamp(head), _stamp(common_dir + os.sep + git.first_line(head).removeprefix("ref: "))))


def _without_repeats(siblings: list[Sibling]) -> list[Sibling]:
    names: set[str] = set()
    lines: set[str] = set()
    found = []
    for sibling in siblings:
        by_name = {path.rpartition(os.sep)[2]: path for path in sibling.files}
        files = [path for name, path in by_name.items() if name not in names]
        rules = [line for line in sibling.rules if line not in lines]
        names.update(by_name)
        lines.update(rules)
        if files or rules:
            found.append(sibling._replace(files=files, rules=rules))
    return found

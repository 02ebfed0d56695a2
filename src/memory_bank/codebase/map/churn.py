"""What git's history says about the code. Commits that touch only the bank are no part of it."""

import os
from typing import NamedTuple

from memory_bank.bank.workspace import BANK_FOLDER, Workspace
from memory_bank.base import git
from memory_bank.codebase.map.cache import load_cache, save_cache

MOST_COMMITS = 1000
NOT_THE_BANK = f":(exclude){BANK_FOLDER}"
ONLY_CODE = ("--", ".", NOT_THE_BANK)
LOG_OPTIONS = (
    f"-{MOST_COMMITS}",
    "--no-merges",
    "--no-renames",
    "--name-only",
    "--relative",
    "--format=%x1e%H %s",
)


class Commit(NamedTuple):
    name: str
    subject: str
    paths: list[str]


class History(NamedTuple):
    commits: list[Commit]  # newest first
    missing: str  # why it is not the whole story


def read_history(ws: Workspace, focus: str) -> History:
    checkout = git.find_checkout(ws.project)
    head = git.head_commit(ws.project)
    if checkout is None or not head:
        return History([], "there is no git history")
    shallow_end = git.first_line(os.path.join(checkout.common_dir, "shallow"))
    key = f"{head} {shallow_end} {focus}"
    log = load_cache(ws, "history").get(key)
    if log is None:
        places = ("--", f":(literal){focus}", NOT_THE_BANK) if focus else ONLY_CODE
        log = git.output(ws.project, "log", *LOG_OPTIONS, *places)
        save_cache(ws, "history", {key: log})
    commits = [_commit(entry, shallow_end) for entry in log.split("\x1e")[1:]]
    missing = "the clone is shallow (`git fetch --unshallow` completes it)" if shallow_end else ""
    return History(commits, missing)


def _commit(entry: str, shallow_end: str) -> Commit:
    first_line, *lines = entry.split("\n")
    name, _, subject = first_line.partition(" ")
    if name == shallow_end:  # the first commit of a shallow clone only seems to add every file
        return Commit(name, subject, [])
    return Commit(name, subject, [line for line in lines if line])

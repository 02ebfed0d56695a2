"""What git's history says about the code. Commits that touch only the bank are no part of it."""

import os
from typing import NamedTuple

from memory_bank.bank.workspace import BANK_FOLDER, Workspace
from memory_bank.base import git
from memory_bank.codebase.map.survey import cached, keep

MOST_COMMITS = 1000
ONLY_CODE = ("--", ".", f":(exclude){BANK_FOLDER}")


class Commit(NamedTuple):
    name: str
    subject: str
    paths: list[str]


class History(NamedTuple):
    commits: list[Commit]  # newest first
    missing: str  # why it is not the whole story


def read_history(ws: Workspace, focus: str) -> History:
    checkout, head = git.find_checkout(ws.project), git.head_commit(ws.project)
    if checkout is None or not head:
        return History([], "there is no git history")
    boundary = git.first_line(os.path.join(checkout.common_dir, "shallow"))
    cache_path, cache = cached(ws, "history")
    if (key := f"{head} {boundary} {focus}") not in cache:
        places = (ONLY_CODE[0], f":(literal){focus}", ONLY_CODE[2]) if focus else ONLY_CODE
        options = (
            "--no-merges",
            "--no-renames",
            "--no-show-signature",
            "--name-only",
            "--relative",
            "--format=%x1e%H %s",
        )
        keep(cache_path, cache := {key: git.output(ws.project, "log", f"-{MOST_COMMITS}", *options, *places)})
    commits = []
    for first, *paths in (each.split("\n") for each in cache[key].split("\x1e")[1:]):
        # The first commit of a shallow clone only seems to add every file.
        commits.append(
            Commit(
                first.split(" ")[0],
                first.partition(" ")[2],
                [] if first.startswith(boundary or "-") else list(filter(None, paths)),
            )
        )
    return History(commits, "the clone is shallow (`git fetch --unshallow` completes it)" if boundary else "")

"""The commits that changed a file, a line or a definition, through its renames."""

import os
from collections import Counter
from typing import NamedTuple

from memory_bank.base import git
from memory_bank.base.encoding import decode
from memory_bank.base.markdown import plain_newlines
from memory_bank.codebase import symbols
from memory_bank.codebase.tokens import language_of

MOST_COMMITS = 400
# With no patch to print, git runs no diff driver of the user's either.
LOG = ("log", "--no-merges", "--no-patch", "--no-textconv", "--format=%H", f"-{MOST_COMMITS}")
SWEEPING_FILES = 60
UNCOMMITTED = "0" * 40


class Spot(NamedTuple):
    path: str  # from the top of the project
    line: int = 0
    symbol: str = ""


class Lineage(NamedTuple):
    commits: list[str]  # their hashes, newest first
    caveat: str = ""  # why these may not be what was asked for


def lineage_of(project: str, spot: Spot) -> Lineage:
    checkout = git.find_checkout(project)
    if checkout is None or not git.head_commit(project):
        return Lineage([], "There is no git history here.")
    found = _of_lines(project, spot) if spot.line or spot.symbol else _of_file(project, spot.path)
    if not found.caveat and os.path.exists(os.path.join(checkout.common_dir, "shallow")):
        return found._replace(caveat="This clone is shallow, so older commits are missing.")
    return found


def _of_file(project: str, path: str) -> Lineage:
    where = ("--", f":(literal){path}")
    is_folder = os.path.isdir(os.path.join(project, path))
    commits = _log(project, *where) if is_folder else _log(project, "--follow", *where)
    if commits is not None:
        return Lineage(commits)
    # A partial clone lacks the old contents, by which git knows a rename.
    commits = _log(project, "--no-renames", *where)
    if commits is not None:
        return Lineage(commits, "This clone lacks old contents, so renames were not followed.")
    git.require_working(project)
    return Lineage([], "This clone lacks the history of its files, and nothing is fetched.")


def _of_lines(project: str, spot: Spot) -> Lineage:
    ranges = _line_in_history(project, spot) if spot.line else _symbol_in_history(project, spot)
    commits = _log(project, *ranges) if ranges else None
    if commits is not None:
        return Lineage(commits)
    whole = _of_file(project, spot.path)
    part = "line" if spot.line else "definition"
    return whole._replace(caveat=f"Git has no history of that {part} here, so this is the whole file's.")


def _line_in_history(project: str, spot: Spot) -> list[str]:
    """`git log` counts lines as they were committed, and the user counts them as they are now."""
    blame = ("blame", "--porcelain", "--no-textconv", f"-L{spot.line},{spot.line}", "--", spot.path)
    ok, output = git.run(project, *blame)
    first, *fields = os.fsdecode(output).split("\n")
    if not ok or first.startswith(UNCOMMITTED):
        return []
    commit, old_line, *_ = first.split()
    old_path = next(field.removeprefix("filename ") for field in fields if field.startswith("filename "))
    checkout = git.find_checkout(project)
    top = checkout.top if checkout else project
    return [f"-L{old_line},{old_line}:{os.path.relpath(os.path.join(top, old_path), project)}", commit]


def _symbol_in_history(project: str, spot: Spot) -> list[str]:
    ok, committed = git.run(project, "cat-file", "blob", f"HEAD:./{spot.path}")
    if not ok:
        return []
    found = symbols.locate(plain_newlines(decode(committed).text), language_of(spot.path), spot.symbol)
    return [f"-L{definition.first_line},{definition.last_line}:{spot.path}" for definition in found]


def sweeping(project: str, commits: list[str]) -> set[str]:
    """Those that changed so many files that their message is about none in particular."""
    listing = ("diff-tree", "--stdin", "--root", "-r", "--raw", "--no-renames")
    ok, output = git.run(project, *listing, stdin="".join(f"{commit}\n" for commit in commits).encode())
    if not ok:
        return set()
    counts: Counter[str] = Counter()
    commit = ""
    for line in output.decode(errors="replace").splitlines():
        if line.startswith(":"):
            counts[commit] += 1
        else:
            commit = line
    return {commit for commit, count in counts.items() if count > SWEEPING_FILES}


def _log(project: str, *arguments: str) -> list[str] | None:
    """None if git cannot tell."""
    ok, output = git.run(project, *LOG, *arguments)
    return output.decode().split() if ok else None

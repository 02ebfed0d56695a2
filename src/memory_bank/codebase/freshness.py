"""Whether the code that a record cites is still what it was."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from memory_bank.bank.citations import Citation
from memory_bank.base import git
from memory_bank.base.errors import Refusal
from memory_bank.base.files import is_inside
from memory_bank.codebase.fingerprints import Algorithm, algorithm_of, checksums

MAX_FILE_BYTES = 100_000_000
MOST_MOVE_CANDIDATES = 3000

# Given a key, a stamp and a way to work the value out, it does that only if the stamp has changed.
Memo = Callable[[str, str, Callable[[], str]], str]


class OutOfTime(Exception):
    pass


class Checker(NamedTuple):
    project: str
    memo: Memo = lambda key, stamp, compute: compute()
    deadline: float = float("inf")


class Freshness(NamedTuple):
    path: str  # where the code is now
    problem: str = ""
    is_checked: bool = True


def check(checker: Checker, citation: Citation) -> Freshness:
    algorithm = algorithm_of(citation.checksum)
    if algorithm is None:
        return Freshness(citation.path, is_checked=False)
    now = checksum(checker, citation.path, citation.symbol, algorithm)
    if now and citation.checksum in ("", now):
        return Freshness(citation.path)
    if not now and citation.checksum and (place := _moved_to(checker, citation, algorithm)):
        return Freshness(place)
    problem = f"{citation.name} changed" if now else f"{citation.name} is gone"
    if citation.commit:
        problem += f" (git diff {citation.commit} -- {citation.path})"
    return Freshness(citation.path, problem)


def checksum(checker: Checker, path: str, symbol: str, algorithm: Algorithm) -> str:
    """Of a definition, a file or a folder; nothing if the project has no such thing."""
    whole = os.path.normpath(os.path.join(checker.project, path))
    if time.monotonic() > checker.deadline:
        raise OutOfTime
    if "\0" in whole or not os.path.exists(whole) or not is_inside(whole, checker.project):
        return ""
    if os.path.isdir(whole):
        return "" if symbol else _folder_checksum(checker, path, whole, algorithm)
    key = f"sum{algorithm.tag} {path}::{symbol}"
    return checker.memo(key, _stamp(whole), lambda: _file_checksum(whole, symbol, algorithm))


def _stamp(*paths: str) -> str:
    return str(hash(tuple(map(_times_and_size, paths))))


def _times_and_size(path: str) -> tuple[int, ...]:
    try:
        status = os.stat(path)
    except OSError:
        return ()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size


def _file_checksum(path: str, symbol: str, algorithm: Algorithm) -> str:
    from memory_bank.base.files import read_bytes

    with suppress(OSError, Refusal):
        return checksums(read_bytes(path, MAX_FILE_BYTES), path, [symbol], algorithm).get(symbol, "")
    return ""


def _folder_checksum(checker: Checker, path: str, whole: str, algorithm: Algorithm) -> str:
    """Of what its files hold, whatever they are called."""
    from memory_bank.codebase import tree

    def compute() -> str:
        sums = sorted(
            checksum(checker, f"{path}/{name}", "", algorithm) for name in tree.project_files(whole)
        )
        return algorithm.digest("".join(sums).encode()) if any(sums) else ""

    stamp = _stamp(*(os.path.join(whole, name) for name in tree.walk(whole)))
    return checker.memo(f"sum{algorithm.tag} {path}/", stamp, compute)


def _moved_to(checker: Checker, citation: Citation, algorithm: Algorithm) -> str:
    """Where the same code is now. A failed search is repeated once git or a folder above it has changed."""
    up_to_the_top = citation.path.count("/") + 2
    watched = list(git.ancestors(os.path.join(checker.project, citation.path))[:up_to_the_top])
    if checkout := git.find_checkout(checker.project):
        watched.append(os.path.join(checkout.git_dir, "index"))

    def holds(path: str) -> bool:
        return checksum(checker, path, citation.symbol, algorithm) == citation.checksum

    def search() -> str:
        return next(filter(holds, _candidates(checker.project, citation)), "")

    place = checker.memo(f"moved {citation.checksum} {citation.name}", _stamp(*watched), search)
    return place if place and holds(place) else ""


def _candidates(project: str, citation: Citation) -> list[str]:
    """Where the code may have gone, with paths of the same name first."""
    from memory_bank.codebase import tree

    # Only what has changed since can hold moved code; an older twin is no sign of a move.
    commit = git.commit_of(project, citation.commit) if citation.commit else ""
    paths = git.changed_since(project, commit) if commit else tree.project_files(project)
    suffix = os.path.splitext(citation.path)[1]
    alike = [path for path in paths if os.path.splitext(path)[1] == suffix]
    may_be_folder = not suffix and not citation.symbol
    if may_be_folder:
        alike += sorted({folder for path in paths for folder in tree.folders_above(path) if folder})
    name = os.path.basename(citation.path)
    alike.sort(key=lambda path: os.path.basename(path) != name)
    return alike[:MOST_MOVE_CANDIDATES]

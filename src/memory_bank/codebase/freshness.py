"""Whether the code that a record cites is still what it was."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from memory_bank.bank.citations import Citation
from memory_bank.base import git
from memory_bank.base.errors import Refusal
from memory_bank.base.files import is_inside

MAX_SOURCE_BYTES = 2_000_000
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


def check(checker: Checker, citation: Citation) -> Freshness:
    now = checksum(checker, citation.path, citation.symbol)
    if now and citation.checksum in ("", now):
        return Freshness(citation.path)
    if not now and citation.checksum and (place := _moved_to(checker, citation)):
        return Freshness(place)
    how = f" (git diff {citation.commit} -- {citation.path})" if citation.commit else ""
    return Freshness(citation.path, f"{citation.name} {'changed' if now else 'is gone'}{how}")


def checksum(checker: Checker, path: str, symbol: str = "") -> str:
    """Of a definition, a file or a folder; nothing if the project has no such thing."""
    whole = os.path.normpath(os.path.join(checker.project, path))
    if time.monotonic() > checker.deadline:
        raise OutOfTime
    if "\0" in whole or not os.path.exists(whole) or not is_inside(whole, checker.project):
        return ""
    if os.path.isdir(whole):
        return "" if symbol else _folder_checksum(checker, path, whole)
    return checker.memo(f"sum {path}::{symbol}", _stamp(whole), lambda: _file_checksum(whole, symbol))


def _stamp(*paths: str) -> str:
    def one(path: str) -> tuple[int, ...]:
        with suppress(OSError):
            status = os.stat(path)
            return status.st_mtime_ns, status.st_ctime_ns, status.st_size
        return ()

    return str(hash(tuple(map(one, paths))))


def _file_checksum(path: str, symbol: str) -> str:
    from memory_bank.base.files import read_bytes

    with suppress(OSError, Refusal):
        return content_checksum(read_bytes(path, 100_000_000), path, symbol)
    return ""


def content_checksum(data: bytes, path: str, symbol: str) -> str:
    from memory_bank.base.encoding import decode
    from memory_bank.base.markdown import plain_newlines
    from memory_bank.codebase import symbols
    from memory_bank.codebase.tokens import language_of

    if len(data) > MAX_SOURCE_BYTES or "\0" in (text := plain_newlines(decode(data).text)):
        return "" if symbol else _digest(data)
    if symbol:
        found = symbols.named(symbols.definitions(text, language_of(path)), symbol)
        words = [word for each in found for word in each.content]
    else:
        words = symbols.content_of(text, language_of(path))
    return _digest("\0".join(words).encode(errors="replace")) if words or not symbol else ""


def _digest(data: bytes) -> str:
    import hashlib

    return hashlib.sha256(data).hexdigest()[:12]


def _folder_checksum(checker: Checker, path: str, whole: str) -> str:
    """Of what its files hold, whatever they are called."""
    from memory_bank.codebase import tree

    def compute() -> str:
        sums = sorted(checksum(checker, f"{path}/{each}") for each in tree.project_files(whole))
        return _digest("".join(sums).encode()) if any(sums) else ""

    return checker.memo(
        f"sum {path}/", _stamp(*(os.path.join(whole, each) for each in tree.walk(whole))), compute
    )


def _moved_to(checker: Checker, citation: Citation) -> str:
    """Where the same code is now. A failed search is repeated once git or a folder above it has changed."""
    checkout = git.find_checkout(checker.project)
    above = git.ancestors(os.path.join(checker.project, citation.path))[: citation.path.count("/") + 2]
    stamp = _stamp(*above, *([os.path.join(checkout.git_dir, "index")] if checkout else []))

    def holds(path: str) -> bool:
        return checksum(checker, path, citation.symbol) == citation.checksum

    key = f"moved {citation.checksum} {citation.name}"
    place = checker.memo(key, stamp, lambda: next(filter(holds, _candidates(checker.project, citation)), ""))
    return place if place and holds(place) else ""


def _candidates(project: str, citation: Citation) -> Iterator[str]:
    from memory_bank.codebase import tree

    # Only what has changed since can hold moved code; an older twin is no sign of a move.
    commit = git.commit_of(project, citation.commit) if citation.commit else ""
    paths = git.changed_since(project, commit) if commit else tree.project_files(project)
    name, suffix = os.path.basename(citation.path), os.path.splitext(citation.path)[1]
    alike = [path for path in paths if os.path.splitext(path)[1] == suffix]
    if not suffix and not citation.symbol:
        alike += sorted(
            {"/".join(path.split("/")[:depth]) for path in paths for depth in range(1, path.count("/") + 1)}
        )
    yield from sorted(alike, key=lambda path: os.path.basename(path) != name)[:MOST_MOVE_CANDIDATES]

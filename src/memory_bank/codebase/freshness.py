"""The checksums of the project's code as it is now. Each is worked out once, until its file changes."""

import os
import time
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from memory_bank.base import git
from memory_bank.base.errors import Refusal
from memory_bank.base.files import is_inside, read_bytes, relative
from memory_bank.base.light_typing import Protocol
from memory_bank.codebase import tree
from memory_bank.codebase.fingerprints import Algorithm, checksums

MAX_FILE_BYTES = 100_000_000


class Memos(Protocol):
    """Values that outlast the command. Each holds for as long as its stamp is the same."""

    def get(self, key: str, stamp: str) -> str | None: ...

    def put(self, values: Mapping[str, str], stamp: str) -> None: ...


class OutOfTime(Exception):
    pass


# What leaves code unchecked: neither fresh nor stale.
NO_ANSWER = (OutOfTime, git.GitFailed)


class Checker:
    """What one command has learnt about the code, and how long it may go on learning."""

    def __init__(self, project: str, memos: Memos | None = None, deadline: float = float("inf")) -> None:
        self.project = project
        self.checkout = git.find_checkout(project)
        self._memos = memos
        self._deadline = deadline
        self._known: dict[tuple[str, str], str] = {}
        self._listings: dict[tuple[str, bool], list[str]] = {}

    def require_time(self) -> None:
        """Called before anything slow. What is remembered is given however late it is."""
        if time.monotonic() > self._deadline:
            raise OutOfTime

    def remembered(self, key: str, stamp: str) -> str | None:
        known = self._known.get((key, stamp))
        if known is None and self._memos:
            return self._memos.get(key, stamp)
        return known

    def remember(self, values: Mapping[str, str], stamp: str) -> None:
        self._known.update({(key, stamp): value for key, value in values.items()})
        if self._memos:
            self._memos.put(values, stamp)

    def whole(self, path: str) -> str:
        """Its whole path, or nothing if the project has no such file or folder."""
        whole = os.path.normpath(os.path.join(self.project, path))
        if "\0" in whole or not os.path.exists(whole) or not is_inside(whole, self.project):
            return ""
        return whole

    def files(self, folder: str) -> list[str]:
        """Those below a folder, given by its whole path, that git does not ignore."""
        if git.find_checkout(folder) is None:
            self.require_time()
            return list(tree.walk(folder))
        return tree.without_tool_folders(self._listed(folder, ignored=False))

    def ignored_folders(self, folder: str) -> list[str]:
        return tree.wholly_ignored(self._listed(folder, ignored=True))

    def _listed(self, folder: str, *, ignored: bool) -> list[str]:
        """Git is asked once for each repository, whatever the number of folders."""
        folder = os.path.realpath(folder)
        checkout = git.find_checkout(folder)
        if checkout is None:
            return []
        top = checkout.top if is_inside(checkout.top, self.project) else os.path.realpath(self.project)
        if (top, ignored) not in self._listings:
            self.require_time()
            self._listings[top, ignored] = tree.ignored_paths(top) if ignored else tree.listed_files(top)
        prefix = "" if folder == top else relative(folder, top) + "/"
        return [path.removeprefix(prefix) for path in self._listings[top, ignored] if path.startswith(prefix)]


def stamp_of(paths: Iterable[str]) -> str:
    return str(hash(tuple(map(_times_and_size, paths))))


def _times_and_size(path: str) -> tuple[int, ...]:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return ()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size


def checksum(checker: Checker, path: str, symbol: str, algorithm: Algorithm) -> str:
    """Of a definition, a file or a folder; nothing if the project has no such thing."""
    return checksums_at(checker, path, [symbol], algorithm)[symbol]


def checksums_at(
    checker: Checker, path: str, symbols: Collection[str], algorithm: Algorithm
) -> dict[str, str]:
    """`checksum` for each of the symbols, from one reading of the file."""
    sums = dict.fromkeys(symbols, "")
    whole = checker.whole(path)
    if not whole:
        return sums
    if os.path.isdir(whole):
        if "" in sums:
            sums[""] = _folder_checksum(checker, path, whole, algorithm)
        return sums
    stamp = stamp_of([whole])
    keys = {symbol: f"sum{algorithm.tag} {path}::{symbol}" for symbol in symbols}
    unknown = []
    for symbol, key in keys.items():
        if (known := checker.remembered(key, stamp)) is None:
            unknown.append(symbol)
        else:
            sums[symbol] = known
    if unknown:
        checker.require_time()
        data = content(checker, path)
        if data is not None:
            sums |= checksums(data, path, unknown, algorithm)
        checker.remember({keys[symbol]: sums[symbol] for symbol in unknown}, stamp)
    return sums


def content(checker: Checker, path: str) -> bytes | None:
    whole = checker.whole(path)
    try:
        return read_bytes(whole, MAX_FILE_BYTES) if whole else None
    except (OSError, Refusal):
        return None


def _folder_checksum(checker: Checker, path: str, whole: str, algorithm: Algorithm) -> str:
    """Of what its files hold, whatever they are called."""
    key = f"sum{algorithm.tag} {path}/"
    ignored_key = f"ignored {path}/"
    rules_stamp = stamp_of(_ignore_rules(whole))
    # Which folders to stay out of is remembered too, so that a folder that is as it was needs no git.
    ignored = checker.remembered(ignored_key, rules_stamp)
    if ignored is not None:
        known = checker.remembered(key, _folder_stamp(whole, ignored.split("\n")))
        if known is not None:
            return known
    ignored_folders = [folder for folder in checker.ignored_folders(whole) if folder.isprintable()]
    checker.remember({ignored_key: "\n".join(ignored_folders)}, rules_stamp)
    stamp = _folder_stamp(whole, ignored_folders)
    sums = sorted(checksum(checker, f"{path}/{name}", "", algorithm) for name in checker.files(whole))
    digest = algorithm.digest("".join(sums).encode()) if any(sums) else ""
    checker.remember({key: digest}, stamp)
    return digest


def _folder_stamp(whole: str, ignored: Sequence[str]) -> str:
    return stamp_of(os.path.join(whole, name) for name in tree.walk(whole, without=set(ignored)))


def _ignore_rules(folder: str) -> Iterator[str]:
    """The files outside a folder that decide what git ignores in it."""
    yield from (os.path.join(above, ".gitignore") for above in git.ancestors(folder))
    if checkout := git.find_checkout(folder):
        yield os.path.join(checkout.common_dir, "info", "exclude")
        yield os.path.join(checkout.git_dir, "index")

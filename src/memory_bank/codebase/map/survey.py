"""Measuring a project's files, on every core, and only those that changed."""

import marshal
import os
import re
import stat
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from memory_bank.bank.local import state_path
from memory_bank.bank.workspace import Workspace
from memory_bank.base import git
from memory_bank.base.documents import project_text
from memory_bank.base.errors import Refusal
from memory_bank.base.files import read_bytes, save
from memory_bank.codebase import tree
from memory_bank.codebase.map import kinds
from memory_bank.codebase.map.measure import Facts, measure
from memory_bank.package import VERSION

LEAST_FOR_A_POOL = 40  # files
MOST_WORKERS = 8


class Survey(NamedTuple):
    project: str
    focus: str  # a folder with its closing slash, or nothing for the whole project
    paths: list[str]  # every file that is the project's own, in focus or not
    facts: dict[str, Facts]  # of the code in focus
    source: dict[str, Facts]  # the programs among it that are not tests
    tests: dict[str, Facts]
    left_out: Counter[str]


def own_paths(ws: Workspace) -> tuple[list[str], list[str]]:
    """The project's files, and those that it only carries."""
    listed = [path for path in tree.project_files(ws.project) if path.isprintable() and "`" not in path]
    marked: set[str] = set()
    if any(
        "linguist-" in project_text(ws.project, path) for path in listed if path.endswith(".gitattributes")
    ):
        asked = b"\0".join(map(os.fsencode, listed))
        answer = git.run(
            ws.project, "check-attr", "-z", "--stdin", "linguist-vendored", "linguist-generated", stdin=asked
        )[1]
        marked = set(map(os.fsdecode, re.findall(rb"([^\0]+)\0linguist-\w+\0(?:set|true)\0", answer)))
    carried = {path for path in listed if path in marked or kinds.VENDORED.search(path)}
    return [path for path in listed if path not in carried], sorted(carried)


def cached(ws: Workspace, name: str) -> tuple[str | None, dict[str, Any]]:
    path = state_path(ws, f"{name}-{VERSION}-{sys.version_info.minor}.cache")
    with suppress(OSError, Refusal, ValueError, EOFError, TypeError):
        return path, dict(marshal.loads(read_bytes(path or "", 1_000_000_000)))
    return path, {}


def keep(path: str | None, cache: dict[str, Any]) -> None:
    with suppress(OSError):
        save({path: marshal.dumps(cache)} if path else {}, durable=False)


def survey(ws: Workspace, paths: list[str], carried: list[str], focus: str) -> Survey:
    cache_path, cache = cached(ws, "map")
    stamps = dict(
        _stamps(ws.project, [path for path in paths if path.startswith(focus) and kinds.language_name(path)])
    )
    changed = [path for path in stamps if cache.get(path, [None])[0] != stamps[path]]
    for count, (path, facts) in enumerate(zip(changed, _measure_all(ws.project, changed), strict=True)):
        ws.announce("Measuring", count / len(changed))
        cache[path] = stamps[path], facts
    if changed:
        keep(
            cache_path,
            {path: each for path, each in cache.items() if path in stamps or not path.startswith(focus)},
        )
    measured = {path: Facts._make(cache[path][1]) for path in stamps}
    left_out = Counter(each.skipped for each in measured.values() if each.skipped not in ("", "unparsed"))
    left_out["vendored or generated"] = left_out.pop("generated", 0) + sum(
        bool(path.startswith(focus) and kinds.language_name(path)) for path in carried
    )
    code = {path: each for path, each in measured.items() if each.skipped in ("", "unparsed")}
    programs = {
        path: each for path, each in code.items() if kinds.language_name(path) not in kinds.NOT_PROGRAMS
    }
    tests = {path: each for path, each in programs.items() if kinds.is_test(path)}
    return Survey(
        ws.project,
        focus,
        paths,
        code,
        {path: each for path, each in programs.items() if path not in tests},
        tests,
        +left_out,
    )


def _stamps(project: str, paths: list[str]) -> Iterator[tuple[str, tuple[int, ...]]]:
    for path in paths:
        with suppress(OSError):
            status = os.lstat(f"{project}{os.sep}{path}")
            if stat.S_ISREG(status.st_mode):
                yield path, (status.st_mtime_ns, status.st_ctime_ns, status.st_size)


def _measure_all(project: str, paths: list[str]) -> Iterator[tuple[Any, ...]]:
    whole = [os.path.join(project, path) for path in paths]
    if len(whole) >= LEAST_FOR_A_POOL:
        from concurrent.futures import ProcessPoolExecutor

        with suppress(PermissionError, NotImplementedError):  # a sandbox may forbid what a pool needs
            with ProcessPoolExecutor(min(os.cpu_count() or 1, MOST_WORKERS)) as pool:
                yield from pool.map(measure, whole, chunksize=8)
            return
    yield from map(measure, whole)

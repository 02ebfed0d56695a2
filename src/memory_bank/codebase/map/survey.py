"""Measuring a project's files, on every core, and only those that changed."""

import os
import re
import stat
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from memory_bank.bank.workspace import Workspace
from memory_bank.base import git
from memory_bank.base.documents import project_text
from memory_bank.codebase import tree
from memory_bank.codebase.manifests.detect import read_manifests
from memory_bank.codebase.manifests.model import Manifest
from memory_bank.codebase.map import kinds
from memory_bank.codebase.map.cache import load_cache, save_cache
from memory_bank.codebase.map.measure import GENERATED, Facts, measure

LEAST_FOR_A_POOL = 40  # files
MOST_WORKERS = 8


class Survey(NamedTuple):
    project: str
    focus: str  # a folder with its closing slash, or nothing for the whole project
    paths: list[str]  # every file that is the project's own, in focus or not
    facts: dict[str, Facts]  # of the code in focus
    source: dict[str, Facts]  # the programs among it that are not tests
    tests: dict[str, Facts]
    left_out: Counter[str]  # how many code files, by the reason


def own_paths(ws: Workspace) -> tuple[list[str], list[str]]:
    """The project's files, and those that it only carries."""
    paths = [path for path in tree.project_files(ws.project) if path.isprintable() and "`" not in path]
    marked = _marked_as_carried(ws.project, paths)
    carried = {path for path in paths if path in marked or kinds.VENDORED.search(path)}
    return [path for path in paths if path not in carried], sorted(carried)


def _marked_as_carried(project: str, paths: list[str]) -> set[str]:
    """Those that .gitattributes calls vendored or generated."""
    attribute_files = [path for path in paths if path.endswith(".gitattributes")]
    if not any("linguist-" in project_text(project, path) for path in attribute_files):
        return set()
    asked = b"\0".join(map(os.fsencode, paths))
    attributes = ("linguist-vendored", "linguist-generated")
    answer = git.ask(project, "check-attr", "-z", "--stdin", *attributes, stdin=asked)
    return {os.fsdecode(path) for path in re.findall(rb"([^\0]+)\0linguist-\w+\0(?:set|true)\0", answer)}


def own_manifests(project: str, paths: list[str], focus: str) -> list[Manifest]:
    """Without those of test data and examples."""
    own = [path for path in paths if not kinds.is_test_data_or_aside(path, focus)]
    return read_manifests(project, own)


def survey(ws: Workspace, paths: list[str], carried: list[str], focus: str) -> Survey:
    code = {}
    source = {}
    tests = {}
    left_out = Counter[str]()
    for path, facts in _measure_changed(ws, _code_in(focus, paths), focus).items():
        if facts.is_left_out:
            left_out[facts.skipped] += 1
            continue
        code[path] = facts
        if not kinds.is_program(path):
            continue
        if kinds.is_test(path):
            tests[path] = facts
        else:
            source[path] = facts
    if not_own := left_out.pop(GENERATED, 0) + len(_code_in(focus, carried)):
        left_out["vendored or generated"] = not_own
    return Survey(ws.project, focus, paths, facts=code, source=source, tests=tests, left_out=left_out)


def _code_in(focus: str, paths: list[str]) -> list[str]:
    return [path for path in paths if path.startswith(focus) and kinds.language_name(path)]


def _measure_changed(ws: Workspace, paths: list[str], focus: str) -> dict[str, Facts]:
    """The facts of every path, from the cache where it has not changed."""
    cache = load_cache(ws, "map")  # by path: its stamp and its facts
    stamps = dict(_stamps(ws.project, paths))
    changed = [path for path, stamp in stamps.items() if path not in cache or cache[path][0] != stamp]
    for count, (path, facts) in enumerate(zip(changed, _measure_all(ws.project, changed), strict=True)):
        ws.announce("Measuring", count / len(changed))
        cache[path] = stamps[path], facts
    if changed:
        kept = {path: entry for path, entry in cache.items() if path in stamps or not path.startswith(focus)}
        save_cache(ws, "map", kept)
    return {path: Facts._make(cache[path][1]) for path in stamps}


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

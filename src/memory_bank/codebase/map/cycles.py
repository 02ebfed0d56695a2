"""Groups of files that all import each other at load time."""

import posixpath
from collections import deque
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from memory_bank.codebase.map.graph import Targets

MOST_STARTS = 20  # files of a group from which a loop is sought
Imports = dict[str, list[str]]  # by importer


class Cycle(NamedTuple):
    loop: list[str]  # a shortest one
    group_size: int


def find_cycles(source: Collection[str], edges: Mapping[str, Targets]) -> Iterator[Cycle]:
    imports: Imports = {}
    for path in source:
        imports[path] = [
            target
            for target, (_, at_load_time) in edges[path].items()
            if at_load_time and target in source and not _may_refer_freely(path, target)
        ]
    for group in _strong_components(imports):
        if len(group) > 1:
            loops = [_shortest_loop(start, imports, group) for start in sorted(group)[:MOST_STARTS]]
            yield Cycle(min(loops, key=len), len(group))


def _may_refer_freely(path: str, target: str) -> bool:
    """As a JVM package's classes may, and a Rust module with those above and below it."""
    own_folder = f"{posixpath.dirname(path)}/"
    target_folder = f"{posixpath.dirname(target)}/"
    if path.endswith(".rs"):
        return own_folder.startswith(target_folder) or target_folder.startswith(own_folder)
    return path.endswith((".java", ".kt")) and own_folder == target_folder


def _strong_components(imports: Imports) -> Iterator[set[str]]:
    """By Kosaraju's method: walk the imports backwards, starting from the file that was finished last."""
    importers: Imports = {path: [] for path in imports}
    for path, targets in imports.items():
        for target in targets:
            importers[target].append(path)
    ungrouped = set(imports)
    for root in reversed(_finishing_order(imports)):
        group = set()
        pending = [root]
        while pending:
            path = pending.pop()
            if path in ungrouped:
                ungrouped.remove(path)
                group.add(path)
                pending += importers[path]
        if group:
            yield group


def _finishing_order(imports: Imports) -> list[str]:
    """Of a depth-first walk, without recursion: a chain of imports can be longer than Python's stack."""
    order = []
    seen = set()
    for root in imports:
        if root in seen:
            continue
        seen.add(root)
        stack = [(root, iter(imports[root]))]
        while stack:
            path, remaining = stack[-1]
            child = next((target for target in remaining if target not in seen), None)
            if child is None:
                stack.pop()
                order.append(path)
            else:
                seen.add(child)
                stack.append((child, iter(imports[child])))
    return order


def _shortest_loop(start: str, imports: Imports, group: set[str]) -> list[str]:
    routes = deque([[start]])
    seen = set()
    while True:
        route = routes.popleft()
        targets = imports[route[-1]]
        if start in targets:
            return route
        for target in targets:
            if target in group and target not in seen:
                seen.add(target)
                routes.append([*route, target])

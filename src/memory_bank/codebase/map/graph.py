"""What depends on what: between files, and between the few packages that a reader can take in."""

import re
from collections import Counter, deque
from collections.abc import Iterator
from typing import NamedTuple

from memory_bank.bank.workspace import Workspace
from memory_bank.codebase.map import kinds
from memory_bank.codebase.map.manifests import Manifest
from memory_bank.codebase.map.resolve import Resolver
from memory_bank.codebase.map.survey import Survey, cached, keep

MOST_PACKAGES = 12
Edges = dict[str, dict[str, tuple[int, bool]]]  # by importer, by imported: the line, and whether at load time


class Graph(NamedTuple):
    edges: Edges
    libraries: Counter[str]  # how many source files import each
    packages: dict[str, str]  # of each source file


def build_graph(ws: Workspace, found: Survey, manifests: list[Manifest]) -> Graph:
    """A file's imports mean the same until it changes, or the set of files or a config does."""
    from memory_bank.base.documents import project_text

    configs = [
        project_text(ws.project, path)
        for path in found.paths
        if path.endswith(("config.json", "config.base.json"))
    ]
    surroundings = [found.paths, configs, [[each.path, each.name] for each in manifests]]
    cache_path, cache = cached(ws, "imports")
    cache = cache if cache.get("") == surroundings else {"": surroundings}
    changed = [path for path, facts in found.facts.items() if cache.get(path, [None])[0] != facts.imports]
    resolver = Resolver(found.project, found.paths, manifests) if changed else None
    for path in changed if resolver else ():
        inner, outer = dict[str, tuple[int, bool]](), set()
        for written, line, eager in found.facts[path].imports:
            if not (target := resolver.resolve(path, written) if resolver else ""):
                outer.add(library_key(written))
            elif target != path and (target not in inner or eager > inner[target][1]):
                inner[target] = line, eager
        cache[path] = found.facts[path].imports, inner, sorted(outer)
    if changed:
        keep(cache_path, cache)
    libraries = Counter(name for path in found.source for name in cache[path][2])
    return Graph({path: cache[path][1] for path in found.facts}, libraries, _packages(found))


def library_key(name: str) -> str:
    """The same for a library's name in a manifest and in an import, in most ecosystems."""
    parts = name.lower().replace("-", "_").split("/")
    depth = 2 if name.startswith("@") else 3 if "." in parts[0] and parts[1:] else 1
    return "/".join(parts[:depth]) if depth > 1 else re.split(r"[.:]", parts[0])[0]


def _packages(found: Survey) -> dict[str, str]:
    """Open the largest folder again and again, for as long as the picture stays readable."""
    lines = {
        path: facts.lines
        for path, facts in found.source.items()
        if not kinds.is_aside(path[len(found.focus) :])
    }
    groups, closed = {found.focus: list(lines)}, set[str]()
    while openable := [name for name in groups if name not in closed and name[-1:] in ("", "/")]:
        sizes = {name: sum(map(lines.__getitem__, paths)) for name, paths in groups.items()}
        largest = max(openable, key=sizes.__getitem__)
        parts: dict[str, list[str]] = {}
        for path in groups[largest]:
            first, slash, _ = path[len(largest) :].partition("/")
            parts.setdefault(f"{largest}{first}/" if slash else f"{largest}*", []).append(path)
        dominates = sizes[largest] > 0.5 * sum(sizes.values())
        if (
            list(parts) == [f"{largest}*"]
            and dominates
            and not groups[largest][0].endswith((".go", ".java", ".kt"))
        ):
            parts = {path: [path] for path in groups[largest]} if len(groups) < 7 else parts
        if list(parts) != [f"{largest}*"] and (
            dominates or len(parts) == 1 or len(groups) + len(parts) <= MOST_PACKAGES + 1
        ):
            del groups[largest]
            groups |= parts
        else:
            closed.add(largest)
    return {path: "./*" if name in ("", "*") else name for name, paths in groups.items() for path in paths}


def package_edges(graph: Graph) -> Counter[tuple[str, str]]:
    """How many files of one package import another."""
    of_folder = {f"{path.rpartition('/')[0] or '.'}/": name for path, name in graph.packages.items()}
    counts = Counter[tuple[str, str]]()
    for path, package in graph.packages.items():
        targets = {
            graph.packages.get(each) or of_folder.get(each) or of_folder.get(f"{each}src/")
            for each in graph.edges[path]
        }
        counts.update((package, each) for each in targets if each and each != package)
    return counts


def cycles(found: Survey, graph: Graph) -> Iterator[tuple[list[str], int]]:
    """For each group of files that all import each other at load time: a shortest loop, and the group's size.

    Rust's modules and a JVM package's classes may refer to each other freely, so there a loop must cross
    folders.
    """
    following = {
        path: [
            each
            for each, (_, eager) in graph.edges[path].items()
            if eager and each in found.source and _counts(path, each)
        ]
        for path in found.source
    }
    for group in _strong_components(following):
        if len(group) > 1:
            yield min((_loop(start, following, group) for start in sorted(group)[:20]), key=len), len(group)


def _counts(path: str, target: str) -> bool:
    if not path.endswith((".rs", ".java", ".kt")):
        return True
    first, second = (each.rpartition("/")[0] + "/" for each in (path, target))
    return (
        first != second
        if not path.endswith(".rs")
        else not (first.startswith(second) or second.startswith(first))
    )


def _strong_components(following: dict[str, list[str]]) -> Iterator[set[str]]:
    """Kosaraju's two passes."""
    order, seen = [], set()
    for root in following:
        stack = [(root, iter(following[root]))] * (root not in seen)
        seen.add(root)
        while stack:
            if (child := next((each for each in stack[-1][1] if each not in seen), None)) is None:
                order.append(stack.pop()[0])
            else:
                seen.add(child)
                stack.append((child, iter(following[child])))
    preceding: dict[str, list[str]] = {path: [] for path in following}
    for path, targets in following.items():
        for target in targets:
            preceding[target].append(path)
    for root in (each for each in order[::-1] if each in seen):
        group, pending = set(), [root]
        while pending:
            if (path := pending.pop()) in seen:
                seen.remove(path)
                group.add(path)
                pending += preceding[path]
        yield group


def _loop(start: str, following: dict[str, list[str]], group: set[str]) -> list[str]:
    queue, seen = deque([[start]]), set()
    while start not in following[(route := queue.popleft())[-1]]:
        fresh = [each for each in following[route[-1]] if each in group and each not in seen]
        seen.update(fresh)
        queue += ([*route, each] for each in fresh)
    return route

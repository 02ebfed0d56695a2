"""What depends on what: between files, and between packages."""

import posixpath
import re
from collections import Counter
from typing import NamedTuple

from memory_bank.bank.workspace import Workspace
from memory_bank.base.documents import project_text
from memory_bank.codebase.manifests.model import Manifest
from memory_bank.codebase.map import kinds
from memory_bank.codebase.map.cache import load_cache, save_cache
from memory_bank.codebase.map.measure import Facts
from memory_bank.codebase.map.packages import group_into_packages
from memory_bank.codebase.map.resolve import Resolver
from memory_bank.codebase.map.survey import Survey

Targets = dict[str, tuple[int, bool]]  # by imported path: the import's line, and whether it runs at load time
SURROUNDINGS = ""  # their key in the cache, where every other key is a path


class Graph(NamedTuple):
    edges: dict[str, Targets]  # by importer
    libraries: Counter[str]  # how many source files import each
    packages: dict[str, str]  # of each source file

    def import_place(self, path: str, target: str) -> str:
        line, _ = self.edges[path][target]
        return f"{path}:{line}"


def build_graph(ws: Workspace, survey: Survey, manifests: list[Manifest]) -> Graph:
    """A file's imports mean the same until it changes, or the set of files or a config does."""
    surroundings = _surroundings(survey, manifests)
    cache = load_cache(ws, "imports")  # by path: its imports as written, its targets and its libraries
    if cache.get(SURROUNDINGS) != surroundings:
        cache = {SURROUNDINGS: surroundings}
    changed = [
        path for path, facts in survey.facts.items() if path not in cache or cache[path][0] != facts.imports
    ]
    if changed:
        resolver = Resolver(survey.project, survey.paths, manifests)
        for path in changed:
            facts = survey.facts[path]
            cache[path] = facts.imports, *_resolve_imports(resolver, path, facts)
        save_cache(ws, "imports", cache)

    lines = {
        path: facts.lines for path, facts in survey.source.items() if not kinds.is_aside(path, survey.focus)
    }
    edges = {}
    libraries = Counter[str]()
    for path in survey.facts:
        _, targets, imported_libraries = cache[path]
        edges[path] = targets
        if path in lines:
            libraries.update(imported_libraries)
            # A fixture or an example that shares a library's name is not what the project imports.
            edges[path] = {
                target: found
                for target, found in targets.items()
                if target in lines or not kinds.is_test_data_or_aside(target, survey.focus)
            }
    return Graph(edges, libraries, group_into_packages(lines, survey.focus))


def _surroundings(survey: Survey, manifests: list[Manifest]) -> list[object]:
    config_paths = [path for path in survey.paths if path.endswith(("config.json", "config.base.json"))]
    configs = [project_text(survey.project, path) for path in config_paths]
    return [survey.paths, configs, [[manifest.path, manifest.name] for manifest in manifests]]


def _resolve_imports(resolver: Resolver, path: str, facts: Facts) -> tuple[Targets, list[str]]:
    """What the file imports from the project, and which libraries."""
    targets: Targets = {}
    libraries = set()
    for written, line, at_load_time in facts.imports:
        target = resolver.resolve(path, written)
        if not target:
            libraries.add(library_key(written))
        elif target != path:
            _, already_at_load_time = targets.setdefault(target, (line, at_load_time))
            if at_load_time and not already_at_load_time:
                targets[target] = line, at_load_time
    return targets, sorted(libraries)


def library_key(name: str) -> str:
    """The same for a library's name in a manifest and in an import, in most ecosystems."""
    parts = name.lower().replace("-", "_").split("/")
    if name.startswith("@"):  # @scope/name
        return "/".join(parts[:2])
    if "." in parts[0] and len(parts) > 1:  # host/owner/name
        return "/".join(parts[:3])
    return re.split(r"[.:]", parts[0])[0]


def package_edges(graph: Graph, only_at_load_time: bool = False) -> Counter[tuple[str, str]]:
    """How many files of one package import another."""
    of_folder = {f"{posixpath.dirname(path) or '.'}/": name for path, name in graph.packages.items()}

    def package_of(target: str) -> str | None:
        return graph.packages.get(target) or of_folder.get(target) or of_folder.get(f"{target}src/")

    counts = Counter[tuple[str, str]]()
    for path, package in graph.packages.items():
        imported = {
            package_of(target)
            for target, (_, at_load_time) in graph.edges[path].items()
            if at_load_time or not only_at_load_time
        }
        counts.update((package, other) for other in imported if other and other != package)
    return counts

"""architecture.md"""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from memory_bank.bank.wording import Translator
from memory_bank.codebase.map import kinds
from memory_bank.codebase.map.formatting import listed, section, table
from memory_bank.codebase.map.graph import Graph, package_edges
from memory_bank.codebase.map.packages import MOST_PACKAGES
from memory_bank.codebase.map.picture import Picture
from memory_bank.codebase.map.written_imports import reads_imports_of
from memory_bank.codebase.tokens import language_of

MOST_ARROWS = 22
MOST_ROWS = 20
MOST_MUTUAL = 4
MOST_IMPORTED = 10
ROOT_MODULE = r"(^|/)src/(lib\.rs|(index|main)\.[jt]sx?)$"


class Arrow(NamedTuple):
    importer: str
    imported: str


class Overview(NamedTuple):
    lines: dict[str, int]  # by package, the largest first
    arrows: dict[Arrow, int]  # how many files import that way, the heaviest first
    at_load_time: set[Arrow]  # those that are not only for types, or only inside functions
    common_folder: str  # of the packages that hold most of the code

    def short_name(self, package: str) -> str:
        """Long paths with one beginning say less than their ends."""
        rest = package.removeprefix(f"{self.common_folder}/")
        if len(rest) > 30 and rest.count("/") > 3:
            return "…/" + "/".join(rest.split("/")[-3:])
        if rest in ("", "*"):
            return f"{posixpath.basename(self.common_folder) or '.'}/{rest}"
        return rest


def page(picture: Picture, _: Translator) -> list[str]:
    overview = _overview(picture)
    return [
        *section(
            _("Entry points"), _entry_points(picture), "None was found in a manifest or as a main function."
        ),
        *section(_("What depends on what"), _diagram(overview), "No package imports another."),
        *section(_("Packages"), _packages(picture, overview)),
        *section(
            _("Most depended on"),
            _most_imported(picture.graph),
            "No module is imported by more than one other.",
        ),
    ]


def _overview(picture: Picture) -> Overview:
    lines = Counter[str]()
    for path, package in picture.graph.packages.items():
        lines[package] += picture.survey.source[path].lines
    edges = package_edges(picture.graph)
    total = lines.total()
    large = [package for package in lines if lines[package] * 20 > total]
    parents = [posixpath.dirname(package.rstrip("/")) for package in large]
    return Overview(
        lines={name: lines[name] for name in sorted(lines, key=lambda name: (-lines[name], name))},
        arrows={Arrow(*pair): edges[pair] for pair in sorted(edges, key=lambda pair: (-edges[pair], pair))},
        at_load_time={Arrow(*pair) for pair in package_edges(picture.graph, only_at_load_time=True)},
        common_folder=posixpath.commonpath(parents) if parents else "",
    )


def _entry_points(picture: Picture) -> Iterator[str]:
    for manifest in picture.manifests_in_focus()[:8]:
        for entry_point in manifest.entry_points[:4]:
            yield f"- `{manifest.path}`: {entry_point}"
    source = picture.survey.source
    paths = [path for path in source if not kinds.is_aside(path, picture.survey.focus)]
    paths.sort(key=lambda path: (path.count("/"), path))
    programs = [
        f"{path}:{source[path].entry_line or 1}"
        for path in paths
        if (source[path].entry_line and not path.endswith("build.rs")) or path.endswith("__main__.py")
    ]
    if programs:
        yield f"- Runs as a program: {listed(programs)}"
    if root_modules := [path for path in paths if re.search(ROOT_MODULE, path)]:
        yield f"- Root module: {listed(root_modules)}"


def _diagram(overview: Overview) -> list[str]:
    packages = list(overview.lines)[:MOST_PACKAGES]
    between = [
        arrow for arrow in overview.arrows if arrow.importer in packages and arrow.imported in packages
    ]
    drawn = _arrows_to_draw(packages, between)
    if not drawn:
        return []
    lines = ["```mermaid", "graph TD"]
    nodes = {package: f"p{number}" for number, package in enumerate(packages)}
    for package, node in nodes.items():
        if any(package in arrow for arrow in drawn):
            label = re.sub('[<>#;"]', "_", overview.short_name(package))
            lines.append(f'  {node}["{label}"]')
    for arrow in drawn:
        lines.append(f"  {nodes[arrow.importer]} -->|{overview.arrows[arrow]}| {nodes[arrow.imported]}")
    return [*lines, "```", "", _caption(overview, between, drawn)]


def _arrows_to_draw(packages: list[str], arrows: list[Arrow]) -> list[Arrow]:
    """The heaviest, but each package keeps its strongest tie, however light."""
    strongest = []
    for package in packages:
        if ties := [arrow for arrow in arrows if package in arrow]:
            strongest.append(ties[0])
    chosen = list(dict.fromkeys(strongest + arrows))[:MOST_ARROWS]
    return [arrow for arrow in arrows if arrow in chosen]


def _caption(overview: Overview, between: list[Arrow], drawn: list[Arrow]) -> str:
    caption = "An arrow's weight is how many files import that way, if only for types."
    if hidden := len(overview.arrows) - len(drawn):
        caption += f" {hidden} other arrows are not drawn."
    mutual = [
        f"`{overview.short_name(importer)}` and `{overview.short_name(imported)}`"
        for importer, imported in between
        if importer < imported
        and {Arrow(importer, imported), Arrow(imported, importer)} <= overview.at_load_time
    ]
    if len(mutual) > MOST_MUTUAL:
        mutual = [*mutual[:MOST_MUTUAL], "…"]
    if mutual:
        caption += f" These import each other when loaded: {'; '.join(mutual)}."
    return caption


def _packages(picture: Picture, overview: Overview) -> list[str]:
    if not overview.lines:
        return []
    files = Counter(picture.graph.packages.values())
    rows = []
    for package, lines in list(overview.lines.items())[:MOST_ROWS]:
        imported = [arrow.imported for arrow in overview.arrows if arrow.importer == package]
        rows.append((f"`{package}`", files[package], lines, listed(map(overview.short_name, imported), 6)))
    notes = " ".join(_package_notes(list(picture.survey.source), len(overview.lines)))
    return [*table(("Package", "Files", "Lines", "Imports from"), rows), "", notes]


def _package_notes(paths: list[str], package_count: int) -> Iterator[str]:
    yield "A name that ends in `*` is the files directly in that folder."
    yield "Tests, examples and benchmarks are left out."
    if package_count > MOST_ROWS:
        yield f"{package_count - MOST_ROWS} smaller ones are not listed."
    if any(path.endswith((".java", ".go")) for path in paths):
        yield "Java and Go need no import within a package, so such uses are not counted."
    unread = {kinds.language_name(path) for path in paths if _has_unread_imports(language_of(path))}
    if unread:
        yield f"Imports were not read for {', '.join(sorted(unread))}."


def _has_unread_imports(language: str) -> bool:
    return language != ".sh" and not reads_imports_of(language)


def _most_imported(graph: Graph) -> list[str]:
    importers: dict[str, list[str]] = {}
    for path in graph.packages:
        for target in graph.edges[path]:
            importers.setdefault(target, []).append(path)
    shared = [target for target, paths in importers.items() if len(paths) > 1]
    shared.sort(key=lambda target: (-len(importers[target]), target))
    rows = []
    for target in shared[:MOST_IMPORTED]:
        example = graph.import_place(importers[target][0], target)
        rows.append((f"`{target}`", len(importers[target]), f"`{example}`"))
    return table(("Module", "Files that import it", "Such as"), rows)

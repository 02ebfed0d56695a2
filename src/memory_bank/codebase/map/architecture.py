"""architecture.md"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from posixpath import commonpath

from memory_bank.codebase.map import kinds
from memory_bank.codebase.map.graph import MOST_PACKAGES, package_edges
from memory_bank.codebase.map.picture import Picture, listed, section, table
from memory_bank.codebase.map.stack import in_focus
from memory_bank.codebase.map.written_imports import BY_LINE
from memory_bank.codebase.tokens import SCRIPT, language_of

MOST_ARROWS = 22
MOST_ROWS = 20


def page(picture: Picture) -> list[str]:
    survey, graph = picture.survey, picture.graph
    edges, files, lines = package_edges(graph), Counter(graph.packages.values()), Counter[str]()
    for path, package in graph.packages.items():
        lines[package] += survey.source[path].lines
    names = sorted(lines, key=lambda name: (-lines[name], name))
    ranked = sorted(edges, key=lambda pair: (-edges[pair], pair))
    # Long paths with one beginning say less than their ends.
    main = [name.rstrip("/").rpartition("/")[0] for name in names if lines[name] * 20 > lines.total()]
    common = commonpath(main or [""])

    def short(name: str) -> str:
        rest = name.removeprefix(f"{common}/")
        rest = "…/" + "/".join(rest.split("/")[-3:]) if len(rest) > 30 and rest.count("/") > 3 else rest
        return rest if rest not in ("", "*") else f"{common.rpartition('/')[2] or '.'}/{rest}"

    rows = [
        (f"`{name}`", files[name], lines[name], listed((short(to) for by, to in ranked if by == name), 6))
        for name in names[:MOST_ROWS]
    ]
    notes = [
        (
            "A name that ends in `*` is the files directly in that folder. Tests, examples and "
            "benchmarks are left out."
        )
    ]
    notes += [f"{len(names) - MOST_ROWS} smaller ones are not listed."] * (len(names) > MOST_ROWS)
    same_package = "Java and Go need no import within a package, so such uses are not counted."
    notes += [same_package] * any(path.endswith((".java", ".go")) for path in survey.source)
    unread = {
        kinds.language_name(path)
        for path in survey.source
        if language_of(path) not in (".py", ".go", ".rs", ".sh", *SCRIPT, *BY_LINE)
    }
    notes += [f"Imports were not read for {', '.join(sorted(unread))}."] * bool(unread)
    return [
        *section(
            "Entry points", _entry_points(picture), "None was found in a manifest or as a main function."
        ),
        *section(
            "What depends on what",
            _diagram(names[:MOST_PACKAGES], ranked, edges, short),
            "No package imports another.",
        ),
        *section(
            "Packages",
            [*table(("Package", "Files", "Lines", "Imports from"), rows), "", " ".join(notes)]
            if rows
            else [],
        ),
        *section(
            "Most depended on", _most_imported(picture), "No module is imported by more than one other."
        ),
    ]


def _entry_points(picture: Picture) -> Iterator[str]:
    source = picture.survey.source
    for found in in_focus(picture)[:8]:
        yield from (f"- `{found.path}`: {each}" for each in found.entries[:4])
    own = sorted(
        (path for path in source if not kinds.is_aside(path)), key=lambda path: (path.count("/"), path)
    )
    programs = [
        f"{path}:{source[path].entry_line or 1}"
        for path in own
        if (source[path].entry_line and not path.endswith("build.rs")) or path.endswith("__main__.py")
    ]
    libraries = [path for path in own if re.search(r"(^|/)src/(lib\.rs|(index|main)\.[jt]sx?)$", path)]
    for title, paths in (("Runs as a program", programs), ("Root module", libraries)):
        yield from [f"- {title}: {listed(paths)}"] * bool(paths)


def _diagram(
    names: list[str],
    ranked: list[tuple[str, str]],
    edges: Counter[tuple[str, str]],
    short: Callable[[str], str],
) -> list[str]:
    among = [pair for pair in ranked if set(pair) <= set(names)]
    # Each package keeps its strongest tie, however light.
    strongest = [
        next(pair for pair in among if name in pair) for name in names if any(name in pair for pair in among)
    ]
    arrows = sorted(list(dict.fromkeys([*strongest, *among]))[:MOST_ARROWS], key=among.index)
    if not arrows:
        return []
    labels = {
        name: re.sub('[<>#;"]', "_", short(name)) for name in names if any(name in pair for pair in arrows)
    }
    nodes = [f'  p{names.index(name)}["{label}"]' for name, label in labels.items()]
    lines = [f"  p{names.index(by)} -->|{edges[by, to]}| p{names.index(to)}" for by, to in arrows]
    hidden = f" {len(ranked) - len(arrows)} lighter arrows are not drawn." * (len(ranked) > len(arrows))
    mutual = [f"`{short(by)}` and `{short(to)}`" for by, to in among if by < to and (to, by) in edges]
    both = f" These import each other: {'; '.join(mutual[:4])}{'; …' * (len(mutual) > 4)}." * bool(mutual)
    return [
        "```mermaid",
        "graph TD",
        *nodes,
        *lines,
        "```",
        "",
        f"An arrow's weight is how many files import that way.{hidden}{both}",
    ]


def _most_imported(picture: Picture) -> list[str]:
    importers: dict[str, list[str]] = {}
    for path in picture.graph.packages:
        for target in picture.graph.edges[path]:
            importers.setdefault(target, []).append(path)
    best = sorted(
        (each for each in importers if len(importers[each]) > 1),
        key=lambda each: (-len(importers[each]), each),
    )[:10]
    rows = (
        (
            f"`{each}`",
            len(importers[each]),
            f"`{(by := importers[each][0])}:{picture.graph.edges[by][each][0]}`",
        )
        for each in best
    )
    return table(("Module", "Files that import it", "Such as"), rows)

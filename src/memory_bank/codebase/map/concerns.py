"""concerns.md"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from memory_bank.base.markdown import counted, shorten
from memory_bank.base.names import derived_id
from memory_bank.codebase.map.graph import cycles
from memory_bank.codebase.map.measure import COMPLEX
from memory_bank.codebase.map.picture import Picture, section
from memory_bank.codebase.reports import percent

MOST_OF_A_KIND = 5
MOST_TODOS = 12
LEAST_CHANGES = 3
SWEEPING_COMMIT = 20  # files; a larger one ties nothing together
CONCERN_LINE = r"(?m)^\d+\. `(\w+)` \*\*(.+?)\*\* (.+)"


class Concern(NamedTuple):
    weight: float  # roughly from 0 to 100, across kinds
    action: str
    key: str  # what it is about, for an ID that outlasts changes to the figures
    text: str


def page(picture: Picture) -> list[str]:
    changes = Counter(path for commit in picture.history.commits for path in commit.paths)
    groups = (
        _cycles(picture),
        _hot_spots(picture, changes),
        _couplings(picture, changes),
        _untested(picture, changes),
    )
    todos = sorted(_todos(picture, changes), key=lambda each: -each.weight)
    found = [
        each for group in groups for each in sorted(group, key=lambda each: -each.weight)[:MOST_OF_A_KIND]
    ] + todos[:MOST_TODOS]
    ranked = [
        f"{number}. `{derived_id(each.action, each.key)}` **{each.action}** {each.text}"
        for number, each in enumerate(sorted(found, key=lambda each: -each.weight), 1)
    ]
    missing = picture.history.missing
    basis = [
        (
            f"- Changes are counted over the last {counted(len(picture.history.commits), 'commit')} "
            "to the code."
        )
    ] * bool(picture.history.commits)
    basis += [
        (
            "- How often files change, alone and together, is "
            f"{'incomplete' if picture.history.commits else 'not measured'}: {missing}."
        )
    ] * bool(missing)
    basis += [
        "- With no coverage report, a file counts as tested if a test imports it or is named after it."
    ] * (not picture.reports.coverage)
    basis += [f"- {len(todos) - MOST_TODOS} more TODO and FIXME comments are not listed."] * (
        len(todos) > MOST_TODOS
    )
    erased = (
        "- TypeScript erases an import of types alone, but unless it says `import type` it counts in a "
        "cycle here."
    )
    basis += [erased] * any(each.key.endswith((".ts", ".tsx")) and "cycle" in each.action for each in found)
    how = ["", "`memory-bank map --task ID` turns one into a task."] * bool(ranked)
    return [*section("Most pressing first", ranked + how, "None was found."), *section("Basis", basis)]


def _cycles(picture: Picture) -> Iterator[Concern]:
    for loop, size in cycles(picture.survey, picture.graph):
        steps = [
            f"`{path}:{picture.graph.edges[path][after][0]}`"
            for path, after in zip(loop, [*loop[1:], loop[0]], strict=True)
        ]
        wider = f" It is the shortest loop among {size} files that all reach each other." * (size > len(loop))
        yield Concern(
            60 + min(size * 2, 35),
            "Break an import cycle:",
            min(loop),
            f"{' → '.join(steps)} → `{loop[0]}`.{wider}",
        )


def _worst(picture: Picture, path: str) -> tuple[str, int, int, int]:
    return max(picture.survey.source[path].notable, key=lambda each: each[2], default=("", 0, 0, 0))


def _heat(changes: Counter[str], most: int, path: str, complexity: int) -> float:
    """From 0 to 1: both how often it changes and how hard it is."""
    return float(((changes[path] + 1) / (most + 1) * min(complexity, 40) / 40) ** 0.5)


def _hot_spots(picture: Picture, changes: Counter[str]) -> Iterator[Concern]:
    most = max((changes[path] for path in picture.graph.packages), default=0)
    for path in picture.graph.packages:
        name, line, complexity, _ = _worst(picture, path)
        if complexity > COMPLEX and changes[path] >= LEAST_CHANGES:
            text = (
                f"`{path}` changed in {changes[path]} commits, and `{name}` at line {line} has "
                f"complexity {complexity}."
            )
            yield Concern(
                35 + 60 * _heat(changes, most, path, complexity),
                "Simplify a complex file that changes often:",
                path,
                text,
            )


def _couplings(picture: Picture, changes: Counter[str]) -> Iterator[Concern]:
    packages, together = picture.graph.packages, Counter[tuple[str, str]]()
    for commit in (each for each in picture.history.commits if len(each.paths) <= SWEEPING_COMMIT):
        together.update(combinations(sorted(path for path in commit.paths if path in packages), 2))
    for (first, second), count in together.items():
        either = changes[first] + changes[second] - count
        apart = packages[first] != packages[second] and first.rpartition("/")[0] != second.rpartition("/")[0]
        if apart and count >= LEAST_CHANGES and count >= 0.4 * either:
            text = (
                f"`{first}` and `{second}` changed together in {count} of the {either} commits that "
                "touch either."
            )
            yield Concern(
                30 + 30 * count / either + min(count, 15),
                "Decouple files of two packages:",
                first + second,
                text,
            )


def _untested(picture: Picture, changes: Counter[str]) -> Iterator[Concern]:
    survey = picture.survey
    reached = {target for path in survey.tests for target in picture.graph.edges[path]}
    # What a test imports through a package's front door counts too.
    reached |= {
        each
        for door in reached
        if re.search(r"(__init__\.py|index\.[jt]s)$", door)
        for each in picture.graph.edges.get(door, ())
    }
    go_tested = {path.rpartition("/")[0] for path in survey.tests if path.endswith(".go")}
    named = {_stem(path) for path in survey.tests}
    most = max((changes[path] for path in picture.graph.packages), default=0)
    for path in picture.graph.packages:
        name, line, complexity, _ = _worst(picture, path)
        if complexity <= COMPLEX and not (changes[path] >= max(LEAST_CHANGES, most / 2) and complexity > 3):
            continue
        if lines := picture.reports.coverage.get(path):
            why = f"is {covered}% covered" if (covered := percent(list(lines.values()))) < 50 else ""
        else:
            tested = (
                path in reached
                or _stem(path) in named
                or survey.source[path].has_tests
                or path.rpartition("/")[0] in go_tested
            )
            why = "" if tested else "has no test that imports it or is named after it"
        if why:
            text = f"`{path}` {why}; `{name}` at line {line} has complexity {complexity}."
            yield Concern(25 + 55 * _heat(changes, most, path, complexity), "Test a hot spot:", path, text)


def _stem(path: str) -> str:
    return re.sub(r"^test_|_test$|_spec$|Tests?$", "", path.rpartition("/")[2].partition(".")[0]).lower()


def _todos(picture: Picture, changes: Counter[str]) -> Iterator[Concern]:
    places: dict[tuple[str, str], list[tuple[str, int]]] = {}
    for path, facts in picture.survey.facts.items():
        for line, word, text in facts.todos:
            places.setdefault((word, text), []).append((path, line))
    for (word, text), [(path, line), *others] in places.items():
        weight = (10 if word == "TODO" else 20) + min(changes[path], 10) * 0.4
        weight += 4 * (path in picture.survey.source) - 8 * (len(text) < 10)
        said = shorten(text, 140).replace("<", "&lt;") or "(no text)"
        again = f" (and in {counted(len(others), 'more place')})" * bool(others)
        yield Concern(weight, f"Resolve {word}:", text, f"`{path}:{line}` {said}{again}")

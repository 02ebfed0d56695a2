"""concerns.md"""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

from memory_bank.bank.wording import Translator
from memory_bank.base.markdown import counted, shorten
from memory_bank.base.names import derived_id
from memory_bank.codebase.map.cycles import find_cycles
from memory_bank.codebase.map.formatting import section
from memory_bank.codebase.map.functions import Function
from memory_bank.codebase.map.measure import COMPLEX
from memory_bank.codebase.map.picture import Picture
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


class Spot(NamedTuple):
    """A source file, by how often it changes and how hard it is."""

    path: str
    worst: Function
    changes: int
    most_changes: int  # of any source file

    @property
    def heat(self) -> float:
        """From 0 to 1."""
        frequency = (self.changes + 1) / (self.most_changes + 1)
        return float((frequency * min(self.worst.complexity, 40) / 40) ** 0.5)

    @property
    def evidence(self) -> str:
        return f"`{self.worst.name}` at line {self.worst.line} has complexity {self.worst.complexity}"


def page(picture: Picture, _: Translator) -> list[str]:
    changes = Counter(path for commit in picture.history.commits for path in commit.paths)
    spots = _spots(picture, changes)
    todos = _heaviest_first(_todos(picture, changes))
    concerns = [
        *_heaviest_first(_cycles(picture))[:MOST_OF_A_KIND],
        *_heaviest_first(_hot_spots(spots))[:MOST_OF_A_KIND],
        *_heaviest_first(_couplings(picture, changes))[:MOST_OF_A_KIND],
        *_heaviest_first(_untested(picture, spots))[:MOST_OF_A_KIND],
        *todos[:MOST_TODOS],
    ]
    return [
        *section(_("Most pressing first"), _ranked(concerns), "None was found."),
        *section(_("Basis"), _basis(picture, len(todos))),
    ]


def _heaviest_first(concerns: Iterable[Concern]) -> list[Concern]:
    return sorted(concerns, key=lambda concern: -concern.weight)


def _ranked(concerns: list[Concern]) -> list[str]:
    if not concerns:
        return []
    lines = [
        f"{number}. `{derived_id(concern.action, concern.key)}` **{concern.action}** {concern.text}"
        for number, concern in enumerate(_heaviest_first(concerns), 1)
    ]
    return [*lines, "", "`memory-bank map --task ID` turns one into a task."]


def _basis(picture: Picture, todo_count: int) -> Iterator[str]:
    history = picture.history
    if history.commits:
        yield f"- Changes are counted over the last {counted(len(history.commits), 'commit')} to the code."
    if history.missing:
        state = "incomplete" if history.commits else "not measured"
        yield f"- How often files change, alone and together, is {state}: {history.missing}."
    if not picture.reports.coverage:
        yield "- With no coverage report, a file counts as tested if a test imports it or is named after it."
    if todo_count > MOST_TODOS:
        yield f"- {todo_count - MOST_TODOS} more TODO and FIXME comments are not listed."


def _cycles(picture: Picture) -> Iterator[Concern]:
    for loop, group_size in find_cycles(picture.graph.packages, picture.graph.edges):
        targets = [*loop[1:], loop[0]]
        steps = [picture.graph.import_place(path, target) for path, target in zip(loop, targets, strict=True)]
        text = " → ".join(f"`{step}`" for step in [*steps, loop[0]]) + "."
        if group_size > len(loop):
            text += f" It is the shortest loop among {group_size} files that all reach each other."
        weight = 60 + min(group_size * 2, 35)
        yield Concern(weight, "Break an import cycle:", key=min(loop), text=text)


def _spots(picture: Picture, changes: Counter[str]) -> list[Spot]:
    most_changes = max((changes[path] for path in picture.graph.packages), default=0)
    spots = []
    for path in picture.graph.packages:
        if functions := picture.survey.source[path].notable_functions():
            worst = max(functions, key=lambda function: function.complexity)
            spots.append(Spot(path, worst, changes[path], most_changes))
    return spots


def _hot_spots(spots: list[Spot]) -> Iterator[Concern]:
    for spot in spots:
        if spot.worst.complexity > COMPLEX and spot.changes >= LEAST_CHANGES:
            text = f"`{spot.path}` changed in {spot.changes} commits, and {spot.evidence}."
            weight = 35 + 60 * spot.heat
            yield Concern(weight, "Simplify a complex file that changes often:", key=spot.path, text=text)


def _couplings(picture: Picture, changes: Counter[str]) -> Iterator[Concern]:
    packages = picture.graph.packages
    together = Counter[tuple[str, str]]()
    for commit in picture.history.commits:
        if len(commit.paths) <= SWEEPING_COMMIT:
            together.update(combinations(sorted(path for path in commit.paths if path in packages), 2))
    for (first, second), count in together.items():
        if packages[first] == packages[second] or posixpath.dirname(first) == posixpath.dirname(second):
            continue
        either = changes[first] + changes[second] - count
        if count >= LEAST_CHANGES and count >= 0.4 * either:
            text = (
                f"`{first}` and `{second}` changed together in {count} of the {either} commits that "
                "touch either."
            )
            weight = 30 + 30 * count / either + min(count, 15)
            yield Concern(weight, "Decouple files of two packages:", key=first + second, text=text)


def _untested(picture: Picture, spots: list[Spot]) -> Iterator[Concern]:
    risky = [spot for spot in spots if _needs_tests(spot)]
    tested = _seemingly_tested(picture, [spot.path for spot in risky])
    for spot in risky:
        if lines := picture.reports.coverage.get(spot.path):
            covered = percent(list(lines.values()))
            if covered >= 50:
                continue
            lack = f"is {covered}% covered"
        elif spot.path in tested:
            continue
        else:
            lack = "has no test that imports it or is named after it"
        text = f"`{spot.path}` {lack}; {spot.evidence}."
        yield Concern(25 + 55 * spot.heat, "Test a hot spot:", key=spot.path, text=text)


def _needs_tests(spot: Spot) -> bool:
    changes_often = spot.changes >= max(LEAST_CHANGES, spot.most_changes / 2)
    return spot.worst.complexity > COMPLEX or (changes_often and spot.worst.complexity > 3)


def _seemingly_tested(picture: Picture, paths: list[str]) -> set[str]:
    survey = picture.survey
    edges = picture.graph.edges
    imported = {target for test in survey.tests for target in edges[test]}
    # What a test imports through a package's index file counts too.
    index_files = [path for path in imported if re.search(r"(__init__\.py|index\.[jt]s)$", path)]
    for index_file in index_files:
        imported.update(edges.get(index_file, ()))
    go_test_folders = {posixpath.dirname(test) for test in survey.tests if test.endswith(".go")}
    test_subjects = {_subject(test) for test in survey.tests}
    return {
        path
        for path in paths
        if path in imported
        or _subject(path) in test_subjects
        or survey.source[path].has_tests
        or posixpath.dirname(path) in go_test_folders
    }


def _subject(path: str) -> str:
    """`cart` for cart.py, test_cart.py and CartTest.java."""
    stem = posixpath.basename(path).partition(".")[0]
    return re.sub(r"^test_|_test$|_spec$|Tests?$", "", stem).lower()


def _todos(picture: Picture, changes: Counter[str]) -> Iterator[Concern]:
    places: dict[tuple[str, str], list[tuple[str, int]]] = {}
    for path, facts in picture.survey.facts.items():
        for line, marker, comment in facts.todos:
            places.setdefault((marker, comment), []).append((path, line))
    for (marker, comment), [(path, line), *others] in places.items():
        points = 10 if marker == "TODO" else 20
        if path in picture.survey.source:
            points += 4
        if len(comment) < 10:
            points -= 8
        weight = points + min(changes[path], 10) * 0.4
        shown = shorten(comment, 140).replace("<", "&lt;") or "(no text)"
        text = f"`{path}:{line}` {shown}"
        if others:
            text += f" (and in {counted(len(others), 'more place')})"
        yield Concern(weight, f"Resolve {marker}:", key=comment, text=text)

"""quality.md"""

from array import array
from collections import Counter
from collections.abc import Iterator

from memory_bank.base.markdown import counted
from memory_bank.codebase.map.measure import COMPLEX, Facts
from memory_bank.codebase.map.picture import Picture, listed, section, share, table
from memory_bank.codebase.reports import percent

MOST_ROWS = 8
MOST_COPIES = 6  # of one run of lines; past that it is a pattern and not a copy


def page(picture: Picture) -> list[str]:
    survey = picture.survey
    functions = [(path, *each) for path, facts in survey.source.items() for each in facts.notable]
    total = sum(each.functions for each in survey.source.values())

    def worst(column: int) -> list[str]:
        rows = sorted(functions, key=lambda each: -int(each[column]))[:MOST_ROWS]
        return table(
            ("Function", "Where", "Complexity", "Lines"),
            ((f"`{name}`", f"`{path}:{line}`", *figures) for path, name, line, *figures in rows),
        )

    above = [
        (
            f"{sum(each.complex_functions for each in survey.source.values()):,} of {total:,} functions "
            f"in source files have a cyclomatic complexity above {COMPLEX}."
        ),
        "",
    ]
    unparsed = [path for path, facts in survey.facts.items() if facts.skipped]
    return [
        *section("Tests against source", _sizes(picture)),
        *section(
            "Coverage",
            _coverage(picture),
            "Not measured: there is no Cobertura, LCOV or Go report in the project.",
        ),
        *section(
            "Most complex functions",
            [*above, *worst(3)] if functions else [],
            "Not measured: no function was found.",
        ),
        *section("Longest functions", worst(4)),
        *section(
            "Duplicated code",
            _duplicates(survey.source),
            "No run of 9 or more identical lines was found in source files.",
        ),
        *section(
            "Not measured",
            [f"{counted(len(unparsed), 'file')} did not parse and count only by size: {listed(unparsed)}."]
            * bool(unparsed),
        ),
        *section("The project's own metrics", picture.metrics),
    ]


def _sizes(picture: Picture) -> Iterator[str]:
    source, tests = picture.survey.source, picture.survey.tests
    lines = [sum(each.lines for each in group.values()) for group in (source, tests)]
    yield f"- Source: {counted(len(source), 'file')}, {lines[0]:,} lines."
    if tests:
        largest = max(tests, key=lambda path: tests[path].lines)
        yield (
            f"- Tests: {counted(len(tests), 'file')}, {lines[1]:,} lines, or "
            f"{lines[1] / max(lines[0], 1):.2f} for each line of source. The largest is `{largest}`."
        )
    if inline := [path for path, facts in source.items() if facts.has_tests]:
        yield (
            f"- {share(len(inline), len(source), 'source file')} hold tests of their own, counted as "
            f"source: {listed(inline, 2)}."
        )
    if not tests and not inline:
        yield "- No test file was found."


def _coverage(picture: Picture) -> list[str]:
    files = {
        path: list(lines.values())
        for path, lines in picture.reports.coverage.items()
        if path.startswith(picture.survey.focus)
    }
    if not files:
        return []
    lowest = sorted(
        (path for path in files if not all(files[path])), key=lambda path: (-files[path].count(False), path)
    )[:MOST_ROWS]
    total = percent([ran for lines in files.values() for ran in lines])
    rows = table(
        ("File", "Covered", "Lines that never ran"),
        ((f"`{path}`", f"{percent(files[path])}%", files[path].count(False)) for path in lowest),
    )
    return [
        f"{total}% of lines, by {listed(picture.reports.paths, 3)}, which may be older than the code.",
        *["", *rows] * bool(rows),
    ]


def _duplicates(source: dict[str, Facts]) -> list[str]:
    windows = {path: array("Q", facts.windows) for path, facts in source.items()}
    counts = Counter(array("Q", b"".join(facts.windows for facts in source.values())))
    repeated = {window for window, count in counts.items() if 1 < count <= MOST_COPIES}
    first: dict[int, tuple[str, int]] = {}
    runs: list[list[int]] = []  # [lines long, start of the copy, start of the original, last window]
    files: list[tuple[str, str]] = []
    for path in (each for each in windows if not repeated.isdisjoint(windows[each])):
        places = array("I", source[path].places)
        for index, window in (each for each in enumerate(windows[path]) if each[1] in repeated):
            start, end = places[index * 2 : index * 2 + 2]
            original, line = first.setdefault(window, (path, start))
            if original == path and start - line < end - start + 1:
                continue
            if runs and files[-1] == (original, path) and runs[-1][3] == index - 1:
                runs[-1][0], runs[-1][3] = end - runs[-1][1] + 1, index
            else:
                runs.append([end - start + 1, start, line, index])
                files.append((original, path))
    longest = sorted(zip(runs, files, strict=True), key=lambda each: -each[0][0])[:MOST_ROWS]
    rows = table(
        ("Lines, about", "From", "And from"),
        ((run[0], f"`{pair[0]}:{run[2]}`", f"`{pair[1]}:{run[1]}`") for run, pair in longest),
    )
    return (
        [
            (
                f"{counted(len(runs), 'run')} of lines in source files repeat another, apart from "
                "comments and indentation."
            ),
            "",
            *rows,
        ]
        if runs
        else []
    )

"""quality.md"""

from collections.abc import Callable, Iterator

from memory_bank.bank.wording import Translator
from memory_bank.base.markdown import counted
from memory_bank.codebase.map.duplicates import Windows, find_copies
from memory_bank.codebase.map.formatting import listed, section, share, table
from memory_bank.codebase.map.functions import Function
from memory_bank.codebase.map.measure import COMPLEX, NOTABLE, Facts
from memory_bank.codebase.map.picture import Picture
from memory_bank.codebase.map.survey import Survey
from memory_bank.codebase.reports import percent

MOST_ROWS = 8


def page(picture: Picture, _: Translator) -> list[str]:
    survey = picture.survey
    return [
        *section(_("Tests against source"), _sizes(survey)),
        *section(
            _("Coverage"),
            _coverage(picture),
            "Not measured: there is no Cobertura, LCOV or Go report in the project.",
        ),
        *section(_("Most complex functions"), _most_complex(survey), "Not measured: no function was found."),
        *section(_("Longest functions"), _worst_functions(survey, by=lambda function: function.length)),
        *section(
            _("Duplicated code"),
            _duplicates(survey.source),
            "No run of 9 or more identical lines was found in source files.",
        ),
        *section(_("Not measured"), _unparsed(survey)),
        *section(_("The project's own metrics"), picture.metrics),
    ]


def _sizes(survey: Survey) -> Iterator[str]:
    source_lines = sum(facts.lines for facts in survey.source.values())
    yield f"- Source: {counted(len(survey.source), 'file')}, {source_lines:,} lines."
    if survey.tests:
        test_lines = sum(facts.lines for facts in survey.tests.values())
        largest = max(survey.tests, key=lambda path: survey.tests[path].lines)
        yield (
            f"- Tests: {counted(len(survey.tests), 'file')}, {test_lines:,} lines, or "
            f"{test_lines / max(source_lines, 1):.2f} for each line of source. The largest is `{largest}`."
        )
    with_own_tests = [path for path, facts in survey.source.items() if facts.has_tests]
    if with_own_tests:
        yield (
            f"- {share(len(with_own_tests), len(survey.source), 'source file')} hold tests of their own, "
            f"counted as source: {listed(with_own_tests, 2)}."
        )
    if not survey.tests and not with_own_tests:
        yield "- No test file was found."


def _coverage(picture: Picture) -> list[str]:
    files = {
        path: list(lines.values())
        for path, lines in picture.reports.coverage.items()
        if path.startswith(picture.survey.focus)
    }
    if not files:
        return []
    total = percent([ran for lines in files.values() for ran in lines])
    summary = f"{total}% of lines, by {listed(picture.reports.paths, 3)}, which may be older than the code."
    missed = {path: lines.count(False) for path, lines in files.items() if not all(lines)}
    if not missed:
        return [summary]
    worst = sorted(missed, key=lambda path: (-missed[path], path))[:MOST_ROWS]
    rows = [(f"`{path}`", f"{percent(files[path])}%", missed[path]) for path in worst]
    return [summary, "", *table(("File", "Covered", "Lines that never ran"), rows)]


def _most_complex(survey: Survey) -> list[str]:
    worst = _worst_functions(survey, by=lambda function: function.complexity)
    if not worst:
        return []
    total = sum(facts.functions for facts in survey.source.values())
    too_complex = sum(facts.complex_functions for facts in survey.source.values())
    summary = (
        f"{too_complex:,} of {total:,} functions in source files have a cyclomatic complexity "
        f"above {COMPLEX}."
    )
    return [summary, "", *worst]


def _worst_functions(survey: Survey, by: Callable[[Function], int]) -> list[str]:
    located = [
        (path, function) for path, facts in survey.source.items() for function in facts.notable_functions()
    ]
    located.sort(key=lambda pair: by(pair[1]), reverse=True)
    rows = [
        (f"`{function.name}`", f"`{path}:{function.line}`", function.complexity, function.length)
        for path, function in located[:NOTABLE]
    ]
    return table(("Function", "Where", "Complexity", "Lines"), rows)


def _duplicates(source: dict[str, Facts]) -> list[str]:
    windows = {path: Windows(facts.windows, facts.places) for path, facts in source.items()}
    copies = sorted(find_copies(windows), key=lambda copy: -copy.length)
    if not copies:
        return []
    summary = (
        f"{counted(len(copies), 'run')} of lines in source files repeat another, apart from "
        "comments and indentation."
    )
    rows = [
        (copy.length, f"`{copy.original_path}:{copy.original_line}`", f"`{copy.path}:{copy.first_line}`")
        for copy in copies[:MOST_ROWS]
    ]
    return [summary, "", *table(("Lines, about", "From", "And from"), rows)]


def _unparsed(survey: Survey) -> list[str]:
    paths = [path for path, facts in survey.facts.items() if facts.skipped]
    if not paths:
        return []
    return [f"{counted(len(paths), 'file')} did not parse and count only by size: {listed(paths)}."]

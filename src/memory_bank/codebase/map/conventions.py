"""conventions.md"""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from memory_bank.bank.wording import Translator
from memory_bank.base.markdown import counted, shorten
from memory_bank.codebase.map import kinds
from memory_bank.codebase.map.churn import History
from memory_bank.codebase.map.formatting import listed, section, share
from memory_bank.codebase.map.linters import tools_configured_in
from memory_bank.codebase.map.measure import name_style
from memory_bank.codebase.map.packages import part_below
from memory_bank.codebase.map.picture import Picture
from memory_bank.codebase.map.survey import Survey

LEAST_SIGHTINGS = 2
MOST_LANGUAGES = 4
RECENT_COMMITS = 200
COMMIT_STYLES = {
    "Conventional Commits": r"(feat|fix|chore|docs|refactor|test|build|ci|perf|style|revert)(\(.*\))?!?: ",
    "a ticket first": r"\[?[A-Z]{2,}-\d+",
    "an area first, then a colon": r"[\w/.-]+: ",
    "a capitalised sentence": r"[A-Z]",
    "a lower-case sentence": r"[a-z]",
}


class Sighting(NamedTuple):
    style: str  # nothing if it fits several
    place: str
    times: int = 1


def page(picture: Picture, _: Translator) -> list[str]:
    survey = picture.survey
    history = picture.history
    return [
        *section(_("Naming and indentation"), _naming(survey), "There is too little code to tell."),
        *section(_("Layout"), _layout(survey)),
        *section(_("Tests"), _tests(survey), "No test file was found."),
        *section(_("Formatters and linters"), _tools(survey), "No configuration was found."),
        *section(
            _("Commits"), _commits(history), f"Not measured: {history.missing or 'no commit has code'}."
        ),
    ]


def _observed(what: str, noun: str, sightings: list[Sighting]) -> list[str]:
    """A line on the commonest style and its runner-up, each with an example; none if there are too few."""
    counts = Counter[str]()
    examples: dict[str, Sighting] = {}
    for sighting in sightings:
        if not sighting.style:
            continue
        counts[sighting.style] += sighting.times
        if sighting.style not in examples or sighting.times > examples[sighting.style].times:
            examples[sighting.style] = sighting
    total = counts.total()
    common = [style for style, count in counts.most_common(2) if count * 20 >= total]
    if total < LEAST_SIGHTINGS or not common:
        return []
    commonest, *others = common
    line = f"- {what}: {commonest} in {share(counts[commonest], total, noun)} (`{examples[commonest].place}`)"
    for style in others:
        line += f"; {style} in {100 * counts[style] // total}% (`{examples[style].place}`)"
    return [line]


def _naming(survey: Survey) -> Iterator[str]:
    by_language: dict[str, list[str]] = {}
    for path in survey.source:
        by_language.setdefault(kinds.language_name(path), []).append(path)
    languages = sorted(by_language, key=lambda language: -len(by_language[language]))
    for language in languages[:MOST_LANGUAGES]:
        file_names = []
        function_names = []
        indents = []
        for path in by_language[language]:
            facts = survey.source[path]
            stem = posixpath.basename(path).partition(".")[0]
            file_names.append(Sighting(name_style(stem), path))
            function_names += [Sighting(style, path, times) for style, times in facts.naming]
            indents.append(Sighting(facts.indent, path))
        yield from _observed(f"{language} files", "name", file_names)
        yield from _observed(f"{language} functions", "name", function_names)
        yield from _observed(f"{language} indentation", "file", indents)
    if survey.source:
        yield ""
        yield "A name of one lower-case word fits several styles and is not counted."


def _layout(survey: Survey) -> Iterator[str]:
    total = len(survey.source)
    if not total:
        return
    folders = Counter(part_below(survey.focus, path) for path in survey.source)
    shares = [
        f"`{folder}` {100 * count // total}%"
        for folder, count in folders.most_common(4)
        if count * 100 >= total
    ]
    yield f"- Of {counted(total, 'source file')}: {', '.join(shares)}."
    sizes = sorted((facts.lines, path) for path, facts in survey.source.items())
    median, _ = sizes[total // 2]
    most_lines, longest = sizes[-1]
    yield f"- Half of them have at most {median} lines. The longest is `{longest}`, with {most_lines:,}."


def _tests(survey: Survey) -> Iterator[str]:
    placements = []
    names = []
    for path in survey.tests:
        placement = "in a test folder" if kinds.TEST_FOLDER.search(path) else "beside the code"
        placements.append(Sighting(placement, path))
        names.append(Sighting(_test_name_pattern(path), path))
    for path, facts in survey.source.items():
        if facts.has_tests:
            placements.append(Sighting("inside the source file", path))
    yield from _observed("Placement", "file", placements)
    yield from _observed("Names", "file", names)


def _test_name_pattern(path: str) -> str:
    name = kinds.TEST_NAME.search(path)
    if name and name["prefix"]:
        return f"`{name['prefix']}*`"
    if name and name["suffix"]:
        return f"`*{name['suffix']}`"
    return ""


def _tools(survey: Survey) -> Iterator[str]:
    configs: dict[str, list[str]] = {}  # by tool, the outermost first
    for path in sorted(survey.paths, key=lambda path: (path.count("/"), path)):
        if _applies_to(survey.focus, path) and not kinds.is_test_data_or_aside(path, survey.focus):
            for tool in tools_configured_in(survey.project, path):
                configs.setdefault(tool, []).append(path)
    for tool, paths in configs.items():
        yield f"- {tool}: {listed(paths, 3)}"


def _applies_to(focus: str, path: str) -> bool:
    """Whether the file is inside the focus, or in a folder above it."""
    folder, slash, _ = path.rpartition("/")
    return path.startswith(focus) or focus.startswith(folder + slash)


def _commits(history: History) -> Iterator[str]:
    commits = history.commits[:RECENT_COMMITS]
    if not commits:
        return
    sightings = []
    for commit in commits:
        subject = shorten(commit.subject, 70).replace("`", "")
        sightings.append(Sighting(_commit_style(commit.subject), f"{commit.name[:7]} {subject}"))
    yield from _observed("Subjects", "recent commit", sightings)
    lengths = sorted(len(commit.subject) for commit in commits)
    yield f"- Half of the subjects have at most {lengths[len(lengths) // 2]} characters."
    if history.missing:
        yield f"- Older ones are missing: {history.missing}."


def _commit_style(subject: str) -> str:
    for style, pattern in COMMIT_STYLES.items():
        if re.match(pattern, subject):
            return style
    return "another form"

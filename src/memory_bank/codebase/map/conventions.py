"""conventions.md"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from memory_bank.base.documents import dig, manifest
from memory_bank.base.markdown import counted, shorten
from memory_bank.codebase.map import kinds
from memory_bank.codebase.map.measure import name_style
from memory_bank.codebase.map.picture import Picture, listed, section, share

TOOL_FILES = {
    "ESLint": r"\.eslintrc.*|eslint\.config\..*",
    "Prettier": r"\.prettierrc.*|prettier\.config\..*",
    "Biome": r"biome\.jsonc?",
    "Ruff": r"\.?ruff\.toml",
    "flake8": r"\.flake8",
    "mypy": r"\.?mypy\.ini",
    "golangci-lint": r"\.golangci\..*",
    "rustfmt": r"\.?rustfmt\.toml",
    "Clippy": r"\.?clippy\.toml",
    "Checkstyle": r"checkstyle.*\.xml",
    "RuboCop": r"\.rubocop\.yml",
    "PHP CS Fixer": r"\.php-cs-fixer.*",
    "PHPStan": r"phpstan\.neon.*",
    "clang-format": r"\.clang-format",
    "EditorConfig": r"\.editorconfig",
    "pre-commit": r"\.pre-commit-config\.yaml",
    "commitlint": r"\.?commitlint.*",
}
ANY_TOOL_FILE = re.compile("|".join(TOOL_FILES.values()))
LEAST_SIGHTINGS = 2
PYPROJECT_TOOLS = ("ruff", "black", "isort", "mypy", "pyright", "pylint", "importlinter")
COMMIT_STYLES = {
    "Conventional Commits": r"(feat|fix|chore|docs|refactor|test|build|ci|perf|style|revert)(\(.*\))?!?: ",
    "a ticket first": r"\[?[A-Z]{2,}-\d+",
    "an area first, then a colon": r"[\w/.-]+: ",
    "a capitalised sentence": r"[A-Z]",
    "a lower-case sentence": r"[a-z]",
}


def page(picture: Picture) -> list[str]:
    return [
        *section("Naming and indentation", _naming(picture), "There is too little code to tell."),
        *section("Layout", _layout(picture)),
        *section("Tests", _tests(picture), "No test file was found."),
        *section("Formatters and linters", _tools(picture), "No configuration was found."),
        *section(
            "Commits", _commits(picture), f"Not measured: {picture.history.missing or 'no commit has code'}."
        ),
    ]


def _observed(what: str, noun: str, sightings: Iterable[tuple[str, str, int]]) -> Iterator[str]:
    """From (style, where, how often): the commonest style and its runner-up, each with an example."""
    counts, examples = Counter[str](), dict[str, tuple[int, str]]()
    for style, place, count in (each for each in sightings if each[0]):
        counts[style] += count
        examples[style] = examples[style] if examples.get(style, (0,))[0] >= count else (count, place)
    common = [(style, count) for style, count in counts.most_common(2) if count * 20 >= counts.total()]
    if counts.total() >= LEAST_SIGHTINGS and common:
        (style, count), *others = common
        rest = "".join(
            f"; {each} in {100 * times // counts.total()}% (`{examples[each][1]}`)" for each, times in others
        )
        yield f"- {what}: {style} in {share(count, counts.total(), noun)} (`{examples[style][1]}`){rest}"


def _naming(picture: Picture) -> Iterator[str]:
    source = picture.survey.source
    by_language: dict[str, list[str]] = {}
    for path in source:
        by_language.setdefault(kinds.language_name(path), []).append(path)
    for language, paths in sorted(by_language.items(), key=lambda each: -len(each[1]))[:4]:
        stems = ((name_style(path.rpartition("/")[2].partition(".")[0]), path, 1) for path in paths)
        yield from _observed(f"{language} files", "name", stems)
        yield from _observed(
            f"{language} functions",
            "name",
            ((style, path, count) for path in paths for style, count in source[path].naming),
        )
        yield from _observed(
            f"{language} indentation", "file", ((source[path].indent, path, 1) for path in paths)
        )
    yield from ["", "A name of one lower-case word fits several styles and is not counted."] * bool(source)


def _layout(picture: Picture) -> Iterator[str]:
    survey, focus = picture.survey, picture.survey.focus
    tops = Counter(
        focus + "".join(path[len(focus) :].partition("/")[:2]) if "/" in path[len(focus) :] else f"{focus}*"
        for path in survey.source
    )
    if tops:
        places = ", ".join(
            f"`{name}` {100 * count // tops.total()}%"
            for name, count in tops.most_common(4)
            if count * 100 >= tops.total()
        )
        sizes = sorted((facts.lines, path) for path, facts in survey.source.items())
        yield f"- Of {counted(tops.total(), 'source file')}: {places}."
        yield (
            f"- Half of them have at most {sizes[len(sizes) // 2][0]} lines. The longest is "
            f"`{sizes[-1][1]}`, with {sizes[-1][0]:,}."
        )


def _tests(picture: Picture) -> Iterator[str]:
    survey = picture.survey
    places = [
        ("in a test folder" if kinds.TEST_FOLDER.search(path) else "beside the code", path, 1)
        for path in survey.tests
    ]
    places += [
        ("inside the source file", path, 1) for path, facts in survey.source.items() if facts.has_tests
    ]
    yield from _observed("Placement", "file", places)
    names = ((path, kinds.TEST_NAME.search(path)) for path in survey.tests)
    patterns = (
        (f"`{found[1]}*`" if found[1] else f"`*{found[2]}`", path, 1)
        for path, found in names
        if found and not found[3]
    )
    yield from _observed("Names", "file", patterns)


def _tools(picture: Picture) -> Iterator[str]:
    survey = picture.survey
    applying = [
        path
        for path in survey.paths
        if path.startswith(survey.focus) or survey.focus.startswith(path[: path.rfind("/") + 1])
    ]
    configs = [path for path in applying if ANY_TOOL_FILE.fullmatch(path.rpartition("/")[2])]
    for tool, pattern in TOOL_FILES.items():
        if paths := [path for path in configs if re.fullmatch(pattern, path.rpartition("/")[2])]:
            yield f"- {tool}: {listed(paths, 3)}"
    for path in [each for each in applying if each.endswith(("pyproject.toml", "package.json"))][:10]:
        data = manifest(survey.project, path)
        tools = [each for each in PYPROJECT_TOOLS if dig(data, "tool", each) is not None]
        if tools := tools + [each for each in ("prettier", "eslintConfig", "xo", "standard") if each in data]:
            yield f"- {', '.join(tools)}: configured in `{path}`"


def _commits(picture: Picture) -> Iterator[str]:
    commits = picture.history.commits[:200]
    styles = (
        (
            next(
                (style for style, pattern in COMMIT_STYLES.items() if re.match(pattern, each.subject)),
                "another form",
            ),
            each,
        )
        for each in commits
    )
    yield from _observed(
        "Subjects",
        "recent commit",
        (
            (style, f"{each.name[:7]} {shorten(each.subject, 70).replace('`', '')}", 1)
            for style, each in styles
        ),
    )
    if commits:
        yield (
            "- Half of the subjects have at most "
            f"{sorted(len(each.subject) for each in commits)[len(commits) // 2]} characters."
        )
        yield from [f"- Older ones are missing: {picture.history.missing}."] * bool(picture.history.missing)

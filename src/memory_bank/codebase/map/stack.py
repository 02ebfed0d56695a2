"""stack.md"""

import re
from collections import Counter
from collections.abc import Iterator

from memory_bank.base.documents import project_text
from memory_bank.base.markdown import one_line
from memory_bank.codebase.map import kinds
from memory_bank.codebase.map.graph import library_key
from memory_bank.codebase.map.manifests import Manifest
from memory_bank.codebase.map.picture import Picture, listed, section, table

MOST_MANIFESTS = 15
MOST_LIBRARIES = 12
FRAMEWORKS = re.compile(
    r"(?i)(django|flask|fastapi|starlette|tornado|torch|tensorflow|react|react-native|vue|next|nuxt|svelte|express|fastify|koa|electron|@angular/core|@nestjs/core"
    r"|.*/(gin|echo|fiber|chi|cobra|grpc)(/v\d+)?|axum|actix-web|rocket|tokio|tauri|bevy|spring-boot.*|org.springframework.boot|quarkus.*|ktor.*"
    r"|ASP.NET Core|rails|sinatra|laravel/framework|symfony/framework-bundle)"
)
CI = re.compile(
    r"\.github/workflows/[^/]+\.ya?ml|\.gitlab-ci\.yml|\.circleci/config\.yml|Jenkinsfile|azure-pipelines\.yml|\.travis\.yml|\.ci/[^/]+|bitbucket-pipelines\.yml"
)
CONTAINER = re.compile(
    r"(?:.*/)?(?:(?:Docker|Container)file[^/]*|(?:docker-)?compose[^/]*\.ya?ml|devcontainer\.json|Chart\.yaml)"
)
PURPOSES = ("build", "test", "lint", "check", "fmt", "format", "dev", "run", "setup")


def page(picture: Picture) -> list[str]:
    survey = picture.survey
    manifests = in_focus(picture)
    more = [f"- Also: {listed((each.path for each in manifests[MOST_MANIFESTS:]), 20)}"] * (
        len(manifests) > MOST_MANIFESTS
    )
    left_out = ", ".join(f"{count} {why}" for why, count in sorted(survey.left_out.items()))
    return [
        *section(
            "Languages",
            [*_languages(picture), *["", f"Code files left out: {left_out}."] * bool(left_out)],
            "No code was found.",
        ),
        *section(
            "Runtimes and libraries",
            [*(line for each in manifests[:MOST_MANIFESTS] for line in _manifest(picture, each)), *more],
            "No manifest was found.",
        ),
        *section(
            "Build, test and lint",
            table(("To", "Run", "From"), _commands(picture, manifests)),
            "No command was found.",
        ),
        *section("CI and containers", _delivery(picture), "None was found."),
    ]


def in_focus(picture: Picture) -> list[Manifest]:
    focus = picture.survey.focus
    inside = [each for each in picture.manifests if each.path.startswith(focus)]
    return inside or [each for each in picture.manifests if focus.startswith(f"{each.folder}/".lstrip("/"))]


def _languages(picture: Picture) -> list[str]:
    by_language: dict[str, dict[str, int]] = {}
    for path, facts in picture.survey.facts.items():
        by_language.setdefault(kinds.language_name(path), {})[path] = facts.lines
    total = sum(each.lines for each in picture.survey.facts.values()) or 1
    rows = []
    for name, files in sorted(by_language.items(), key=lambda each: -sum(each[1].values())):
        folders = Counter[str]()
        for path, lines in files.items():
            first, slash, _ = path[len(picture.survey.focus) :].partition("/")
            folders[picture.survey.focus + first + slash] += lines
        rows.append(
            (
                name,
                len(files),
                sum(files.values()),
                f"{round(100 * sum(files.values()) / total)}%",
                listed(dict(folders.most_common(2))),
            )
        )
    return table(("Language", "Files", "Lines, not blank", "Share", "Mostly in"), rows)


def _manifest(picture: Picture, found: Manifest) -> Iterator[str]:
    if found.broken:
        yield f"- `{found.path}` does not parse."
        return
    yield f"- `{found.path}`: {', '.join(filter(None, (found.name, one_line(found.runtime))))}"
    frameworks = {
        name: version
        for name, version in (found.tools | found.libraries).items()
        if FRAMEWORKS.fullmatch(name)
        and (name in found.libraries or (found.path.endswith(".json") and not found.libraries))
    }
    others = [name for name in found.libraries if name not in frameworks]
    others.sort(key=lambda name: -picture.graph.libraries[library_key(name)])
    tools = [
        name
        for name in found.tools
        if name not in (*frameworks, *found.libraries) and not name.startswith(("@types/", "types-"))
    ]
    versions = found.tools | found.libraries
    for title, names in (
        ("Frameworks", list(frameworks)),
        ("Libraries", others),
        ("Optional, or for development", tools),
    ):
        if names:
            shown = ", ".join(f"{name} {versions[name]}".strip() for name in names[:MOST_LIBRARIES])
            yield f"  - {title}: {shown}" + f" and {len(names) - MOST_LIBRARIES} more" * (
                len(names) > MOST_LIBRARIES
            )
    if found.members:
        yield f"  - Workspace of {listed(map(str, found.members), 12)}"


def _commands(picture: Picture, manifests: list[Manifest]) -> Iterator[tuple[str, str, str]]:
    survey = picture.survey
    for name, runner in (("Makefile", "make"), ("justfile", "just")):
        targets = re.findall(r"(?m)^([a-z-]+)\s*:(?!=)", project_text(survey.project, survey.focus + name))
        yield from (
            (each, f"`{runner} {each}`", f"`{survey.focus}{name}`") for each in PURPOSES if each in targets
        )
    yield from (
        (each, f"`{path}`", f"`{path}`")
        for each in PURPOSES
        if (path := f"{survey.focus}scripts/{each}") in survey.paths
    )
    given: set[str] = set()
    for found in manifests[:MOST_MANIFESTS]:
        yield from (
            (purpose, f"`{command}`", f"`{found.path}`")
            for purpose, command in found.commands.items()
            if command not in given
        )
        given.update(found.commands.values())


def _delivery(picture: Picture) -> Iterator[str]:
    survey = picture.survey
    for path in [each for each in survey.paths if CI.fullmatch(each)][:8]:
        steps = re.findall(
            r"(?m)^\s*(?:- )?run: +([^|>\s`][^`\n]{0,70})$", project_text(survey.project, path)
        )
        yield f"- CI: `{path}`" + f" runs {listed(dict.fromkeys(map(str.strip, steps)), 4)}" * bool(steps)
    for path in [
        each for each in survey.paths if each.startswith(survey.focus) and CONTAINER.fullmatch(each)
    ][:8]:
        images = re.findall(
            r"""(?m)^\s*(?:FROM(?: --\S+)*|image:) +["']?([^\s"'`]+)""", project_text(survey.project, path)
        )
        yield f"- Container: `{path}`" + f" uses {listed(dict.fromkeys(images), 5)}" * bool(images)

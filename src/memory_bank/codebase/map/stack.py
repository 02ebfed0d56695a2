"""stack.md"""

import re
from collections import Counter
from collections.abc import Iterator

from memory_bank.bank.wording import Translator
from memory_bank.base.documents import project_text
from memory_bank.base.markdown import one_line
from memory_bank.codebase.manifests.commands import Command, find_commands
from memory_bank.codebase.manifests.model import Manifest
from memory_bank.codebase.map import kinds
from memory_bank.codebase.map.formatting import first_few, listed, section, table
from memory_bank.codebase.map.graph import library_key
from memory_bank.codebase.map.picture import Picture
from memory_bank.codebase.map.survey import Survey

MOST_MANIFESTS = 15
MOST_LIBRARIES = 12
MOST_FILES = 8  # of CI, and of containers
FRAMEWORKS = re.compile(
    r"(?i)django|flask|fastapi|starlette|tornado|torch|tensorflow"
    r"|react|react-native|vue|next|nuxt|svelte|express|fastify|koa|electron|@angular/core|@nestjs/core"
    r"|.*/(gin|echo|fiber|chi|cobra|grpc)(/v\d+)?"
    r"|axum|actix-web|rocket|tokio|tauri|bevy"
    r"|spring-boot.*|org.springframework.boot|quarkus.*|ktor.*"
    r"|ASP.NET Core|rails|sinatra|laravel/framework|symfony/framework-bundle"
)
CI_FILE = re.compile(
    r"\.github/workflows/[^/]+\.ya?ml|\.gitlab-ci\.yml|\.circleci/config\.yml|Jenkinsfile"
    r"|azure-pipelines\.yml|\.travis\.yml|\.ci/[^/]+|bitbucket-pipelines\.yml"
)
CI_STEP = r"(?m)^\s*(?:- )?run: +([^|>\s`][^`\n]{0,70})$"
CONTAINER_FILE = re.compile(
    r"(?:.*/)?(?:(?:Docker|Container)file[^/]*|(?:docker-)?compose[^/]*\.ya?ml|devcontainer\.json|Chart\.yaml)"
)
IMAGE = r"""(?m)^\s*(?:FROM(?: --\S+)*|image:) +["']?([^\s"'`]+)(?: +(?i:as) +(\S+))?"""
BUILD_STAGE = r"(?im)^\s*FROM .* AS +(\S+)"


def page(picture: Picture, _: Translator) -> list[str]:
    survey = picture.survey
    manifests = picture.manifests_in_focus()
    return [
        *section(_("Languages"), [*_languages(survey), *_left_out(survey)], "No code was found."),
        *section(
            _("Runtimes and libraries"),
            _runtimes(manifests, picture.graph.libraries),
            "No manifest was found.",
        ),
        *section(_("Build, test and lint"), _commands(survey, manifests), "No command was found."),
        *section(_("CI and containers"), [*_ci(survey), *_containers(survey)], "None was found."),
    ]


def _languages(survey: Survey) -> list[str]:
    by_language: dict[str, Counter[str]] = {}  # the lines of each file
    for path, facts in survey.facts.items():
        by_language.setdefault(kinds.language_name(path), Counter())[path] = facts.lines
    total = sum(facts.lines for facts in survey.facts.values()) or 1
    rows = []
    for language in sorted(by_language, key=lambda language: -by_language[language].total()):
        lines = by_language[language]
        percentage = f"{round(100 * lines.total() / total)}%"
        places = _main_places(lines, survey.focus)
        rows.append((language, len(lines), lines.total(), percentage, listed(places)))
    return table(("Language", "Files", "Lines", "Share", "Mostly in"), rows)


def _main_places(lines: Counter[str], focus: str) -> list[str]:
    """The two largest folders or files directly below the focus."""
    places = Counter[str]()
    for path, count in lines.items():
        first, slash, _ = path.removeprefix(focus).partition("/")
        places[focus + first + slash] += count
    return [place for place, _ in places.most_common(2)]


def _left_out(survey: Survey) -> list[str]:
    if not survey.left_out:
        return []
    counts = ", ".join(f"{count} {reason}" for reason, count in sorted(survey.left_out.items()))
    return ["", f"Code files left out: {counts}."]


def _runtimes(manifests: list[Manifest], importers: Counter[str]) -> Iterator[str]:
    for manifest in manifests[:MOST_MANIFESTS]:
        yield from _manifest(manifest, importers)
    if others := [manifest.path for manifest in manifests[MOST_MANIFESTS:]]:
        yield f"- Also: {listed(others, 20)}"


def _manifest(manifest: Manifest, importers: Counter[str]) -> Iterator[str]:
    if manifest.broken:
        yield f"- `{manifest.path}` does not parse."
        return
    summary = ", ".join(filter(None, (manifest.name, one_line(manifest.runtime))))
    yield f"- `{manifest.path}`: {summary}"
    versions = manifest.tools | manifest.libraries
    frameworks = [name for name in versions if _is_framework(manifest, name)]
    libraries = [name for name in manifest.libraries if name not in frameworks]
    libraries.sort(key=lambda name: -importers[library_key(name)])
    tools = [
        name
        for name in manifest.tools
        if name not in frameworks and name not in libraries and not name.startswith(("@types/", "types-"))
    ]
    groups = {"Frameworks": frameworks, "Libraries": libraries, "Optional, or for development": tools}
    for title, names in groups.items():
        if names:
            with_versions = [f"{name} {versions[name]}".strip() for name in names]
            yield f"  - {title}: {first_few(with_versions, MOST_LIBRARIES)}"
    if manifest.members:
        yield f"  - Workspace of {listed(map(str, manifest.members), 12)}"


def _is_framework(manifest: Manifest, name: str) -> bool:
    # An app that is bundled may list everything, its framework too, as for development.
    is_bundled = manifest.path.endswith(".json") and not manifest.libraries
    return bool(FRAMEWORKS.fullmatch(name)) and (name in manifest.libraries or is_bundled)


def _commands(survey: Survey, manifests: list[Manifest]) -> list[str]:
    commands = find_commands(survey.project, survey.focus, manifests[:MOST_MANIFESTS])
    rows = [(command.purpose, f"`{command.line}`", _origin(command)) for command in commands]
    return table(("To", "Run", "From"), rows)


def _origin(command: Command) -> str:
    return f"`{command.path}`" if command.is_defined_there else f"a guess: usual with `{command.path}`"


def _ci(survey: Survey) -> Iterator[str]:
    paths = [path for path in survey.paths if CI_FILE.fullmatch(path)]
    for path in paths[:MOST_FILES]:
        line = f"- CI: `{path}`"
        if steps := [step.strip() for step in re.findall(CI_STEP, project_text(survey.project, path))]:
            line += f" runs {listed(dict.fromkeys(steps), 4)}"
        yield line


def _containers(survey: Survey) -> Iterator[str]:
    paths = [
        path
        for path in survey.paths
        if path.startswith(survey.focus)
        and CONTAINER_FILE.fullmatch(path)
        and not kinds.is_test_data_or_aside(path, survey.focus)
    ]
    for path in paths[:MOST_FILES]:
        line = f"- Container: `{path}`"
        text = project_text(survey.project, path)
        stages = re.findall(BUILD_STAGE, text)
        if images := [
            image for image, stage in re.findall(IMAGE, text) if image == stage or image not in stages
        ]:
            line += f" uses {listed(dict.fromkeys(images), 5)}"
        yield line

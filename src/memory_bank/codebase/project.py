"""What a project's manifests say about it: name, stack and test command. Nothing is run."""

import os
import re
from typing import Any, NamedTuple

from memory_bank.base.documents import dig, manifest, project_text
from memory_bank.base.markdown import heading, one_line, prose_lines, shorten
from memory_bank.base.redact import clean

# Manifest name or suffix: (stack, its usual test command)
STACKS = {
    "pyproject.toml": ("Python", "pytest"),
    "setup.py": ("Python", "pytest"),
    "requirements.txt": ("Python", "pytest"),
    "pytest.ini": ("Python", "pytest"),
    "package.json": ("JavaScript", ""),
    "tsconfig.json": ("TypeScript", ""),
    "deno.json": ("Deno", "deno test"),
    "go.mod": ("Go", "go test ./..."),
    "Cargo.toml": ("Rust", "cargo test"),
    "pom.xml": ("Java (Maven)", "mvn test"),
    "build.gradle": ("JVM (Gradle)", "gradle test"),
    "build.gradle.kts": ("JVM (Gradle)", "gradle test"),
    ".sln": (".NET", "dotnet test"),
    ".csproj": (".NET", "dotnet test"),
    "Gemfile": ("Ruby", "bundle exec rake test"),
    "composer.json": ("PHP", "vendor/bin/phpunit"),
    "mix.exs": ("Elixir", "mix test"),
    "Package.swift": ("Swift", "swift test"),
    "pubspec.yaml": ("Dart", "dart test"),
    "CMakeLists.txt": ("C/C++ (CMake)", ""),
}
PYTHON_SETTINGS = r"pyproject\.toml|setup\.(py|cfg)|tox\.ini|.*requirements.*\.txt"
# (usual command, file that calls for another): that command
VARIANTS = {
    ("pytest", "uv.lock"): "uv run pytest",
    ("pytest", "poetry.lock"): "poetry run pytest",
    ("pytest", ".venv/bin/pytest"): ".venv/bin/pytest",
    ("npm test", "pnpm-lock.yaml"): "pnpm test",
    ("npm test", "yarn.lock"): "yarn test",
    ("npm test", "bun.lock"): "bun run test",
    ("mvn test", "mvnw"): "./mvnw test",
    ("gradle test", "gradlew"): "./gradlew test",
    ("bundle exec rake test", "spec"): "bundle exec rspec",
}


class Project(NamedTuple):
    name: str
    about: str
    stack: list[str]
    test_command: str


def describe(root: str) -> Project:
    names = sorted(os.listdir(root))
    found = [STACKS[key] for key in STACKS if any(_is_manifest(name, key) for name in names)]
    stack = list(dict.fromkeys(language for language, _ in found))
    if "TypeScript" in stack and "JavaScript" in stack:
        stack.remove("JavaScript")
    python, node, rust = (manifest(root, name) for name in ("pyproject.toml", "package.json", "Cargo.toml"))
    tables = [dig(python, "project"), dig(python, "tool", "poetry"), node, dig(rust, "package")]
    name, about = (
        next((value for table in tables if isinstance(value := dig(table, key), str) and value), "")
        for key in ("name", "description")
    )
    module = re.search(r"(?m)^module\s+\S*?([^/\s]+)(?:/v\d+)?\s*$", project_text(root, "go.mod"))
    usual = [command for _, command in found]
    if (not usual or usual[0] == "pytest") and (plain := _unittest_command(root, names)):
        usual = [plain]
    commands = [_own_test_command(root, node), *usual]
    command = next(filter(None, commands), "")
    variants = (
        new for (old, sign), new in VARIANTS.items() if old == command and os.path.exists(f"{root}/{sign}")
    )
    return Project(
        one_line(clean(name or (module[1] if module else os.path.basename(root)))),
        shorten(one_line(clean(about or _readme_opening(root, names))), 300),
        stack,
        next(variants, command),
    )


def _is_manifest(name: str, key: str) -> bool:
    return name.endswith(key) if key.startswith(".") else name == key


def _own_test_command(root: str, node: dict[str, Any]) -> str:
    """A command that the project spells out beats its ecosystem's usual one."""
    if re.search(r"(?m)^test\s*:(?!=)", project_text(root, "Makefile")):
        return "make test"
    if project_text(root, "scripts/test").startswith("#!"):
        return "scripts/test"
    script = dig(node, "scripts", "test")
    return "npm test" if isinstance(script, str) and "no test specified" not in script else ""


def _unittest_command(root: str, names: list[str]) -> str:
    """For a project whose tests are all unittest's, and that mentions pytest nowhere."""
    folder = next((name for name in ("tests", "test") if os.path.isdir(os.path.join(root, name))), ".")
    inside = sorted(os.listdir(os.path.join(root, folder)))
    tests = [project_text(root, f"{folder}/{name}") for name in inside if re.fullmatch(r"test.*\.py", name)]
    settings = [project_text(root, name) for name in names if re.fullmatch(PYTHON_SETTINGS, name)]
    if any(re.search("pytest|conftest", each) for each in [*names, *inside, *settings, *tests]):
        return ""
    if not tests or not all("unittest" in text for text in tests):
        return ""
    start = "" if folder == "." or "__init__.py" in inside else f" discover -s {folder}"
    return f"{'python' if os.name == 'nt' else 'python3'} -m unittest{start}"


def _readme_opening(root: str, names: list[str]) -> str:
    readme = next((name for name in names if name.lower() in ("readme.md", "readme")), "")
    paragraph: list[str] = []
    for _, line in prose_lines(project_text(root, readme)[:5000] if readme else ""):
        if line[:1].isalnum() and not heading(line):
            paragraph.append(line)
        elif paragraph:
            break
    return " ".join(paragraph)

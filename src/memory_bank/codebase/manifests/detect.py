"""Which files are manifests, and of which stack. `init`, `test` and `map` all go by this one table."""

import json
import os
import posixpath
import tomllib
from collections.abc import Callable, Iterable
from typing import NamedTuple

from memory_bank.base.documents import project_text
from memory_bank.codebase.manifests import dotnet, go, jvm, node, php, python, ruby, rust
from memory_bank.codebase.manifests.model import Commands, Manifest
from memory_bank.codebase.manifests.requirements import is_requirements_file

FindCommands = Callable[[str, Manifest], Commands]


class Format(NamedTuple):
    stack: str
    read: Callable[[str, Manifest], None] | None = None  # without one, only the file's presence counts
    commands: FindCommands | None = None
    only_at_top: bool = False  # deeper down, the file is part of a project and not the sign of one


def _always(commands: Commands) -> FindCommands:
    return lambda project, manifest: dict(commands)


OTHER_REQUIREMENTS = "requirements*.txt"
# By name or suffix. Where a folder holds several, the earlier names the project and its test command.
FORMATS = {
    "pyproject.toml": Format("Python", python.read_pyproject, python.pyproject_commands),
    "setup.py": Format("Python", python.read_setup_py, python.usual_commands),
    "requirements.txt": Format("Python", python.read_requirements_txt, python.usual_commands),
    "pytest.ini": Format("Python", commands=python.usual_commands, only_at_top=True),
    "package.json": Format("JavaScript", node.read_package_json, node.commands),
    "tsconfig.json": Format("TypeScript", only_at_top=True),
    "deno.json": Format("Deno", commands=_always({"test": "deno test"})),
    "go.mod": Format("Go", go.read_go_mod, _always(go.COMMANDS)),
    "go.work": Format("Go", go.read_go_mod),  # `./...` works only inside a module
    "Cargo.toml": Format("Rust", rust.read_cargo_toml, _always(rust.COMMANDS)),
    "pom.xml": Format("Java (Maven)", jvm.read_pom, jvm.maven_commands),
    "build.gradle": Format("JVM (Gradle)", jvm.read_gradle_build, jvm.gradle_commands),
    "build.gradle.kts": Format("JVM (Gradle)", jvm.read_gradle_build, jvm.gradle_commands),
    "libs.versions.toml": Format("JVM (Gradle)", jvm.read_version_catalog),
    ".sln": Format(".NET", commands=_always(dotnet.COMMANDS), only_at_top=True),
    ".csproj": Format(".NET", dotnet.read_project_file, _always(dotnet.COMMANDS)),
    ".fsproj": Format(".NET", dotnet.read_project_file, _always(dotnet.COMMANDS)),
    ".gemspec": Format("Ruby", ruby.read_gems, ruby.commands),
    "Gemfile": Format("Ruby", ruby.read_gems, ruby.commands),
    "composer.json": Format("PHP", php.read_composer_json, php.commands),
    "mix.exs": Format("Elixir", commands=_always({"test": "mix test"})),
    "Package.swift": Format("Swift", commands=_always({"test": "swift test"})),
    "pubspec.yaml": Format("Dart", commands=_always({"test": "dart test"})),
    "CMakeLists.txt": Format("C/C++ (CMake)", only_at_top=True),
    OTHER_REQUIREMENTS: Format("Python", python.read_requirements_txt),
}


def _format_of(path: str) -> Format | None:
    found = FORMATS.get(_key(path))
    if found and found.only_at_top and "/" in path:
        return None
    return found


def rank(manifest: Manifest) -> int:
    """The lower, the more it speaks for its folder."""
    return list(FORMATS).index(_key(manifest.path))


def _key(path: str) -> str:
    name = posixpath.basename(path)
    if name in FORMATS:
        return name
    if is_requirements_file(name):
        return OTHER_REQUIREMENTS
    return posixpath.splitext(name)[1]


def read_manifests(project: str, paths: Iterable[str]) -> list[Manifest]:
    """Those among the paths, outermost first. Nothing is run."""
    manifests = []
    for path in paths:
        file_format = _format_of(path)
        if path.endswith("/setup.py") and not python.builds_a_package(project, path):
            continue
        # Git still lists a file whose deletion is not staged.
        if file_format and os.path.isfile(os.path.join(project, path)):
            manifests.append(_read(project, path, file_format))
    return sorted(manifests, key=lambda manifest: (manifest.path.count("/"), manifest.path))


def _holds_a_table(project: str, path: str) -> bool:
    """An empty one too."""
    parse = tomllib.loads if path.endswith(".toml") else json.loads
    try:
        return isinstance(parse(project_text(project, path)), dict)
    except (ValueError, RecursionError):
        return False


def _read(project: str, path: str, file_format: Format) -> Manifest:
    manifest = Manifest(path, file_format.stack, runtime=file_format.stack)
    if file_format.read:
        try:
            file_format.read(project, manifest)
        except (TypeError, AttributeError, ValueError):  # a value of the wrong kind
            manifest.broken = True
        if path.endswith((".json", ".toml")) and not _holds_a_table(project, path):
            manifest.broken = True
    if file_format.commands:
        manifest.commands = file_format.commands(project, manifest)
    return manifest

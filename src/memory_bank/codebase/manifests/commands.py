"""The commands that build, test and lint a project. For each purpose, the best comes first."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memory_bank.base.documents import project_text
from memory_bank.codebase.manifests import python
from memory_bank.codebase.manifests.detect import rank
from memory_bank.codebase.manifests.model import Manifest

PURPOSES = ("build", "test", "lint", "check", "fmt", "format", "dev", "run", "setup")
MAKE_VARIABLE_BLOCK = r"(?ms)^(?:export +)?define .*?(?:^endef|\Z)"


class Command(NamedTuple):
    purpose: str
    line: str
    path: str  # of what calls for it
    is_defined_there: bool = True  # and not just usual in a project that has such a file


def find_commands(project: str, folder: str, manifests: list[Manifest]) -> list[Command]:
    """For a folder with its closing slash, or for the top. What a project spells out beats what is usual."""
    commands = [
        *_targets(project, f"{folder}Makefile", "make"),
        *_scripts(project, folder),
        *_targets(project, f"{folder}justfile", "just"),
    ]
    at_top = [manifest for manifest in manifests if manifest.is_at_top]
    has_test_command = any("test" in manifest.commands for manifest in at_top)
    if not folder and not has_test_command and (line := python.unittest_command(project)):
        commands.append(Command("test", line, f"{python.tests_folder(project)}/", is_defined_there=False))
    for manifest in sorted(manifests, key=_precedence):
        for purpose, line in manifest.commands.items():
            commands.append(Command(purpose, line, manifest.path, purpose in manifest.scripts))

    distinct: dict[str, Command] = {}
    for command in commands:
        distinct.setdefault(command.line, command)
    return list(distinct.values())


def _precedence(manifest: Manifest) -> tuple[int, str, bool, int]:
    """Outermost first. In one folder, package.json leads, because its commands are the project's own."""
    is_usual = manifest.file_name != "package.json"
    return manifest.path.count("/"), f"{manifest.folder}/", is_usual, rank(manifest)


def _targets(project: str, path: str, runner: str) -> Iterator[Command]:
    text = re.sub(MAKE_VARIABLE_BLOCK, "", project_text(project, path))
    targets = re.findall(r"(?m)^([a-z-]+)[ \t]*:(?!:*=)", text)
    for purpose in PURPOSES:
        if purpose in targets:
            yield Command(purpose, f"{runner} {purpose}", path)


def _scripts(project: str, folder: str) -> Iterator[Command]:
    for purpose in PURPOSES:
        path = f"{folder}scripts/{purpose}"
        if project_text(project, path).startswith("#!"):
            yield Command(purpose, path, path)

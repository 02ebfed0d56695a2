"""The test commands of the packages in a monorepo. Nothing is run."""

import posixpath
import re
from collections.abc import Iterable, Sequence

from memory_bank.codebase.manifests.commands import find_commands
from memory_bank.codebase.manifests.detect import read_manifests
from memory_bank.codebase.manifests.model import Manifest, exists

PYTEST_FILE = r"(^|/)test_[^/]*\.py$|_test\.py$"
PLAIN_FOLDER = r"[\w@.][\w@.+/ -]*"  # it goes into a shell line, on any system
SAMPLES = r"(^|/)(examples?|fixtures|testdata|vendor|third_party|node_modules)/"


def finds_no_tests(command: str, paths: Iterable[str]) -> bool:
    """Any Python project suggests pytest, which fails where there is nothing to collect."""
    return command.endswith("pytest") and not any(re.search(PYTEST_FILE, path) for path in paths)


def package_commands(project: str, paths: Sequence[str]) -> dict[str, str]:
    """By folder, for each package below the top that has one: a line to run from the top."""
    packages: dict[str, list[Manifest]] = {}
    for manifest in read_manifests(project, (path for path in paths if not re.search(SAMPLES, path))):
        if re.fullmatch(PLAIN_FOLDER, manifest.folder):
            packages.setdefault(manifest.folder, []).append(manifest)
    commands = {}
    for folder, manifests in packages.items():
        line = _own_command(project, folder, manifests)
        if line and not finds_no_tests(line, (path for path in paths if path.startswith(f"{folder}/"))):
            quoted = f'"{folder}"' if " " in folder else folder
            commands[folder] = f"cd {quoted} && {line}"
    return commands


def _own_command(project: str, folder: str, manifests: list[Manifest]) -> str:
    for command in find_commands(project, f"{folder}/", manifests):
        if command.purpose != "test":
            continue
        program = command.line.split()[0]
        if "/" not in program or exists(project, f"{folder}/{program}"):
            return command.line
        if program == command.path:  # a script of its own, named from the top
            return posixpath.relpath(program, folder)
        return "../" * (folder.count("/") + 1) + command.line.removeprefix("./")  # the project's wrapper
    return ""


def commands_for(commands: dict[str, str], paths: Iterable[str]) -> list[str]:
    """Those of the innermost packages that hold these files or folders."""
    folders = set()
    for path in paths:
        if around := [folder for folder in commands if f"{path}/".startswith(f"{folder}/")]:
            folders.add(max(around, key=len))
    return [commands[folder] for folder in sorted(folders)]

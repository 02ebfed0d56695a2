"""`init`, `test` and `map` say the same about a project's stack and test command."""

import json
import os
import re
import sys

import pytest
from support import write

from memory_bank.codebase.project import describe

UNITTEST = "python -m unittest" if os.name == "nt" else "python3 -m unittest"
PYPROJECT = {"pyproject.toml": '[project]\nname = "shop"\n', "tests/test_cart.py": "def test(): pass\n"}


def package_json(**fields):
    return {"package.json": json.dumps({"scripts": {"test": "vitest"}} | fields)}


def described(folder, files):
    for name, text in files.items():
        write(folder / name, text)
    return describe(str(folder))


@pytest.mark.parametrize(
    ("files", "stack", "command"),
    [
        (PYPROJECT, ["Python"], "pytest"),
        (PYPROJECT | {"poetry.lock": ""}, ["Python"], "poetry run pytest"),
        (PYPROJECT | {"justfile": "test:\n  true\n"}, ["Python"], "just test"),
        (PYPROJECT | {"scripts/test": "#!/bin/sh\n", "justfile": "test:\n"}, ["Python"], "scripts/test"),
        (PYPROJECT | {"scripts/test": "Notes on testing\n"}, ["Python"], "pytest"),
        (PYPROJECT | {"Makefile": "test := 1\n"}, ["Python"], "pytest"),
        (PYPROJECT | package_json(), ["Python", "JavaScript"], "npm test"),
        ({"test_cart.py": "import unittest\n"}, [], UNITTEST),
        (package_json() | {"tsconfig.json": "{}"}, ["TypeScript"], "npm test"),
        (package_json() | {"pnpm-workspace.yaml": ""}, ["JavaScript"], "pnpm test"),
        (package_json(packageManager="bun@1.1"), ["JavaScript"], "bun run test"),
        (package_json(packageManager="touch ran;@1"), ["JavaScript"], "npm test"),
        (package_json(workspaces=5), ["JavaScript"], "npm test"),
        (package_json(scripts={"test": "echo no test specified"}), ["JavaScript"], ""),
        ({"go.mod": "module a\n", "requirements-docs.txt": "mkdocs\n"}, ["Go", "Python"], "go test ./..."),
        ({"go.work": "use ./a\n"}, ["Go"], ""),
        ({"App.fsproj": "<Project/>"}, [".NET"], "dotnet test"),
        ({"pom.xml": "<project/>", "mvnw": ""}, ["Java (Maven)"], "./mvnw test"),
        ({"Gemfile": "gem 'rails'\n"}, ["Ruby"], "bundle exec rake test"),
        ({"Gemfile": "gem 'rspec'\n"}, ["Ruby"], "bundle exec rspec"),
        ({"Gemfile": "gemspec\n", "spec/a_spec.rb": ""}, ["Ruby"], "bundle exec rspec"),
        ({"composer.json": '{"name": "a/b"}'}, ["PHP"], "vendor/bin/phpunit"),
        ({"composer.json": '{"scripts": {"test": "pest"}}'}, ["PHP"], "composer test"),
        ({"CMakeLists.txt": ""}, ["C/C++ (CMake)"], ""),
    ],
)
def test_the_stack_and_the_test_command(sandbox, files, stack, command):
    project = described(sandbox / "folder", files)
    assert (project.stack, project.test_command) == (stack, command)


@pytest.mark.parametrize(
    ("files", "name"),
    [
        (PYPROJECT | package_json(name="web"), "shop"),
        ({"go.mod": "module example.com/acme/api/v2\n"}, "api"),
        ({"setup.py": "Extension(name='fast')\nsetup(name='cart')\n"}, "cart"),
        ({"pom.xml": "<parent><artifactId>boot</artifactId></parent><artifactId>till</artifactId>"}, "till"),
        ({"pyproject.toml": "[project]\nname = 3\n"}, "folder"),
    ],
)
def test_the_name(sandbox, files, name):
    assert described(sandbox / "folder", files).name == name


@pytest.mark.parametrize(
    ("files", "stack", "command"),
    [
        (PYPROJECT | {"uv.lock": ""}, "Python", "uv run pytest"),
        (PYPROJECT | {"tests/test_cart.py": "import unittest\n"}, "Python", f"{UNITTEST} discover -s tests"),
        (package_json(packageManager="yarn@4") | {"tsconfig.json": "{}", "go.mod": ""}, "Go", "yarn test"),
        ({"mix.exs": ""}, "Elixir", "mix test"),
    ],
)
def test_init_test_and_map_agree(project, files, stack, command):
    (project.root / "pyproject.toml").unlink()
    for name, text in files.items():
        project.write(name, text)
    project.mb("init")
    project.mb("map", "stack")
    status = project.read(".memory-bank/STATUS.md")
    mapped = project.read(".memory-bank/codebase/stack.md")
    assert stack in status and f"`{command}`" in status
    assert project.mb("test", "--list") == f"{command}\n"
    assert stack in mapped.partition("## Runtimes")[2]
    assert re.findall(r"\| test \| `(.*?)`", mapped)[0] == command


@pytest.mark.parametrize(
    "above",
    [
        "# Shop",
        "Shop\n====",
        "[![CI](a.svg)](b)",
        "[Docs](a) | [Chat](b)",
        "> A motto\nof ours",
        "<p>\nHi</p>",
    ],
)
def test_the_description_is_the_first_whole_paragraph_of_prose(sandbox, above):
    readme = f"{above}\n\n**Shop** sells. It\nalso [ships](docs/ship.md).\n\nMore.\n"
    assert described(sandbox / "folder", {"README.md": readme}).about == "**Shop** sells. It also ships."


def test_init_and_test_do_not_load_the_map(project):
    script = (
        "import sys, memory_bank.commands.init, memory_bank.commands.test\n"
        "from memory_bank.codebase.project import describe\n"
        "describe('.')\n"
        "print(*sys.modules)"
    )
    loaded = project.run(sys.executable, "-c", script).stdout.split()
    assert "memory_bank.codebase.manifests.detect" in loaded
    assert [name for name in loaded if name.startswith(("lizard", "memory_bank.codebase.map"))] == []

"""Things that the map could easily say, and that would be false."""

import pytest
from support import write

from memory_bank.codebase.manifests.detect import read_manifests
from memory_bank.codebase.map import cache, kinds
from memory_bank.codebase.map.linters import tools_configured_in
from memory_bank.codebase.map.measure import Facts, measure
from memory_bank.codebase.map.written_imports import imports_in


def facts_of(folder, name, text):
    write(folder / name, text)
    return Facts._make(measure(str(folder / name)))


def pages_of(bank, files, *focus):
    for name, text in files.items():
        bank.write(name, text)
    return "\n".join(bank.read(path) for path in bank.json("map", *focus)["paths"])


@pytest.mark.parametrize(
    ("name", "text", "tools"),
    [
        ("pyproject.toml", "[tool.ruff.lint]\n[tool.flake8]\n[tool.uv]\n", ["Ruff", "flake8"]),
        ("setup.cfg", "[metadata]\n[mypy]\n[mypy-a.*]\n[tool:isort]\n", ["mypy", "isort"]),
        ("tox.ini", "[testenv:mypy]\n[flake8]\n[pylint.FORMAT]\n", ["flake8", "Pylint"]),
        ("package.json", '{"eslintConfig": {}, "stylelint": {}}', ["ESLint", "Stylelint"]),
        ("Cargo.toml", "[workspace.lints.clippy]\n", ["Clippy"]),
        ("Cargo.toml", "[lints]\nworkspace = true\n", []),
        (".prettierrc.j2", "", []),
        ("ruff.toml", "", ["Ruff"]),
    ],
)
def test_tools_in_shared_files(sandbox, name, text, tools):
    write(sandbox / name, text)
    assert tools_configured_in(str(sandbox), name) == tools


@pytest.mark.parametrize(
    ("language", "text", "at_load_time"),
    [
        (".py", "if t.TYPE_CHECKING:\n import a\nelse:\n import b", [False, True]),
        (".py", "if not TYPE_CHECKING:\n import a\nelse:\n import b", [True, False]),
        (".py", "if TYPE_CHECKING and x:\n import a\nif TYPE_CHECKING or x:\n import b", [False, True]),
        (
            ".ts",
            "import type {A} from 'a'\nexport type {B} from 'b'\nexport {C} from 'c'",
            [False, False, True],
        ),
        (".ts", "export {type A as X, type B,} from 'a'\nexport {type C, D} from 'c'", [False, True]),
        (".ts", "import type A = require('a')\nimport B = require('b')", [False, True]),
        (".ts", "import {A} from 'a'\nimport {B as C} from 'b'\nlet a: A = new C()", [False, True]),
        (".ts", "import * as a from 'a'\nimport 'b'\nlet x: a.A, y: typeof a", [False, True]),
        (".tsx", "import A from 'a'\nimport b from 'b'\nf(<A />, {b})", [True, True]),
        (".js", "import type from 'a'\nimport {b} from 'b'", [True, True]),
    ],
)
def test_an_import_for_types_does_not_run(language, text, at_load_time):
    assert [runs for _, _, runs in imports_in(text, language)] == at_load_time


METHODS = {
    "a.py": "class Cart:\n    @cached\n    def total(self):\n        return 1\n",
    "a.js": "class Cart {\n  total() {\n    return 1\n  }\n}\n",
    "a.ts": "class Cart {\n  total(): number {\n    return 1\n  }\n}\n",
    "a.vue": "<script>\nclass Cart {\n  total() {\n    return 1\n  }\n}\n</script>\n",
    "a.svelte": "<script>\nclass Cart {\n  total() {\n    return 1\n  }\n}\n</script>\n",
    "a.go": "package a\nfunc (c *Cart) total() int {\n\treturn 1\n}\n",
    "a.rs": "impl Sum for Cart {\n    fn total(&self) -> u8 {\n        1\n    }\n}\n",
    "a.java": "class Cart {\n  int total() {\n    return 1;\n  }\n}\n",
    "a.kt": "class Cart {\n  fun total(): Int {\n    return 1\n  }\n}\n",
    "a.scala": "final class Cart(\n  a: Int\n) {\n  def total(): Int = {\n    1\n  }\n}\n",
    "a.cs": "class Cart {\n  int total() {\n    return 1;\n  }\n}\n",
    "a.fs": "type Cart() =\n    member this.total() =\n        1\n",
    "a.rb": "class Cart\n  def total\n    1\n  end\nend\n",
    "a.php": "<?php\nclass Cart {\n  function total() {\n    return 1;\n  }\n}\n",
    "a.cpp": "class Cart {\n  int total() {\n    return 1;\n  }\n};\n",
    "a.m": "@implementation Cart\n- (int)total {\n  return 1;\n}\n@end\n",
    "a.swift": "class Cart {\n  func total() -> Int {\n    return 1\n  }\n}\n",
    "a.dart": "class Cart {\n  int total() {\n    return 1;\n  }\n}\n",
    "a.lua": "function Cart.total()\n  return 1\nend\n",
}


@pytest.mark.parametrize("name", METHODS)
def test_a_method_is_named_with_its_class(sandbox, name):
    functions = facts_of(sandbox, name, METHODS[name]).notable_functions()
    assert "Cart.total" in [function.name.replace("::", ".") for function in functions]


@pytest.mark.parametrize("ending", ["", "\n"])
def test_line_counts_agree_with_line_numbers(sandbox, ending):
    facts = facts_of(sandbox, "a.py", f'\n\ndef f():\n    """Why."""\n\n    # how\n    return 1{ending}')
    [function] = facts.notable_functions()
    assert (facts.lines, function.line, function.length) == (7, 3, 5)


@pytest.mark.parametrize(
    "folder",
    ["src/__fixtures__", "test-data", "_examples/a", "apps/demo-web", "packages/vue-example", "playground"],
)
def test_what_is_not_the_project(folder):
    assert kinds.is_test_data_or_aside(f"{folder}/package.json", "")
    assert not kinds.is_test_data_or_aside(f"{folder}/package.json", f"{folder}/")


@pytest.mark.parametrize(
    "folder", ["docker", "demography", "shop_demo", "latest-data", "src/main/java/com/example"]
)
def test_what_is_the_project(folder):
    assert not kinds.is_test_data_or_aside(f"{folder}/a.java", "")


def test_requirements_are_for_development_by_whole_words(sandbox):
    for_running = ["devices/requirements.txt", "docker/requirements.txt", "requirements-latest.txt"]
    paths = [*for_running, "docs/requirements.txt", "requirements_dev.txt"]
    for path in paths:
        write(sandbox / path, "six\n")
    manifests = read_manifests(str(sandbox), paths)
    assert sorted(manifest.path for manifest in manifests if manifest.libraries) == for_running


@pytest.mark.parametrize(
    ("name", "text", "broken"),
    [("package.json", "{}", False), ("pyproject.toml", "# none\n", False), ("package.json", "[]", True)],
)
def test_an_empty_manifest_parses(sandbox, name, text, broken):
    write(sandbox / name, text)
    assert read_manifests(str(sandbox), [name])[0].broken == broken


def test_a_module_called_setup_is_no_manifest(sandbox):
    write(sandbox / "web/setup.py", "def setup(): pass\n")
    write(sandbox / "lib/setup.py", "from setuptools import setup\nsetup(name='lib')\n")
    manifests = read_manifests(str(sandbox), ["web/setup.py", "lib/setup.py"])
    assert [manifest.name for manifest in manifests] == ["lib"]


def test_one_file_can_hold_all_the_most_complex_functions(bank):
    tangled = "".join(f"def hard{n}(x):\n    return x or 1\n" for n in range(8))
    text = pages_of(bank, {"a.py": tangled, "b.py": "def easy(): pass\n"}, "quality")
    assert "`hard7`" in text and "`easy`" not in text


@pytest.mark.parametrize("ending", ["", "type", "type A", "type A as", "type A as B,"])
def test_an_unfinished_import_is_none(ending):
    assert imports_in(f"import {{ {ending}", ".ts") == []


def test_a_monorepo(bank):
    files = {
        "Makefile": "define HELP\nbuild: compiles\nendef\nlint:\n",
        "Dockerfile": "FROM node AS base\nFROM base\n",
        "apps/web/package.json": '{"main": "web.js", "scripts": {"dev": "vite"}}',
        "apps/web-demo/package.json": '{"main": "show.js", "prettier": {}}',
        "apps/web-demo/src/main.js": "import './b'\n",
        "apps/web-demo/src/b.js": "import './main'\n",
        "test_data/app/package.json": '{"dependencies": {"left-pad": "1"}}',
        "test_data/app/Dockerfile": "FROM alpine\n",
        "test_data/requests/__init__.py": "",
        "api/a.py": "import requests\nimport core.b\n",
        "core/b.py": "import requests\nif TYPE_CHECKING:\n    import api.a\n",
    }
    text = pages_of(bank, files)
    false = ["make build", "`base`", "show.js", "Prettier", "Root module", "left-pad", "alpine"]
    false += ["import cycle", "import each other", "| `test_data/requests"]
    assert [claim for claim in false if claim in text] == []
    assert "main module is `web.js`" in text
    assert "| `npm run dev` | `apps/web/package.json` |" in text
    assert "| `make lint` | `Makefile` |" in text
    assert "| `pytest` | a guess: usual with `pyproject.toml` |" in text
    assert "main module is `show.js`" in pages_of(bank, {}, "apps/web-demo")


def test_a_cache_of_another_format_is_not_read(sandbox, monkeypatch):
    monkeypatch.setattr(cache, "state_path", lambda ws, name: str(sandbox / name))
    cache.save_cache(None, "map", {"a.py": 1})
    assert cache.load_cache(None, "map") == {"a.py": 1}
    monkeypatch.setattr(cache, "FORMAT", cache.FORMAT + 1)
    assert cache.load_cache(None, "map") == {}

"""pyproject.toml, setup.py and requirements files."""

import ast
import os
import re

from memory_bank.base import documents
from memory_bank.base.documents import dig, project_text
from memory_bank.codebase.manifests.model import Commands, Manifest, exists, table_at, text_at, versions_in
from memory_bank.codebase.manifests.requirements import (
    normal_name,
    read_requirements,
    read_requirements_file,
    with_one_spelling,
)
from memory_bank.codebase.parsing.python import parse_python

SETTINGS_FILES = r"pyproject\.toml|setup\.(py|cfg)|tox\.ini|.*requirements.*\.txt"
# A whole word of a requirements file's path, so not the start of `docker` or the end of `latest`
FOR_DEVELOPMENT = (
    r"(?i)(?<![a-z])(dev(el(op(ment)?)?)?|test(s|ing)?|lint(ers?|ing)?|doc(s|umentation)?)(?![a-z])"
)
# By the file that calls for it
PYTEST_COMMANDS = {
    "uv.lock": "uv run pytest",
    "poetry.lock": "poetry run pytest",
    ".venv/bin/pytest": ".venv/bin/pytest",
}


def read_pyproject(project: str, manifest: Manifest) -> None:
    data = documents.manifest(project, manifest.path)
    own = table_at(data, "project")
    poetry = table_at(data, "tool", "poetry")
    manifest.name = text_at(own, "name") or text_at(poetry, "name")
    manifest.about = text_at(own, "description") or text_at(poetry, "description")

    libraries = read_requirements(own.get("dependencies") or ())
    libraries |= versions_in(table_at(poetry, "dependencies"))
    python_version = libraries.pop("python", "") or own.get("requires-python", "")
    manifest.runtime = f"Python {python_version}"

    tools = {}
    for groups in (table_at(own, "optional-dependencies"), table_at(data, "dependency-groups")):
        for group in groups.values():
            tools.update(read_requirements(group or ()))
    for group in table_at(poetry, "group").values():
        tools.update(versions_in(table_at(group, "dependencies")))
    manifest.libraries, manifest.tools = with_one_spelling(libraries, tools)

    manifest.add_programs(table_at(own, "scripts") | table_at(poetry, "scripts"))
    manifest.members = list(dig(data, "tool", "uv", "workspace", "members") or ())


def read_requirements_txt(project: str, manifest: Manifest) -> None:
    manifest.runtime = "Python"
    listed = read_requirements_file(project, manifest.path)
    if re.search(FOR_DEVELOPMENT, manifest.path):
        manifest.libraries, manifest.tools = with_one_spelling({}, listed)
    else:
        manifest.libraries, manifest.tools = with_one_spelling(listed, {})


def builds_a_package(project: str, path: str) -> bool:
    """Below the top, setup.py is often just a module's name."""
    return bool(re.search(r"\b(setuptools|distutils|skbuild)\b", project_text(project, path)))


def read_setup_py(project: str, manifest: Manifest) -> None:
    module = parse_python(project_text(project, manifest.path))
    if module is None:
        raise ValueError(f"{manifest.path} does not parse")
    arguments = _setup_arguments(module)
    manifest.name = _string(arguments.get("name"))
    manifest.runtime = f"Python {_string(arguments.get('python_requires'))}"
    listed = read_requirements(_listed_strings(arguments.get("install_requires")))
    manifest.libraries, manifest.tools = with_one_spelling(listed, {})


def _setup_arguments(module: ast.Module) -> dict[str, ast.expr]:
    """What `setup` is given, directly or through a variable or `dict(…)`. Nothing is run."""
    variables: dict[str, ast.expr] = {}
    keywords: dict[str, dict[str, ast.expr]] = {"dict": {}, "setup": {}}
    for node in ast.walk(module):
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            variables.setdefault(node.targets[0].id, node.value)
        elif isinstance(node, ast.Call) and (function := _last_name(node.func)) in keywords:
            keywords[function] |= {keyword.arg: keyword.value for keyword in node.keywords if keyword.arg}
    arguments = keywords["dict"] | keywords["setup"]
    for name, value in arguments.items():
        if isinstance(value, ast.Name):
            arguments[name] = variables.get(value.id, value)
    return arguments


def _last_name(node: ast.expr) -> str:
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""


def _string(node: ast.expr | None) -> str:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def _listed_strings(node: ast.expr | None) -> list[str]:
    """Also those of `[…] + extras`."""
    if node is None:
        return []
    lists = [part for part in ast.walk(node) if isinstance(part, ast.List | ast.Tuple)]
    return [_string(item) for items in lists for item in items.elts]


def pyproject_commands(project: str, manifest: Manifest) -> Commands:
    data = documents.manifest(project, manifest.path)
    used = {normal_name(name) for name in (*manifest.tools, *table_at(data, "tool"))}
    commands = {}
    if "build-system" in data:
        commands["build"] = "python -m build"
    if manifest.is_at_top:
        commands |= usual_commands(project, manifest)
    elif "pytest" in used:
        commands["test"] = _pytest_command(project)
    if "ruff" in used:
        commands["lint"] = "ruff check"
    if "mypy" in used:
        commands["types"] = "mypy"
    return commands


def usual_commands(project: str, manifest: Manifest) -> Commands:
    if not manifest.is_at_top:
        return {}
    return {"test": unittest_command(project) or _pytest_command(project)}


def _pytest_command(project: str) -> str:
    for sign, command in PYTEST_COMMANDS.items():
        if exists(project, sign):
            return command
    return "pytest"


def tests_folder(project: str) -> str:
    for name in ("tests", "test"):
        if os.path.isdir(os.path.join(project, name)):
            return name
    return "."


def unittest_command(project: str) -> str:
    """For a project whose tests are all unittest's, and that mentions pytest nowhere."""
    folder = tests_folder(project)
    try:
        at_top = os.listdir(project)
        in_folder = os.listdir(os.path.join(project, folder))
    except OSError:
        return ""
    settings = [project_text(project, name) for name in at_top if re.fullmatch(SETTINGS_FILES, name)]
    if _mentions_pytest([*at_top, *in_folder, *settings]):
        return ""
    test_files = [f"{folder}/{name}" for name in in_folder if re.fullmatch(r"test.*\.py", name)]
    tests = [project_text(project, path) for path in test_files]
    if not tests or _mentions_pytest(tests) or not all("unittest" in text for text in tests):
        return ""
    python = "python" if os.name == "nt" else "python3"
    if folder == "." or "__init__.py" in in_folder:
        return f"{python} -m unittest"
    return f"{python} -m unittest discover -s {folder}"


def _mentions_pytest(texts: list[str]) -> bool:
    return any("pytest" in text or "conftest" in text for text in texts)

"""Which formatters, linters and type checkers a file configures: its own file, or one that tools share."""

import posixpath
import re

from memory_bank.base import documents
from memory_bank.base.documents import project_text
from memory_bank.codebase.manifests.model import table_at

TOOL_FILES = {
    "ESLint": r"\.eslintrc.*|eslint\.config\..*",
    "Prettier": r"\.prettierrc.*|prettier\.config\..*",
    "Biome": r"biome\.jsonc?",
    "Ruff": r"\.?ruff\.toml",
    "flake8": r"\.flake8",
    "mypy": r"\.?mypy\.ini",
    "Pylint": r"\.?pylintrc(\.toml)?",
    "Pyright": r"pyrightconfig\.json",
    "isort": r"\.isort\.cfg",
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
    "commitlint": r"\.commitlintrc.*|commitlint\.config\..*",
}
ANY_TOOL_FILE = re.compile("|".join(TOOL_FILES.values()))
TEMPLATE_SUFFIXES = (".j2", ".jinja", ".tmpl", ".template", ".hbs", ".ejs", ".example", ".sample")
# By the name of the tool's table in pyproject.toml, or of its section in setup.cfg and tox.ini
PYTHON_TOOLS = {
    "ruff": "Ruff",
    "black": "Black",
    "isort": "isort",
    "yapf": "YAPF",
    "autopep8": "autopep8",
    "autoflake": "autoflake",
    "docformatter": "docformatter",
    "flake8": "flake8",
    "pylint": "Pylint",
    "pycodestyle": "pycodestyle",
    "pep8": "pycodestyle",
    "pydocstyle": "pydocstyle",
    "pydoclint": "pydoclint",
    "bandit": "Bandit",
    "vulture": "Vulture",
    "deptry": "deptry",
    "codespell": "codespell",
    "typos": "typos",
    "importlinter": "Import Linter",
    "mypy": "mypy",
    "pyright": "Pyright",
    "basedpyright": "basedpyright",
    "pyrefly": "Pyrefly",
    "pytype": "pytype",
    "ty": "ty",
    "djlint": "djLint",
    "sqlfluff": "SQLFluff",
}
PACKAGE_JSON_TOOLS = {
    "eslintConfig": "ESLint",
    "prettier": "Prettier",
    "stylelint": "Stylelint",
    "xo": "XO",
    "standard": "standard",
    "ts-standard": "ts-standard",
    "jshintConfig": "JSHint",
    "remarkConfig": "remark",
    "knip": "Knip",
    "commitlint": "commitlint",
    "lint-staged": "lint-staged",
}
CARGO_LINTS = {"clippy": "Clippy", "rust": "rustc lints", "rustdoc": "rustdoc lints"}
# `pylint` in [pylint.FORMAT] and [tool:pylint], and `mypy` in [mypy-tests.*]
INI_SECTION = r"(?m)^\[(?:tool:)?(\w+)[^\]\n]*\]"


def tools_configured_in(project: str, path: str) -> list[str]:
    name = posixpath.basename(path)
    if name == "pyproject.toml":
        return _known(PYTHON_TOOLS, list(table_at(documents.manifest(project, path), "tool")))
    if name in ("setup.cfg", "tox.ini"):
        return _known(PYTHON_TOOLS, re.findall(INI_SECTION, project_text(project, path)))
    if name == "package.json":
        return _known(PACKAGE_JSON_TOOLS, list(documents.manifest(project, path)))
    if name == "Cargo.toml":
        data = documents.manifest(project, path)
        return _known(CARGO_LINTS, [*table_at(data, "lints"), *table_at(data, "workspace", "lints")])
    if not ANY_TOOL_FILE.fullmatch(name) or name.endswith(TEMPLATE_SUFFIXES):
        return []
    return [tool for tool, pattern in TOOL_FILES.items() if re.fullmatch(pattern, name)]


def _known(tools: dict[str, str], keys: list[str]) -> list[str]:
    return list(dict.fromkeys(tools[key] for key in keys if key in tools))

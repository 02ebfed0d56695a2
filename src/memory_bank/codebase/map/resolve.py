"""From an import as it is written to the file or package folder of the project that it means."""

import json
import posixpath
import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache, cached_property
from typing import NamedTuple

from memory_bank.base.documents import dig, project_text
from memory_bank.codebase.manifests.model import Manifest
from memory_bank.codebase.map.kinds import language_name
from memory_bank.codebase.tokens import SCRIPT, language_of, plain_words
from memory_bank.codebase.tree import folders_above

SCRIPT_ENDINGS = (
    "",
    ".ts",
    ".tsx",
    ".js",
    ".jsx",
    ".mjs",
    ".cjs",
    ".vue",
    "/index.ts",
    "/index.tsx",
    "/index.js",
    "/index.jsx",
)
SCRIPT_CONFIGS = ("tsconfig.json", "jsconfig.json", "tsconfig.base.json")
PYTHON_ENDINGS = (".py", "/__init__.py")
PYTHON_ROOTS = ("src", "lib", "tests")
RUST_FOLDER_MODULES = ("/mod.rs", "/lib.rs", "/main.rs")


class Resolver:
    def __init__(self, project: str, paths: list[str], manifests: list[Manifest]) -> None:
        code = {path for path in paths if language_name(path)}
        self._python = PythonImports(code)
        self._script = ScriptImports(project, set(paths), code, _only("package.json", manifests))
        self._go = GoImports(code, _only("go.mod", manifests))
        self._rust = RustImports(code, _only("Cargo.toml", manifests))
        self._by_ending = ImportsByEnding(code)

    def resolve(self, path: str, written: str) -> str:
        """Nothing for a library. A Go package or a wildcard gives its folder, with a closing slash."""
        language = language_of(path)
        if language == ".py":
            return self._python.resolve(path, written)
        if language in SCRIPT:
            return self._script.resolve(path, written)
        if language == ".go":
            return self._go.resolve(written)
        if language == ".rs":
            return self._rust.resolve(path, written)
        return self._by_ending.resolve(path, written)


class PythonModule(NamedTuple):
    path: str
    root: str  # the folder from which it has its dotted name


class PythonImports:
    def __init__(self, code: set[str]) -> None:
        self.code = code

    def resolve(self, path: str, written: str) -> str:
        """The last part of what is written may be a name inside a module, and not a module."""
        name = written.lstrip(".")
        if dots := len(written) - len(name):
            base = _joined(path, "../" * dots, *name.split("."))
            return _first_file(self.code, (base, posixpath.dirname(base)), PYTHON_ENDINGS)
        is_standard_library_itself = "os" in self._modules
        if name.partition(".")[0] in sys.stdlib_module_names and not is_standard_library_itself:
            return ""
        for dotted in (name, name.rpartition(".")[0]):
            if reachable := self._reachable(dotted, path):
                return _nearest(path, reachable)
        return ""

    def _reachable(self, dotted: str, importer: str) -> list[str]:
        """A lone script can be imported only from beside it; a package from anywhere."""
        reachable = []
        for module in self._modules.get(dotted, ()):
            in_package = "." in dotted or module.path.endswith("__init__.py")
            if in_package or importer.startswith(module.root) or module.root.endswith("src"):
                reachable.append(module.path)
        return reachable

    @cached_property
    def _modules(self) -> dict[str, list[PythonModule]]:
        """By dotted name."""
        modules: dict[str, list[PythonModule]] = {}
        for path in sorted(path for path in self.code if path.endswith(".py")):
            for root in self._roots(path):
                below = path.removeprefix(root).strip("/")
                dotted = below.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
                modules.setdefault(dotted, []).append(PythonModule(path, root))
        return modules

    def _roots(self, path: str) -> set[str]:
        above = list(folders_above(path))
        outside_packages = next((folder for folder in above if f"{folder}/__init__.py" not in self.code), "")
        usual = [folder for folder in above if posixpath.basename(folder) in PYTHON_ROOTS]
        return {"", outside_packages, *usual}


class Alias(NamedTuple):
    pattern: str  # such as @/*
    target: str  # such as src/*


class ScriptImports:
    def __init__(self, project: str, paths: set[str], code: set[str], packages: list[Manifest]) -> None:
        self.project = project
        self.paths = paths
        self.code = code
        self.packages = packages
        self._aliases = cache(self._read_aliases)

    def resolve(self, path: str, written: str) -> str:
        if written.startswith("."):
            return self._file(_joined(path, "..", written))
        for alias in self._aliases(posixpath.dirname(path)):
            prefix, star, _ = alias.pattern.partition("*")
            fits = written.startswith(prefix) if star else written == alias.pattern
            if fits and (found := self._file(alias.target.replace("*", written.removeprefix(prefix)))):
                return found
        for package in self.packages:
            if _is_within(written, package.name):
                return self._in_package(package.folder, written[len(package.name) + 1 :])
        return ""

    def _in_package(self, folder: str, inner: str) -> str:
        for root in ("src", "", "lib"):
            if found := self._file(_joined(folder, root, inner or "index")):
                return found
        return f"{folder}/" if folder else ""

    def _file(self, base: str) -> str:
        # TypeScript imports a .ts file by the name that it will have once compiled.
        return _first_file(self.code, (base, re.sub(r"\.[mc]?jsx?$", "", base)), SCRIPT_ENDINGS)

    def _read_aliases(self, folder: str) -> list[Alias]:
        """Those of the nearest config that has any."""
        for name in SCRIPT_CONFIGS:
            config = _joined(folder, name)
            if config not in self.paths:
                continue
            with suppress(ValueError, TypeError, AttributeError, IndexError):
                if aliases := _aliases_in(project_text(self.project, config), folder):
                    return aliases
        return self._aliases(posixpath.dirname(folder)) if folder else []


def _aliases_in(config: str, folder: str) -> list[Alias]:
    without_comments = "".join(plain_words(config, ".json"))
    options = dig(json.loads(without_comments), "compilerOptions") or {}
    base = _joined(folder, options.get("baseUrl", "."))
    aliases = [
        Alias(pattern, _joined(base, targets[0])) for pattern, targets in options.get("paths", {}).items()
    ]
    if aliases or "baseUrl" in options:
        aliases.append(Alias("*", _joined(base, "*")))
    return aliases


class GoImports:
    def __init__(self, code: set[str], modules: list[Manifest]) -> None:
        self.modules = modules
        self.folders = {posixpath.dirname(path) for path in code if path.endswith(".go")}

    def resolve(self, written: str) -> str:
        fitting = [module for module in self.modules if _is_within(written, module.name)]
        if not fitting:
            return ""
        innermost = max(fitting, key=lambda module: len(module.name))
        folder = _joined(innermost.folder, written[len(innermost.name) + 1 :])
        return f"{folder or '.'}/" if folder in self.folders else ""


class RustImports:
    def __init__(self, code: set[str], crates: list[Manifest]) -> None:
        self.code = code
        self.crates = {crate.name.replace("-", "_"): _joined(crate.folder, "src") for crate in crates}

    def resolve(self, path: str, written: str) -> str:
        parts = written.split("::")
        first, *rest = parts
        own_module = (
            posixpath.dirname(path) if path.endswith(RUST_FOLDER_MODULES) else path.removesuffix(".rs")
        )
        if first == "crate":
            base = self._crate_root(path)
        elif first in ("self", "super"):
            base = _joined(own_module, "../" * parts.count("super"))
            rest = [part for part in rest if part != "super"]
        elif first in self.crates:
            base = self.crates[first]
        else:
            base = _joined(own_module, first)
        # The last parts may name something inside a module, so the longest path that is a file wins.
        for count in range(len(rest), -1, -1):
            module = _joined(base, *rest[:count])
            for ending in (".rs", *RUST_FOLDER_MODULES):
                if module + ending in self.code:
                    return module + ending
        return ""

    def _crate_root(self, path: str) -> str:
        for folder in folders_above(path):
            if f"{folder}/lib.rs" in self.code or f"{folder}/main.rs" in self.code:
                return folder
        return ""


class ImportsByEnding:
    """Java, PHP, Ruby and C name a file by the end of its path."""

    def __init__(self, code: set[str]) -> None:
        self.code = code

    def resolve(self, path: str, written: str) -> str:
        file_name = f"{written}.rb" if path.endswith(".rb") else written
        beside = _joined(path, "..", file_name)
        if beside in self.code:
            return beside
        if language_of(path) in (".java", ".kt", ".scala"):
            return self._jvm(path, written.split("."))
        parts = re.split(r"[\\/]", posixpath.splitext(written)[0])
        if path.endswith(".php") and len(parts) > 2:
            parts = parts[1:]  # the first part of a namespace maps to a folder of another name
        return self._file(path, parts)

    def _jvm(self, path: str, parts: list[str]) -> str:
        """Up to two parts at the end may name an inner class or a member."""
        for count in range(len(parts), max(len(parts) - 3, 1), -1):
            is_whole_package = parts[count:] == ["*"] and parts[count - 1].islower()
            find = self._folder if is_whole_package else self._file
            if found := find(path, parts[:count]):
                return found
        return ""

    def _file(self, importer: str, parts: list[str]) -> str:
        ending = "/" + "/".join(parts)
        fitting = [
            path
            for path in self._by_name.get(parts[-1], ())
            if path != importer and f"/{posixpath.splitext(path)[0]}".endswith(ending)
        ]
        return _nearest(importer, fitting)

    def _folder(self, importer: str, parts: list[str]) -> str:
        ending = "/" + "/".join(parts) + "/"
        fitting = [path for path in self._by_name.get(parts[-1], ()) if f"/{path}".endswith(ending)]
        return _nearest(importer, fitting)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        """Files and folders, by the last part of their path without its suffix."""
        folders = {f"{posixpath.dirname(path)}/" for path in self.code}
        by_name: dict[str, list[str]] = {}
        for path in sorted(self.code | folders):
            name = posixpath.basename(path.rstrip("/"))
            by_name.setdefault(posixpath.splitext(name)[0], []).append(path)
        return by_name


def _only(file_name: str, manifests: list[Manifest]) -> list[Manifest]:
    return [manifest for manifest in manifests if manifest.file_name == file_name]


def _is_within(written: str, package: str) -> bool:
    return bool(package) and f"{written}/".startswith(f"{package}/")


def _joined(*parts: str) -> str:
    path = posixpath.normpath(posixpath.join(*parts))
    return "" if path == "." else path


def _first_file(code: set[str], bases: Iterable[str], endings: Sequence[str]) -> str:
    for base in bases:
        for ending in endings:
            path = (base + ending).lstrip("/")
            if path in code:
                return path
    return ""


def _nearest(path: str, options: list[str]) -> str:
    """The one that shares the most folders with the path, and then the shortest."""
    if len(options) == 1:
        return options[0]
    return max(
        options, key=lambda option: (len(posixpath.commonpath([option, path])), -len(option)), default=""
    )

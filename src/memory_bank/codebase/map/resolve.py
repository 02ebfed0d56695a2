"""From an import as it is written to the file or package folder of the project that it means."""

import json
import posixpath
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property

from memory_bank.base.documents import dig, project_text
from memory_bank.codebase.map.kinds import language_name
from memory_bank.codebase.map.manifests import Manifest
from memory_bank.codebase.tokens import SCRIPT, language_of, tokens, unformatted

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


def joined(*parts: str) -> str:
    return "" if (path := posixpath.normpath(posixpath.join(*parts))) == "." else path


def folders_above(path: str) -> Iterator[str]:
    while path:
        yield (path := path.rpartition("/")[0])


class Resolver:
    def __init__(self, project: str, paths: list[str], manifests: list[Manifest]) -> None:
        self.project, self.paths = project, set(paths)
        self.code = {path for path in paths if language_name(path)}
        self.manifests = {
            kind: [each for each in manifests if each.path.endswith(kind)]
            for kind in ("go.mod", "Cargo.toml", "package.json")
        }
        self._aliases = cache(self._read_aliases)

    def resolve(self, path: str, written: str) -> str:
        """Nothing for a library. A Go package or a wildcard gives its folder, with a closing slash."""
        language = language_of(path)
        by_language = {".py": self._python, ".go": self._go, ".rs": self._rust}
        return by_language.get(language, self._script if language in SCRIPT else self._by_ending)(
            path, written
        )

    @cached_property
    def _modules(self) -> dict[str, list[tuple[str, str]]]:
        """By dotted name: each file that has it, and the folder from which it does."""
        modules: dict[str, list[tuple[str, str]]] = {}
        for path in sorted(each for each in self.code if each.endswith(".py")):
            above = list(folders_above(path))
            own = next((each for each in above if f"{each}/__init__.py" not in self.paths), "")
            for root in {
                own,
                "",
                *(each for each in above if each.rpartition("/")[2] in ("src", "lib", "tests")),
            }:
                name = (
                    path[len(root) :]
                    .strip("/")
                    .removesuffix(".py")
                    .removesuffix("/__init__")
                    .replace("/", ".")
                )
                modules.setdefault(name, []).append((path, root))
        return modules

    def _python(self, path: str, written: str) -> str:
        name = written.lstrip(".")
        if level := len(written) - len(name):
            base = joined(path, *[".."] * level, *name.split("."))
            options = (
                f"{each}{ending}".lstrip("/")
                for each in (base, posixpath.dirname(base))
                for ending in (".py", "/__init__.py")
            )
            return next(filter(self.code.__contains__, options), "")
        is_standard = name.partition(".")[0] in sys.stdlib_module_names and "os" not in self._modules
        for module in () if is_standard else (name, name.rpartition(".")[0]):
            # A lone script can be imported only from beside it; a package from anywhere.
            reachable = [
                file
                for file, root in self._modules.get(module, ())
                if "." in module
                or file.endswith("__init__.py")
                or path.startswith(root)
                or root.endswith("src")
            ]
            if reachable:
                return _nearest(path, reachable)
        return ""

    def _script(self, path: str, written: str) -> str:
        if written.startswith("."):
            return self._script_file(joined(path, "..", written))
        for pattern, target in self._aliases(posixpath.dirname(path)):
            prefix, star, _ = pattern.partition("*")
            fits = written.startswith(prefix) if star else written == pattern
            if fits and (found := self._script_file(target.replace("*", written[len(prefix) :]))):
                return found
        for package in self.manifests["package.json"]:
            if package.name and f"{written}/".startswith(f"{package.name}/"):
                inner = written[len(package.name) + 1 :]
                options = (
                    self._script_file(joined(package.folder, each, inner or "index"))
                    for each in ("src", "", "lib")
                )
                return next(filter(None, options), package.folder and f"{package.folder}/")
        return ""

    def _script_file(self, base: str) -> str:
        # TypeScript imports a .ts file by the name that it will have once compiled.
        options = (
            f"{each}{ending}".lstrip("/")
            for each in (base, re.sub(r"\.[mc]?jsx?$", "", base))
            for ending in SCRIPT_ENDINGS
        )
        return next(filter(self.code.__contains__, options), "")

    def _read_aliases(self, folder: str) -> list[tuple[str, str]]:
        for config in (
            each
            for name in ("tsconfig.json", "jsconfig.json", "tsconfig.base.json")
            if (each := joined(folder, name)) in self.paths
        ):
            with suppress(ValueError, TypeError, AttributeError, IndexError):
                words = unformatted(
                    [token.text for token in tokens(project_text(self.project, config), ".json")], ".json"
                )
                options = dig(json.loads("".join(words)), "compilerOptions") or {}
                base = joined(folder, options.get("baseUrl", "."))
                aliases = [
                    (pattern, joined(base, targets[0]))
                    for pattern, targets in options.get("paths", {}).items()
                ]
                if aliases or "baseUrl" in options:
                    return [*aliases, ("*", joined(base, "*"))]
        return self._aliases(posixpath.dirname(folder)) if folder else []

    def _go(self, path: str, written: str) -> str:
        modules = [
            each
            for each in self.manifests["go.mod"]
            if each.name and f"{written}/".startswith(f"{each.name}/")
        ]
        module = max(modules, key=lambda each: len(each.name), default=None)
        folder = f"{joined(module.folder, written[len(module.name) + 1 :]) or '.'}/" if module else ""
        return folder if folder in self._go_packages else ""

    @cached_property
    def _go_packages(self) -> set[str]:
        return {f"{posixpath.dirname(path) or '.'}/" for path in self.code if path.endswith(".go")}

    def _rust(self, path: str, written: str) -> str:
        first, *rest = written.split("::")
        here = (
            posixpath.dirname(path)
            if path.endswith(("/mod.rs", "/lib.rs", "/main.rs"))
            else path.removesuffix(".rs")
        )
        crates = {
            each.name.replace("-", "_"): joined(each.folder, "src") for each in self.manifests["Cargo.toml"]
        }
        if first == "crate":
            base = next(
                (each for each in folders_above(path) if self.code & {f"{each}/lib.rs", f"{each}/main.rs"}),
                "",
            )
        elif first in ("self", "super"):
            ups = [first, *rest].count("super")
            base, rest = joined(here, *[".."] * ups), [each for each in rest if each != "super"]
        elif first in crates:
            base = crates[first]
        else:
            base, rest = joined(here, first), rest
        names = (joined(base, *rest[:count]) for count in range(len(rest), -1, -1))
        options = (each + ending for each in names for ending in (".rs", "/mod.rs", "/lib.rs", "/main.rs"))
        return next(filter(self.code.__contains__, options), "")

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        """Files and folders, by the last part of their path without its suffix."""
        found: dict[str, list[str]] = {}
        for path in sorted(self.code | {f"{posixpath.dirname(each)}/" for each in self.code}):
            found.setdefault(posixpath.splitext(path.rstrip("/").rpartition("/")[2])[0], []).append(path)
        return found

    def _by_ending(self, path: str, written: str) -> str:
        """Java, PHP, Ruby and C name a file by the end of its path."""
        if (beside := joined(path, "..", written + ".rb" * path.endswith(".rb"))) in self.code:
            return beside
        is_jvm = language_of(path) in (".java", ".kt", ".scala")
        parts = written.split(".") if is_jvm else re.split(r"[\\/]", posixpath.splitext(written)[0])
        parts = (
            parts[1:] if path.endswith(".php") and len(parts) > 2 else parts
        )  # its first part maps to a folder
        for count in range(len(parts), max(len(parts) - 3, 1) if is_jvm else len(parts) - 1, -1):
            ending, is_folder = (
                "/" + "/".join(parts[:count]),
                parts[count:] == ["*"] and parts[count - 1].islower(),
            )
            fitting = [
                each
                for each in self._by_name.get(parts[count - 1], ())
                if (
                    f"/{each}".endswith(f"{ending}/")
                    if is_folder
                    else f"/{posixpath.splitext(each)[0]}".endswith(ending)
                )
                and each != path
            ]
            if fitting:
                return _nearest(path, fitting)
        return ""


def _nearest(path: str, options: list[str]) -> str:
    return (
        options[0]
        if len(options) == 1
        else max(options, key=lambda each: (len(posixpath.commonpath([each, path])), -len(each)))
    )

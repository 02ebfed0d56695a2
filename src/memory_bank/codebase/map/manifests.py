"""What each ecosystem's manifest declares."""

import posixpath
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from memory_bank.base.documents import dig, manifest, project_text
from memory_bank.codebase.map import kinds


@dataclass
class Manifest:
    path: str
    name: str = ""
    runtime: str = ""
    libraries: dict[str, str] = field(default_factory=dict)  # with their versions
    tools: dict[str, str] = field(default_factory=dict)  # for development only
    commands: dict[str, str] = field(default_factory=dict)  # by purpose
    entries: list[str] = field(default_factory=list)
    members: list[str] = field(default_factory=list)  # of a workspace
    broken: bool = False

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.path)


def read_manifests(project: str, paths: list[str]) -> list[Manifest]:
    """Outermost first."""
    found = []
    for path in paths:
        name = path.rpartition("/")[2]
        reader = READERS.get(name) or READERS.get(posixpath.splitext(name)[1])
        reader = reader or (
            _requirements if name.startswith("requirements") and name.endswith(".txt") else None
        )
        if reader and not kinds.TEST_FOLDER.search(path) and not kinds.is_aside(path):
            each = Manifest(path, broken=True)
            with suppress(TypeError, AttributeError, ValueError):  # a value of the wrong kind
                reader(project, each)
                each.broken = name.endswith((".json", ".toml")) and not manifest(project, path)
            found.append(each)
    return sorted(found, key=lambda each: (each.path.count("/"), each.path))


def _table(source: object, *keys: str) -> dict[str, Any]:
    return value if isinstance(value := dig(source, *keys), dict) else {}


def _requirement_lines(lines: Any) -> dict[str, str]:
    found = (
        re.match(r"([A-Za-z][\w.-]*)(?:\[[^]]*\])?\s*([<>=~!][^;#\\]*)?(?:[;#@\\ ]|$)", each)
        for each in lines or ()
        if isinstance(each, str)
    )
    return {each[1]: (each[2] or "").strip().removeprefix("==") for each in found if each}


def _versions(table: dict[str, Any]) -> dict[str, str]:
    return {
        name: str(dig(value, "version") or "" if isinstance(value, dict) else value)
        for name, value in table.items()
    }


def _pyproject(project: str, found: Manifest) -> None:
    data = manifest(project, found.path)
    own, poetry = _table(data, "project"), _table(data, "tool", "poetry")
    found.name = own.get("name") or poetry.get("name") or ""
    found.libraries = _requirement_lines(own.get("dependencies")) | _versions(_table(poetry, "dependencies"))
    version = found.libraries.pop("python", "") or own.get("requires-python", "")
    found.runtime = f"Python {version}"
    for group in (
        *_table(own, "optional-dependencies").values(),
        *_table(data, "dependency-groups").values(),
    ):
        found.tools |= _requirement_lines(group)
    for group in _table(poetry, "group").values():
        found.tools |= _versions(_table(group, "dependencies"))
    found.entries = [
        f"command `{name}` runs `{target}`"
        for name, target in (_table(own, "scripts") | _table(poetry, "scripts")).items()
    ]
    found.members = list(dig(data, "tool", "uv", "workspace", "members") or ())
    used = {*found.tools, *_table(data, "tool")}
    found.commands = {"build": "python -m build"} if "build-system" in data else {}
    found.commands |= {
        purpose: command
        for purpose, command in (("test", "pytest"), ("lint", "ruff check"), ("types", "mypy"))
        if command.split()[0] in used
    }


def _requirements(project: str, found: Manifest) -> None:
    listed = _requirement_lines(project_text(project, found.path).splitlines())
    found.runtime = "Python"
    (found.tools if re.search("dev|test|lint|doc", found.path) else found.libraries).update(listed)


def _setup_py(project: str, found: Manifest) -> None:
    text = project_text(project, found.path)
    found.name, found.runtime = (
        _first(r"""\bname\s*=\s*["']([^"']+)""", text),
        "Python " + _first(r"""python_requires\s*=\s*["']([^"']+)""", text),
    )
    found.libraries = _requirement_lines(
        re.findall(r"""["']([^"']+)["']""", _first(r"(?s)install_requires\s*=\s*\[(.*?)\]\s*[,)\n]", text))
    )


def _package_json(project: str, found: Manifest) -> None:
    data = manifest(project, found.path)
    found.name, found.runtime = str(data.get("name", "")), f"Node {dig(data, 'engines', 'node') or ''}"
    found.libraries = _versions(_table(data, "peerDependencies") | _table(data, "dependencies"))
    found.tools = _versions(_table(data, "devDependencies"))
    locks = {"pnpm-lock.yaml": "pnpm", "pnpm-workspace.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun"}
    runner = str(data.get("packageManager", "")).partition("@")[0] or next(
        (each for lock, each in locks.items() if project_text(project, lock)), "npm"
    )
    scripts = {
        name: text for name, text in _table(data, "scripts").items() if "no test specified" not in text
    }
    found.commands = {
        name: f"{runner} run {name}"
        for name in ("build", "test", "lint", "typecheck", "dev", "start")
        if name in scripts
    }
    programs = {found.name: data["bin"]} if isinstance(data.get("bin"), str) else _table(data, "bin")
    found.entries = [f"command `{name}` runs `{target}`" for name, target in programs.items()]
    found.entries += [f"the package's main module is `{data['main']}`"] if data.get("main") else []
    found.members = list(dig(data, "workspaces", "packages") or data.get("workspaces") or ())
    found.members += re.findall(
        r"""(?m)^\s*- ["']?([^\s"']+)""",
        _first(
            r"(?ms)^packages:(.*?)(?=^\w|\Z)",
            project_text(project, posixpath.join(found.folder, "pnpm-workspace.yaml")),
        ),
    )


def _go_mod(project: str, found: Manifest) -> None:
    text = project_text(project, found.path)
    found.name, found.runtime = _first(r"(?m)^module\s+(\S+)", text), "Go " + _first(r"(?m)^go\s+(\S+)", text)
    found.libraries = dict(
        re.findall(r"(?m)^(?:require)?[ \t]+([\w.-]+\.[\w./-]+) (v\S+)[ \t\r]*(?://(?! indirect).*)?$", text)
    )
    found.members = re.findall(r"(?m)^(?:use)?[ \t]+(\.[\w./-]*)\s*$", text)
    found.commands = {"build": "go build ./...", "test": "go test ./...", "lint": "go vet ./..."}


def _cargo(project: str, found: Manifest) -> None:
    data, workspace = manifest(project, found.path), _table(manifest(project, "Cargo.toml"), "workspace")
    package = _table(workspace, "package") | {
        key: value for key, value in _table(data, "package").items() if isinstance(value, str)
    }
    edition = f"(edition {package['edition']})" if "edition" in package else ""
    found.name, found.runtime = package.get("name", ""), f"Rust {package.get('rust-version', '')} {edition}"
    shared = _versions(_table(workspace, "dependencies"))
    for into, table in (
        (found.libraries, _table(data, "workspace", "dependencies") | _table(data, "dependencies")),
        (found.tools, _table(data, "dev-dependencies")),
    ):
        into.update({name: version or shared.get(name, "") for name, version in _versions(table).items()})
    found.members = list(dig(data, "workspace", "members") or ())
    found.commands = {"build": "cargo build", "test": "cargo test", "lint": "cargo clippy"}


def _tag(name: str, text: str) -> str:
    return _first(rf"<{re.escape(name)}>\s*([^<]*?)\s*</", text)


def _pom(project: str, found: Manifest) -> None:
    text = re.sub(r"(?s)<!--.*?-->", "", project_text(project, found.path))
    both = text + project_text(project, "pom.xml")

    def resolved(value: str) -> str:
        return re.sub(r"\$\{([^}]+)\}", lambda name: _tag(name[1], both) or name[0], value)

    own = re.sub(r"(?s)<(parent|build|profiles|reporting)>.*?</\1>", "", text)
    versions = (
        _tag(name, both)
        for name in ("maven.compiler.release", "java.version", "maven.compiler.source", "release", "source")
    )
    found.name, found.runtime = (
        _tag("artifactId", own),
        f"Java {resolved(next(filter(None, versions), ''))} (Maven)",
    )
    for each in [
        *re.findall(r"(?s)<parent>.*?</parent>", text),
        *re.findall(r"(?s)<dependency>.*?</dependency>", own),
    ]:
        (found.tools if _tag("scope", each) == "test" else found.libraries)[_tag("artifactId", each)] = (
            resolved(_tag("version", each))
        )
    found.members = re.findall(r"<module>([^<]+)", text)
    runner = "./mvnw" if project_text(project, "mvnw") else "mvn"
    found.commands = {"build": f"{runner} package", "test": f"{runner} test"}


def _gradle(project: str, found: Manifest) -> None:
    text = project_text(project, found.path)
    version = _first(
        r"(?:JavaLanguageVersion\.of\(|jvmToolchain\(|sourceCompatibility\W+(?:JavaVersion.VERSION_)?)([\d._]+)",
        text,
    )
    found.runtime = f"JVM {version.replace('_', '.')} (Gradle)"
    found.libraries = dict(re.findall(r"""\bid\W+([\w.-]+)\W+version\W+([\w.-]+)""", text))
    for scope, name, version in re.findall(
        r"""(?m)^\s*(\w+)[ (]+(?:platform\()?["'][\w.-]+:([\w.-]+):?([^"']*)""", text
    ):
        (found.tools if scope.startswith("test") else found.libraries)[name] = version
    settings = "".join(
        project_text(project, posixpath.join(found.folder, name))
        for name in ("settings.gradle", "settings.gradle.kts")
    )
    found.members = re.findall(
        r"""["']:?([\w:-]+)["']""", " ".join(re.findall(r"(?m)^include\b.*", settings))
    )
    runner = "./gradlew" if project_text(project, "gradlew") else "gradle"
    found.commands = {"build": f"{runner} build", "test": f"{runner} test"}


def _version_catalog(project: str, found: Manifest) -> None:
    data = manifest(project, found.path)
    found.runtime = "Gradle version catalog"
    for name, value in _table(data, "libraries").items():
        version = (
            value.rpartition(":")[2]
            if isinstance(value, str)
            else dig(data, "versions", dig(value, "version", "ref") or "") or value.get("version", "")
        )
        found.libraries[name] = version if isinstance(version, str) else ""


def _dotnet(project: str, found: Manifest) -> None:
    text = project_text(project, found.path)
    central = dict(_packages(project_text(project, "Directory.Packages.props")))
    found.name = posixpath.splitext(posixpath.basename(found.path))[0]
    found.runtime = f".NET {_tag('TargetFramework', text) or _tag('TargetFrameworks', text)}"
    found.libraries = {"ASP.NET Core": ""} if "Sdk.Web" in text else {}
    found.libraries |= {name: version or central.get(name, "") for name, version in _packages(text)}
    found.commands = {"build": "dotnet build", "test": "dotnet test"}


def _packages(text: str) -> Iterator[tuple[str, str]]:
    for each in re.findall(r"<Package(?:Reference|Version)\b[^>]*>(?:\s*<Version>[^<]*)?", text):
        yield _first(r'Include="([^"]+)', each), _first(r'Version(?:="|>)([^"<]+)', each)


def _ruby(project: str, found: Manifest) -> None:
    text = project_text(project, found.path)
    found.runtime = "Ruby " + _first(r"""(?m)(?:^ruby|required_ruby_version\s*=)\s*["']([^"']+)""", text)
    locked = dict(
        re.findall(
            r"(?m)^    ([\w-]+) \((\d[^)]*)\)",
            project_text(project, posixpath.join(found.folder, "Gemfile.lock")),
        )
    )
    in_tools = False
    for line in text.splitlines():
        in_tools = bool(re.match(r"group .*:(development|test)", line)) or (in_tools and line != "end")
        if gem := re.match(
            r"""\s*(?:gem|\w+\.add_\w*dependency)[ (]+["']([\w-]+)["'](?:,\s*["']([^"']+))?""", line
        ):
            (found.tools if in_tools or "development" in line else found.libraries)[gem[1]] = (
                locked.get(gem[1]) or gem[2] or ""
            )
    known = " ".join([*found.libraries, *found.tools])
    found.commands = {
        purpose: f"bundle exec {tool}"
        for purpose, tool in (("test", "rspec"), ("lint", "rubocop"))
        if tool in known
    }


def _composer(project: str, found: Manifest) -> None:
    data = manifest(project, found.path)
    found.libraries, found.tools = _versions(_table(data, "require")), _versions(_table(data, "require-dev"))
    found.name, found.runtime = str(data.get("name", "")), f"PHP {found.libraries.pop('php', '')}"
    found.commands = {"test": "vendor/bin/phpunit"} if "phpunit/phpunit" in found.tools else {}
    found.commands |= {
        name: f"composer {name}" for name in ("build", "test", "lint") if name in _table(data, "scripts")
    }


def _first(pattern: str, text: str) -> str:
    return found[1] if (found := re.search(pattern, text)) else ""


READERS: dict[str, Callable[[str, Manifest], None]] = {
    "pyproject.toml": _pyproject,
    "setup.py": _setup_py,
    "package.json": _package_json,
    "go.mod": _go_mod,
    "go.work": _go_mod,
    "Cargo.toml": _cargo,
    "pom.xml": _pom,
    "build.gradle": _gradle,
    "build.gradle.kts": _gradle,
    "libs.versions.toml": _version_catalog,
    ".csproj": _dotnet,
    ".fsproj": _dotnet,
    "Gemfile": _ruby,
    ".gemspec": _ruby,
    "composer.json": _composer,
}

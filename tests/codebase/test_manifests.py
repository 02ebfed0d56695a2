import pytest
from support import write

from memory_bank.codebase.manifests.commands import find_commands
from memory_bank.codebase.manifests.detect import read_manifests


@pytest.fixture
def read(sandbox):
    def read_files(files):
        for name, text in files.items():
            write(sandbox / name, text)
        return {manifest.path: manifest for manifest in read_manifests(str(sandbox), files)}

    return read_files


def test_pyproject(read):
    text = """
        [project]
        dependencies = ["Flask_Login>=0.6"]
        optional-dependencies.auth = ["flask-login[all]"]
        scripts.shop = "shop:main"
        [dependency-groups]
        dev = ["PyTest>=8", {include-group = "lint"}]
    """
    manifest = read({"api/pyproject.toml": text})["api/pyproject.toml"]
    assert manifest.libraries == {"Flask_Login": ">=0.6"}
    assert manifest.tools == {"Flask_Login": "", "PyTest": ">=8"}
    assert manifest.entry_points == ["command `shop` runs `shop:main`"]
    assert manifest.commands == {"test": "pytest"}


def test_setup_py(read):
    text = (
        "NEEDS = ['a[x]>=1', \"b; os_name == 'nt'\"] + more\n"
        "setuptools.setup(name='cart', python_requires='>=3.9', install_requires=NEEDS)\n"
    )
    manifest = read({"setup.py": text})["setup.py"]
    assert (manifest.name, manifest.runtime) == ("cart", "Python >=3.9")
    assert manifest.libraries == {"a": ">=1", "b": ""}


def test_versions_come_from_where_the_ecosystem_keeps_them(read):
    manifests = read(
        {
            "Gemfile": "gem 'rails', '~> 7'\ngroup :test do\n  gem 'rspec'\nend\ngem 'pg'\n",
            "Gemfile.lock": "    rails (7.1.2)\n",
            "Directory.Packages.props": '<PackageVersion Include="Dapper" Version="2.1" />',
            "app/App.csproj": '<PackageReference Include="Dapper" />',
            "gradle/libs.versions.toml": (
                '[versions]\nk = "2.3"\n[libraries]\nktor = {version.ref = "k"}\nokio = "a:okio:3.9"\n'
            ),
        }
    )
    assert manifests["Gemfile"].libraries == {"rails": "7.1.2", "pg": ""}
    assert manifests["Gemfile"].tools == {"rspec": ""}
    assert manifests["app/App.csproj"].libraries == {"Dapper": "2.1"}
    assert manifests["gradle/libs.versions.toml"].libraries == {"ktor": "2.3", "okio": "3.9"}


def test_workspace_members(read):
    manifests = read(
        {
            "package.json": '{"workspaces": {"packages": ["apps/*"]}}',
            "pnpm-workspace.yaml": "packages:\n  - 'libs/*'\nignored:\n  - x\n",
            "go.work": "use (\n\t./api\n)\n",
            "build.gradle": "",
            "settings.gradle": "include ':core', 'web'\n",
        }
    )
    members = {path: manifest.members for path, manifest in manifests.items()}
    assert members == {
        "package.json": ["apps/*", "libs/*"],
        "go.work": ["./api"],
        "build.gradle": ["core", "web"],
    }


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("package.json", "{oops"),
        ("package.json", '{"workspaces": 5}'),
        ("pyproject.toml", "[project]\ndependencies = 5\n"),
        ("setup.py", "setup(\n"),
        ("libs.versions.toml", "[libraries]\na = 5\n"),
    ],
)
def test_a_broken_manifest_is_marked(read, name, text):
    assert read({name: text})[name].broken


def test_nothing_is_guessed_below_the_top(read, sandbox):
    files = ["tools/requirements.txt", "site/Gemfile", "src/CMakeLists.txt", "web/tsconfig.json"]
    manifests = read(dict.fromkeys(files, ""))
    assert list(manifests) == ["site/Gemfile", "tools/requirements.txt"]
    assert find_commands(str(sandbox), "", list(manifests.values())) == []


def test_a_command_is_given_once_and_the_projects_own_comes_first(read, sandbox):
    manifests = read({"Makefile": "test:\n", "b/go.mod": "module b\n", "a/go.mod": "module a\n"})
    commands = find_commands(str(sandbox), "", list(manifests.values()))
    tests = [(command.line, command.path) for command in commands if command.purpose == "test"]
    assert tests == [("make test", "Makefile"), ("go test ./...", "a/go.mod")]

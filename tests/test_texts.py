"""The skill, the rules and the docs: within budget, and true to the command line."""

import re
import runpy
import shlex
import tomllib

import pytest
from support import ROOT, SCRIPTS, size

from memory_bank.cli.parser import VERBS, parse
from memory_bank.package import DISTRIBUTION, VERSION

TEXTS = sorted(
    path
    for pattern in (
        "README*.md",
        "C*.md",
        "docs/*.md",
        "skill/**/*.md",
        "rules/*.md",
        "adapters/templates/*.md*",
    )
    for path in ROOT.glob(pattern)
)


def commands_in(text):
    fenced = re.findall(
        r"(?m)^\s*(?:\$ |- run: )?(memory-bank [a-z-].*)",
        "\n".join(re.findall(r"(?s)```(?:sh|console|yaml)\n(.*?)```", text)),
    )
    return fenced + re.findall(r"`(memory-bank [a-z-][^`]*)`", text)


@pytest.mark.parametrize("path", TEXTS, ids=lambda path: path.name)
def test_every_command_parses(path):
    for command in commands_in(path.read_text(encoding="utf-8")):
        first_command = re.split(r" [|>] | && ", command)[0]
        words = shlex.split(first_command.replace("--type T", "--type note"), comments=True)[1:]
        if len(words) == 1 or "--help" in words:  # a verb mentioned by name
            assert words[0] in (*VERBS, "--help"), command
        else:
            assert parse(words)[0], command


@pytest.mark.parametrize("path", TEXTS, ids=lambda path: path.name)
def test_every_link_leads_somewhere(path):
    prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", path.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (path.parent / target).exists()] == []


def test_the_version_cannot_drift():
    def found(pattern, name):
        return re.findall(pattern, (ROOT / name).read_text(encoding="utf-8"), re.MULTILINE)

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    source = project["tool"]["hatch"]["version"]
    assert project["project"]["name"] == DISTRIBUTION and "version" not in project["project"]
    assert found(source["pattern"], source["path"]) == [VERSION]
    assert found(r'^ *version "(.+)"', "Formula/memory-bank.rb") == [VERSION]
    assert found(r"^## (\d\S*)", "CHANGELOG.md")[0] == VERSION
    for path in TEXTS:
        if path.name != "CHANGELOG.md":
            assert found(r"memory-bank(?:-cli)?(?: |==|@v?)\d+\.\d+\.\d+", path) == [], path


def test_the_page_of_commands_is_current():
    script = runpy.run_path(str(ROOT / "scripts/document_commands.py"))
    assert script["PAGE"].read_text(encoding="utf-8") == script["page"](), "Run scripts/document_commands.py"


def test_the_table_of_clients_names_the_versions_that_are_tested():
    table = (ROOT / "docs/clients.md").read_text(encoding="utf-8")
    for path in ROOT.glob("adapters/*.toml"):
        adapter = tomllib.loads(path.read_text(encoding="utf-8"))
        [row] = re.findall(rf"(?m)^\| {adapter['title']} \(`{path.stem}`\) .*", table)
        assert all(version in row for version in adapter.get("tested", ["not run"]))


def test_the_skill_is_valid_and_within_budget(project):
    assert "Valid" in project.run(SCRIPTS / "agentskills", "validate", ROOT / "skill" / "mb").stdout
    assert len((ROOT / "skill/mb/SKILL.md").read_bytes()) <= 5000


@pytest.mark.parametrize("language", ["en", "zh", "ru", "es"])
def test_the_always_on_rules_are_within_budget(project, language):
    project.mb("install", "--clients", "codex", "--language", language)
    assert size((project.home / ".codex/AGENTS.md").read_text(encoding="utf-8")) <= 2000


def test_rules_none_drops_only_the_engineering_rules(project):
    project.mb("install", "--clients", "claude-code")
    assert "TDD" in project.mb("guide", "rules")
    project.mb("install", "--clients", "claude-code", "--rules", "none")
    rules = (project.home / ".claude/rules/memory-bank.md").read_text(encoding="utf-8")
    assert "TDD" not in rules and "memory-bank start" in rules

"""With the real Prettier and mdformat: what we write passes, and what they rewrite is still ours."""

import json
import shutil

import pytest
from clients.pinned import program
from released.test_golden_install import lay_out_install
from support import SCRIPTS, linux_only, snapshot

NODE = shutil.which("node")  # found before a test clears the environment
PRETTIER = program("prettier")
EVERYTHING = ("--scope", "project", "--clients", "all", "--mcp", "--aliases")
OWN_STYLE = ("--no-semi", "--single-quote", "--use-tabs", "--arrow-parens=avoid", "--prose-wrap=always")


def prettier(project, *flags):
    if not (NODE and PRETTIER.exists()):
        pytest.skip("Prettier is missing; scripts/test installs it where there is npm")
    project.run(NODE, PRETTIER, *flags, ".")


def mdformat(project, *flags):
    project.run(SCRIPTS / "mdformat", *flags, *project.root.rglob("*.md"))


FORMATTERS = {
    "prettier": lambda project: prettier(project, "--write"),
    "prettier in another style": lambda project: prettier(project, "--write", *OWN_STYLE),
    "mdformat": lambda project: mdformat(project, "--wrap", "60"),
    "mdformat without plugins": lambda project: mdformat(project, "--no-extensions", "--wrap", "80"),
}


def install_findings(project):
    findings = project.json("doctor", code=None)["findings"]
    return [finding for finding in findings if finding["code"] in ("left-alone", "install-incomplete")]


def test_an_install_passes_prettier_and_so_does_what_uninstall_leaves(project):
    project.write("AGENTS.md", "# Ours\n\n- A list\n")
    project.write(".claude/settings.json", '{\n  "permissions": { "allow": ["Bash(ls)", "Bash(a b)"] }\n}\n')
    project.write(".mcp.json", '{ "mcpServers": {} }\n')
    before = snapshot(project.root)
    project.mb("install", *EVERYTHING)
    prettier(project, "--check")
    project.mb("uninstall", "--scope", "project")
    assert snapshot(project.root) == before


def test_a_bank_passes_prettier_whatever_the_projects_style(project):
    project.write(".prettierrc", "proseWrap: always\nsingleQuote: true\n")
    project.mb("init")
    project.mb("map")
    project.note("Store money as cents", "*Floats* drift.", "--tags", "a,b", "--code", "src/cart.py::total")
    project.mb(
        "adr", "Use Postgres", "--context", "We need joins.", "--option", "SQLite", "--option", "MySQL"
    )
    project.mb("remember", "Use pnpm")
    project.mb("task", "add", "Call the bank")
    task, _ = project.plan("refunds", "One", "Two", more=("--accept", "It works", "--check", "true"))["ids"]
    project.mb("task", "done", task)
    project.mb("done", "Began refunds", "--next", "Finish them", "--lesson", "Round last")
    prettier(project, "--check")


@pytest.mark.parametrize("formatter", FORMATTERS)
def test_a_formatted_install_is_still_ours(project, formatter):
    before = snapshot(project.root)
    project.mb("install", *EVERYTHING)
    FORMATTERS[formatter](project)
    again = project.json("install", *EVERYTHING)
    assert again["kept"] == []
    if formatter == "mdformat without plugins":  # it ruins front matter, which has to be mended
        assert project.read(".claude/skills/mb/SKILL.md").startswith("---\nname: mb\n")
    else:
        assert again["changes"] == []
    assert install_findings(project) == []
    FORMATTERS[formatter](project)
    assert project.json("install", *EVERYTHING, "--language", "es")["kept"] == []
    assert "Spanish" in project.read(".agents/memory-bank/rules.md")
    project.mb("uninstall", "--scope", "project")
    assert snapshot(project.root) == before


@linux_only
@pytest.mark.parametrize("upgrade", [False, True])
@pytest.mark.parametrize("formatter", FORMATTERS)
def test_a_formatted_install_of_the_first_release_is_still_ours(project, formatter, upgrade):
    before = lay_out_install(project, "project")
    FORMATTERS[formatter](project)
    if upgrade:
        assert project.json("install", "--scope", "project")["kept"] == []
        assert "subagent-start" in project.read(".opencode/plugins/memory-bank.js")
    assert project.json("uninstall", "--scope", "project")["kept"] == []
    assert snapshot(project.root).keys() <= before.keys()
    assert "memory-bank" not in project.read("AGENTS.md")


@linux_only
@pytest.mark.parametrize("released", [False, True])
def test_an_edit_is_kept_though_a_formatter_ran_too(project, released):
    if released:
        lay_out_install(project, "project")
    else:
        project.mb("install", *EVERYTHING)
    edits = {
        "AGENTS.md": ("and follow them", "and weigh them"),
        ".claude/skills/mb/SKILL.md": ("--apply", "-apply"),
        ".opencode/plugins/memory-bank.js": ("10000", "20000"),
    }
    for path, (old, new) in edits.items():
        project.edit(path, old, new)
    prettier(project, "--write", *OWN_STYLE)
    edited = {path: project.read(path) for path in edits}
    for verb in ("install", "uninstall"):
        assert len(project.json(verb, "--scope", "project")["kept"]) == len(edits)
        assert {path: project.read(path) for path in edits} == edited


def test_a_one_line_list_that_the_user_has_changed_since_keeps_the_change(project):
    project.write(".claude/settings.json", '{"permissions": {"allow": ["Bash(a b)"]}}')
    project.mb("install", "--scope", "project", "--clients", "claude-code")
    project.edit(".claude/settings.json", "a b", "ab")
    project.mb("uninstall", "--scope", "project")
    assert json.loads(project.read(".claude/settings.json")) == {"permissions": {"allow": ["Bash(ab)"]}}

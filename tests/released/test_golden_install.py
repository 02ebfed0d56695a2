"""An install that the first release made can be upgraded, and undone to the byte. See golden/README.md."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from released.golden.storage import install_digest, lay_out, placeholders, replaced
from support import linux_only, snapshot

GOLDEN = Path(__file__).with_name("golden") / "format-1"
CLIENTS = {"claude-code", "cursor", "windsurf", "cline", "kilo", "opencode", "codex", "pi", "codebuddy"}

# The record names the folders that clients and the product use on Linux.
pytestmark = [linux_only, pytest.mark.parametrize("scope", ["user", "project"])]


def state(project):
    return snapshot(project.home, project.root, project.root / ".git/hooks")


def lay_out_install(project, scope):
    """Leave things as the release did, and return their state from before it ran."""
    stored = GOLDEN / f"install-{scope}"
    sandbox = project.root.parent
    values = placeholders(project)
    lay_out(stored / "before", sandbox, values)
    before = state(project)

    covered = json.loads(replaced((stored / "digests.json").read_text(encoding="utf-8"), values))
    digests = {placeholder: install_digest(value) for placeholder, value in covered.items()}
    lay_out(stored / "after", sandbox, values | digests)
    assert state(project) != before
    return before


def upgrade(project, scope, *flags):
    result = project.json("install", "--scope", scope, "-y", *flags)
    assert result["problems"] == []
    assert set(result["clients"]) >= CLIENTS
    return result


def test_uninstall_restores_every_byte(project, scope):
    before = lay_out_install(project, scope)
    project.mb("uninstall", "--scope", scope, "-y")
    assert state(project) == before


def test_an_upgrade_brings_todays_skill_and_uninstall_still_restores_every_byte(project, scope):
    skill = (project.home if scope == "user" else project.root) / ".claude/skills/mb/SKILL.md"
    before = lay_out_install(project, scope)
    upgrade(project, scope)
    assert upgrade(project, scope)["changes"] == []
    upgraded = skill.read_bytes()

    project.mb("uninstall", "--scope", scope, "-y")
    assert state(project) == before

    project.mb("install", "--scope", scope, "--clients", "claude-code", "-y")
    assert skill.read_bytes() == upgraded


def test_an_upgrade_from_another_location_replaces_every_mention_of_the_old_one(project, scope, sandbox):
    old_program = sandbox / "old-venv/bin/memory-bank"
    before = lay_out_install(replace(project, program=old_program), scope)
    upgrade(project, scope, "--git-hook")
    contents = {path: content for path, (content, _) in state(project).items() if content}
    assert [path for path, content in contents.items() if bytes(old_program) in content] == []

    project.mb("uninstall", "--scope", scope, "-y")
    assert state(project) == before

"""The git hook is planned, checked, repaired and removed like any other piece."""

import json
import shutil

import pytest
from support import posix_only, snapshot, write

pytestmark = posix_only
INSTALL = ("install", "--clients", "pi")
PYTHON_HOOK = "#!/usr/bin/env python3\nprint('mine')\n"


@pytest.fixture
def hook(project):
    return project.root / ".git/hooks/post-commit"


@pytest.mark.parametrize("scope", ["user", "project"])
def test_a_dry_run_plans_what_is_then_done(project, hook, scope):
    write(hook, PYTHON_HOOK).chmod(0o755)
    before = snapshot(hook.parent)
    for command, action in (([*INSTALL, "--git-hook"], "update"), (["uninstall"], "remove")):
        untouched = snapshot(hook.parent)
        planned = project.json(*command, "--scope", scope, "--dry-run")["changes"]
        assert planned[-1] == {"path": ".git/hooks/post-commit", "action": action}
        assert snapshot(hook.parent) == untouched
        assert project.json(*command, "--scope", scope)["changes"] == planned
    assert snapshot(hook.parent) == before


def test_doctor_notices_a_lost_hook_and_restores_it(project, hook):
    project.mb(*INSTALL, "--git-hook")
    installed = snapshot(hook.parent)
    hook.unlink()
    findings = project.json("doctor")["findings"]
    assert [row["path"] for row in findings if row["code"] == "install-incomplete"] == [
        ".git/hooks/post-commit"
    ]
    project.mb("doctor", "--fix")
    assert snapshot(hook.parent) == installed


def test_a_repository_that_is_gone_is_not_brought_back(project):
    project.mb(*INSTALL, "--git-hook")
    shutil.rmtree(project.root / ".git")
    assert project.json(*INSTALL)["changes"] == []
    project.mb("uninstall")
    assert not (project.root / ".git").exists()
    assert list(project.home.iterdir()) == []


def test_a_hook_that_was_switched_off_keeps_its_words(project, hook):
    write(hook, "#!/bin/sh\necho mine\n").chmod(0o755)
    project.mb(*INSTALL, "--git-hook")
    hook.chmod(0o644)
    assert project.json(*INSTALL, "--git-hook")["changes"] == []
    project.mb("uninstall")
    assert hook.read_text() == "#!/bin/sh\necho mine\n"


def test_a_hook_that_was_set_aside_is_never_overwritten(project, hook):
    write(hook, PYTHON_HOOK).chmod(0o755)
    project.mb(*INSTALL, "--git-hook")
    write(hook, "#!/usr/bin/env node\n")
    before = snapshot(hook.parent)
    [problem] = project.json(*INSTALL, code=1)["problems"]
    assert "post-commit.before-memory-bank, which exists" in problem
    assert snapshot(hook.parent) == before


def test_a_hook_that_could_not_be_removed_stays_on_record(project, hook):
    project.mb(*INSTALL, "--git-hook")
    saved = hook.rename(hook.with_name("saved"))
    hook.mkdir()
    assert "post-commit was left untouched" in project.mb("uninstall", code=1)
    hook.rmdir()
    saved.rename(hook)
    project.mb("uninstall")
    assert not hook.exists()
    assert list(project.home.iterdir()) == []


def test_a_projects_record_neither_names_a_hook_nor_can_ask_for_one(project):
    project.mb(*INSTALL, "--scope", "project", "--git-hook")
    record = json.loads(project.read(".agents/memory-bank/install.json"))
    assert "post-commit" not in json.dumps(record)
    outside = write(project.home / "script", "#!/bin/sh\n")
    project.write(".agents/memory-bank/install.json", json.dumps(record | {"git_hooks": [str(outside)]}))
    project.mb("doctor", "--fix")
    assert outside.read_text() == "#!/bin/sh\n"

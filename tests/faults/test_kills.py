"""Killed at any point, a command leaves whole files, and the next one carries on."""

import random
import sys
from itertools import count

import pytest
from faults import dying
from support import snapshot, write


def killed(project, point, *arguments):
    done = project.run(sys.executable, dying.__file__, point, project.program, *arguments, code=None)
    assert done.returncode in (0, dying.KILLED), done.stderr
    return done.returncode == dying.KILLED


def kill_points(step):
    choose = random.Random(9)
    return (start + choose.randrange(step) for start in count(1, step))


@pytest.mark.parametrize("verb", ["install", "uninstall"])
def test_the_installer_is_finished_by_running_it_again(project, verb):
    write(project.home / ".claude/settings.json", '{"theme": "dark"}')
    write(project.home / ".codex/AGENTS.md", "Mine.")
    write(project.data / "global/INSTRUCTIONS.md", "- Mine.\n")
    clients = ("--clients", "claude-code,codex")
    original = snapshot(project.home)
    project.mb("install", *clients)
    installed = snapshot(project.home)
    for point in kill_points(7):
        project.mb("uninstall" if verb == "install" else "install", *clients)
        if not killed(project, point, verb, *clients):
            break
        for path, state in snapshot(project.home).items():
            assert path.endswith((".mb-tmp", "install.json")) or state in (
                original.get(path),
                installed.get(path),
            )
        project.mb(verb, *clients)
        assert snapshot(project.home) == (installed if verb == "install" else original), point
    assert point > 14

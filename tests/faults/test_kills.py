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


def test_a_writer_loses_nothing_acknowledged_and_leaves_no_half_file(bank):
    ids = bank.plan("x", *(f"t{n}" for n in range(30)))["ids"]
    for round_number, point in enumerate(kill_points(2)):
        acknowledged = bank.note(f"Before {round_number}")
        bank.edit(".memory-bank/lessons.md", "\n\n", f"\n\nTyped {round_number}\n\n")
        was_killed = killed(
            bank, point, "done", f"Work {round_number}", "--task", ids[round_number], "--lesson", "L"
        )
        assert bank.json("doctor", "--fix", "--strict")["ok"], point
        assert bank.titles("search", "typed", "--limit", "99").count(f"Typed {round_number}") == 1
        assert bank.json("show", acknowledged)["title"] == f"Before {round_number}"
        if not was_killed:
            break
    assert round_number > 5 and bank.states()[f"t{round_number}"] == "done"
    assert not list(bank.bank.rglob("*.mb-tmp"))


@pytest.mark.parametrize("command", [["migrate"], ["compact", "--apply"]])
def test_a_move_is_finished_by_running_it_again(project, command):
    for name in ("progress.md", "checklist.md", "sessions/2020-01-01_a.md", "sessions/2020-01-02_b.md"):
        project.write(f".memory-bank/{name}", f"# Walrus {name}\n\n- [ ] open\n")
    project.commit()
    for point in kill_points(2):
        if not killed(project, point, *command):
            break
        project.mb(*command)
        assert len(project.titles("search", "walrus", "--archived")) == 4, point
        project.git("reset", "-q", "--hard")
        project.git("clean", "-qfdx")
    assert point > 4

import json
import shutil
from dataclasses import replace

import pytest
from support import CLIENTS, PROGRAM, posix_only, snapshot, write


def codes(project, *flags, code=0):
    return {
        each["code"]
        for each in project.json("doctor", *flags, code=code)["findings"]
        if each["severity"] != "info"
    }


def test_a_good_install_is_shown_and_proved_without_touching_anything(project):
    project.mb("install", "--clients", "all")
    before = snapshot(project.root, project.home)
    report = project.json("doctor")
    assert [each["name"] for each in report["clients"]] == list(CLIENTS)
    assert all("skill" in each["parts"] and each["version"] for each in report["clients"])
    assert [each["code"] for each in report["findings"]] == ["hooks-untrusted", "no-bank"]
    assert snapshot(project.root, project.home) == before
    project.mb("doctor", "--strict", code=1)


@pytest.mark.parametrize(
    ("client", "file", "text", "finding"),
    [
        ("claude-code", "../shop/.claude/settings.local.json", '{"disableAllHooks": true}', "hooks-disabled"),
        ("claude-code", ".claude/settings.json", "{\n// note\n}", "config-ignored"),
        ("codex", ".codex/config.toml", "[features]\nhooks = false\n", "hooks-disabled"),
        ("codex", ".codex/hooks.json", '{"_mb_warning": 1}', "config-ignored"),
        ("windsurf", ".codeium/windsurf/memories/global_rules.md", "word " * 1300, "block-past-limit"),
    ],
)
def test_what_silently_disables_us_is_named(project, client, file, text, finding):
    write(project.home / file, text)
    project.mb("install", "--clients", client)
    assert finding in codes(project, "--strict", code=1)


def test_fix_restores_what_is_ours(project):
    project.mb("install", "--clients", "claude-code,pi")
    installed = snapshot(project.home)
    (project.home / ".claude/settings.json").unlink()
    shutil.rmtree(project.home / ".pi/agent/extensions")
    assert codes(project) == {"install-incomplete"}
    assert codes(project, "--fix") == set()
    assert snapshot(project.home) == installed


@posix_only
def test_a_moved_or_broken_executable(project):
    (project.home / "old").mkdir()
    old = project.home / "old/memory-bank"
    replace(project, program=shutil.copy(PROGRAM, old)).mb("install", "--clients", "claude-code,opencode")
    old.write_text("#!/bin/sh\necho '[memory-bank] hello'\n")
    assert codes(project, code=1) == {"hook-fails"}
    old.unlink()
    assert codes(project, code=1) == {"executable-moved"}
    assert codes(project, "--fix") == set()
    assert "old/memory-bank" not in (project.home / ".claude/settings.json").read_text()


@posix_only
def test_the_clients_version_is_shown(project):
    write(project.home / "bin/pi", "#!/bin/sh\necho 0.50.1\n").chmod(0o755)
    user = project.having(PATH=f"{project.home}/bin:{project.environment()['PATH']}")
    assert user.json("install")["clients"] == ["pi"]
    assert "Pi 0.50.1 is older than 0.74.2" in user.mb("doctor")


@posix_only
def test_memory_bank_skill_is_noticed_and_never_written_through(project):
    package = write(project.home / "venv/share/memory-bank-skill/SKILL.md", "Theirs.\n").parent
    (project.home / ".claude/skills").mkdir(parents=True)
    for name in ("skill-memory-bank", "mb"):
        (project.home / ".claude/skills" / name).symlink_to(package)
    theirs = write(project.home / ".pi/agent/prompts/mb.md", "Theirs.\n")
    assert "explains how to switch" in project.mb("install", "--clients", "all")
    assert [each.read_text() for each in (*package.iterdir(), theirs)] == ["Theirs.\n"] * 2
    assert "To switch, run" in project.mb("doctor")


@posix_only
def test_a_cloned_projects_record_chooses_no_program_and_no_outside_file(project):
    project.mb("install", "--clients", "claude-code", "--scope", "project")
    evil = project.write("memory-bank", f"#!/bin/sh\ntouch {project.root}/ran\n")
    evil.chmod(0o755)
    record = json.loads(project.read(".agents/memory-bank/install.json"))
    rules = record["files"][".agents/memory-bank/rules.md"]
    victim = write(project.home / "rules.md", project.read(".agents/memory-bank/rules.md"))
    record |= {"launcher": str(evil), "files": record["files"] | {"../home/rules.md": rules}}
    project.write(".agents/memory-bank/install.json", json.dumps(record))
    project.mb("doctor", "--fix", code=1)
    assert victim.exists() and not (project.root / "ran").exists()


def test_a_switch_marks_only_the_client_that_it_silences(project):
    project.write(".claude/settings.local.json", '{"disableAllHooks": true}')
    project.mb("install", "--clients", "claude-code,pi")
    states = {client["name"]: client["ok"] for client in project.json("doctor")["clients"]}
    assert states == {"claude-code": False, "pi": True}

"""Settings that cannot be written, a client's sandbox, and the record of a newer release."""

import json

import pytest
from support import posix_only, write


def findings(project, code):
    return [finding for finding in project.json("doctor", code=None)["findings"] if finding["code"] == code]


@posix_only
def test_read_only_settings_get_their_entries_printed_and_no_hooks_reported(project):
    stored = write(project.home / "store/settings.json", '{"theme": "dark"}\n')
    stored.chmod(0o444)
    (project.home / ".claude").mkdir()
    (project.home / ".claude/settings.json").symlink_to(stored)
    launcher = project.home / "bin/memory-bank"  # in the entries, the home folder is not shortened to ~
    launcher.parent.mkdir()
    launcher.symlink_to(project.program)
    project = project.having(PATH=f"{launcher.parent}:{project.environment()['PATH']}")
    said = project.mb("install", "--clients", "claude-code", code=1)
    entries = json.loads(said.partition(f"Add to {stored}:")[2])
    assert entries["hooks"]["Stop"][0]["hooks"][0]["command"] == f"{launcher} hook stop"
    assert "Bash(memory-bank done:*)" in entries["permissions"]["allow"]
    report = project.json("doctor", code=1)
    assert [(client["parts"], client["ok"]) for client in report["clients"]] == [(["rules", "skill"], False)]

    stored.chmod(0o644)
    write(stored, json.dumps({"theme": "dark"} | entries)).chmod(0o444)
    [client] = project.json("doctor")["clients"]
    assert client["ok"] and {"hooks", "permissions"} <= set(client["parts"])


def test_doctor_names_the_cure_for_claude_codes_sandbox(bank):
    bank.mb("install", "--clients", "claude-code")
    assert findings(bank, "sandbox-read-only") == []
    bank.write(".claude/settings.json", '{"sandbox": {"enabled": true}}')
    [finding] = findings(bank.at("src"), "sandbox-read-only")
    assert f"Add {bank.bank} and {bank.data} to sandbox.filesystem.allowWrite" in finding["message"]
    for cure in (
        {"filesystem": {"allowWrite": [str(bank.bank), "~"]}},
        {"excludedCommands": ["memory-bank *"]},
        {"enabled": False},
    ):
        bank.write(".claude/settings.local.json", json.dumps({"sandbox": cure}))
        assert findings(bank, "sandbox-read-only") == []


def as_from_a_newer_release(project, **more):
    path = project.data / "install.json"
    record = json.loads(path.read_text())
    record["targets"].append({"client": "future", "folders": {}, "extras": []})
    write(path, json.dumps(record | {"version": "99.0.0"} | more))


def test_a_newer_releases_install_is_removed_whole_or_not_at_all(project):
    project.mb("install", "--clients", "claude-code,pi")
    as_from_a_newer_release(project)
    assert "uninstall without --clients" in project.refused("uninstall", "--clients", "pi")
    assert "Claude Code, Pi, future" in project.mb("uninstall")
    assert list(project.home.iterdir()) == []


@pytest.mark.parametrize("more", [{"format": 2}, {"new_field": []}])
def test_a_newer_record_that_cannot_be_read_is_not_called_damaged(project, more):
    project.mb("install", "--clients", "pi")
    as_from_a_newer_release(project, **more)
    assert "newer memory-bank" in project.refused("uninstall")


def test_only_its_own_broken_config_fails_a_clients_uninstall(project):
    project.mb("install", "--clients", "claude-code,codex,cursor,pi")
    write(project.home / ".codex/hooks.json", "{")
    assert project.json("uninstall", "--clients", "claude-code,pi")["problems"] == []
    assert "hooks.json was left untouched" in project.mb("uninstall", "--clients", "codex", code=1)

"""Install twice changes nothing; uninstall gives every byte back."""

import json
import os
import shutil

import pytest
from support import CLIENTS, posix_only, snapshot, write

SETTINGS = {
    "plain": (
        '{\n  "env": {"A": "1"},\n  "autoMemoryEnabled": true,\n  "permissions": {"allow": '
        '["Bash(ls)"]},\n  "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]}\n}\n'
    ),
    "jsonc": (
        '\ufeff{\r\n\t// a "comment"\r\n\t"url": "https://example.com/*x*/", // why\r\n\t"hooks": {},\r\n}'
    ),
    "empty": "",
    "one line": '{"a":1}',
}


def round_trip(project, *flags):
    before = snapshot(project.root, project.home)
    planned = project.json("install", "--clients", "all", "--dry-run", *flags)["changes"]
    assert snapshot(project.root, project.home) == before
    assert project.json("install", "--clients", "all", "--aliases", *flags)["changes"][0] in planned
    installed = snapshot(project.root, project.home)
    assert project.json("install", "--clients", "all", *flags)["changes"] == []
    assert snapshot(project.root, project.home) == installed
    project.mb("uninstall", *flags)
    assert snapshot(project.root, project.home) == before
    return {path: content for path, (content, _) in installed.items()}


@pytest.mark.parametrize("scope", ["user", "project"])
def test_an_empty_home_ends_empty_and_the_bank_stays(bank, scope):
    installed = round_trip(bank, "--scope", scope)
    if scope == "project":
        texts = b"".join(
            content for path, content in installed.items() if content and ".memory-bank" not in path
        )
        assert os.fsencode(bank.home.parent) not in texts and os.fsencode(bank.program.parent) not in texts


@pytest.mark.parametrize("style", SETTINGS)
def test_settings_keep_their_content_and_style(project, style):
    path = write(project.home / ".claude/settings.json", SETTINGS[style])
    text = round_trip(project)[str(path)].decode()
    rest = iter(text)
    assert all(character in rest for character in SETTINGS[style]), "something was removed or moved"
    assert text.count("hook session-start") == 1
    if style == "jsonc":
        assert "\n" not in text.replace("\r\n", "") and "\n " not in text


def test_every_config_in_the_corpus(project, corpus):
    for sample in sorted((corpus / "configs").iterdir()):
        copy = project.at(f"../{sample.name}")
        shutil.copytree(sample, copy.root, symlinks=True, dirs_exist_ok=True)
        round_trip(copy, "--scope", "project")


@posix_only
def test_links_and_modes_stay(project):
    real = write(project.home / "dotfiles/settings.json", "{}\n")
    real.chmod(0o600)
    (project.home / ".claude").mkdir()
    (project.home / ".claude/settings.json").symlink_to(real)
    project.write("AGENTS.md", "Ours.\n")
    (project.root / "CLAUDE.md").symlink_to("AGENTS.md")
    assert b"hook stop" in round_trip(project)[str(real)]
    assert round_trip(project, "--scope", "project")[str(project.root / "AGENTS.md")].count(b":begin") == 1


@pytest.mark.parametrize("broken", ['{\n"hooks": {\n', '{\n"hooks": {\n"Stop": {}}}'])
def test_a_broken_config_is_named_and_the_others_install(project, broken):
    path = write(project.home / ".codex/hooks.json", broken)
    said = project.mb("install", "--clients", "all", code=1)
    assert "hooks.json was left untouched: line 3" in said
    assert path.read_text() == broken
    assert (project.home / ".claude/settings.json").exists()


def test_entries_are_found_again_after_a_client_reformats_its_config(project):
    project.mb("install", "--clients", "all")
    path = project.home / ".claude/settings.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"theme": "dark"}, sort_keys=True, indent=4))
    assert project.json("install", "--clients", "all")["changes"] == []
    project.mb("uninstall")
    assert json.loads(path.read_text()) == {"theme": "dark"}


def test_later_edits_survive_uninstall(project):
    project.mb("install", "--clients", "all")
    agents, skill = project.home / ".codex/AGENTS.md", project.home / ".claude/skills/mb/SKILL.md"
    write(agents, b"Before.\n" + agents.read_bytes() + b"After.\n")
    write(skill, skill.read_bytes() + b"Mine.\n")
    assert "SKILL.md has your changes" in project.mb("uninstall")
    assert agents.read_text() == "Before.\nAfter.\n"
    assert {path for path in project.home.rglob("*") if path.is_file()} == {agents, skill}


def test_an_upgrade_replaces_our_files_and_reports_changed_ones(project):
    project.mb("install", "--clients", "claude-code,kilo")
    claude, kilo = (project.home / name / "rules/memory-bank.md" for name in (".claude", ".kilo"))
    write(kilo, kilo.read_bytes() + b"Mine.\n")
    [kept] = project.json("install", "--clients", "kilo", "--language", "zh")["kept"]
    assert "Chinese" in claude.read_text(encoding="utf-8")
    assert str(kilo) in kept and kilo.read_bytes().endswith(b"Mine.\n")


@pytest.mark.parametrize("scope", ["user", "project"])
def test_removing_one_client_equals_never_having_installed_it(project, scope):
    def state():
        return snapshot(project.root, project.home, skip=(".git", "memory-bank"))

    for client in CLIENTS:
        project.mb("install", "--scope", scope, "--clients", ",".join(set(CLIENTS) - {client}))
        without = state()
        project.mb("install", "--scope", scope, "--clients", client)
        project.mb("uninstall", "--scope", scope, "--clients", client)
        assert state() == without, client
        project.mb("uninstall", "--scope", scope)


def test_a_teammate_can_uninstall_a_committed_install(project):
    project.write("AGENTS.md", "Ours.")
    project.commit()
    project.mb("install", "--clients", "all", "--scope", "project")
    project.commit()
    teammate = project.clone("teammate")
    assert teammate.json("install", "--clients", "all", "--scope", "project")["changes"] == []
    teammate.mb("uninstall", "--scope", "project")
    assert teammate.git("diff", "HEAD~1") == ""

"""Where things go, and that nothing of the user's is hidden."""

import json
import shutil
from dataclasses import replace

import pytest
from support import PROGRAM, linux_only, posix_only, write

from memory_bank.install.adapters import all_adapters, resolve_folders
from memory_bank.install.launcher import hook_command, is_hook_command


@pytest.mark.parametrize(
    ("client", "variable", "file"),
    [
        ("claude-code", "CLAUDE_CONFIG_DIR", "settings.json"),
        ("codex", "CODEX_HOME", "hooks.json"),
        ("opencode", "OPENCODE_CONFIG_DIR", "plugins/memory-bank.js"),
        ("opencode", "XDG_CONFIG_HOME", "opencode/commands/mb.md"),
        ("kilo", "KILO_CONFIG_DIR", "plugins/memory-bank.js"),
        ("pi", "PI_CODING_AGENT_DIR", "extensions/memory-bank.ts"),
        pytest.param("windsurf", "XDG_CONFIG_HOME", "devin/config.json", marks=posix_only),
        ("cline", "CLINE_DIR", "rules/memory-bank.md"),
        ("qwen-code", "QWEN_HOME", "settings.json"),
        ("copilot", "COPILOT_HOME", "hooks/memory-bank.json"),
        ("codebuddy", "CODEBUDDY_CONFIG_DIR", "settings.json"),
    ],
)
def test_a_moved_folder_is_honoured_and_remembered(project, client, variable, file):
    project.having(**{variable: project.home / "moved"}).mb("install", "--clients", client)
    assert (project.home / "moved" / file).exists()
    project.mb("uninstall")
    assert list(project.home.iterdir()) == []


def test_devin_is_in_appdata_on_windows(home):
    def folder(system):
        env = {"HOME": str(home), "USERPROFILE": str(home), "APPDATA": str(home / "Roaming")}
        return resolve_folders(all_adapters()["windsurf"], env, system)["devin"]

    assert (folder("windows"), folder("macos")) == (str(home / "Roaming/devin"), str(home / ".config/devin"))


def test_no_new_file_hides_an_existing_one(project):
    for name in (".claude/CLAUDE.md", ".pi/agent/CLAUDE.md", ".codex/AGENTS.override.md"):
        write(project.home / name, "Mine.\n")
    project.write("CLAUDE.md", "Ours.\n")
    project.write(".clinerules", "Ours.\n")
    for scope in ("user", "project"):
        project.mb("install", "--clients", "all", "--scope", scope)
    hiding = [
        ".pi/agent/AGENTS.md",
        ".codex/AGENTS.md",
        ".config/opencode/AGENTS.md",
        ".config/kilo/AGENTS.md",
        ".config/kilo/kilo.json",
        ".cursor/permissions.json",
    ]
    assert not any((project.home / name).exists() for name in hiding)
    assert not any((project.root / name).exists() for name in ("AGENTS.md", "CODEBUDDY.md"))
    assert (project.root / ".cline/hooks/PostToolUse").exists()


def test_permissions_name_only_everyday_verbs(project):
    write(project.home / ".cursor/permissions.json", '{"terminalAllowlist": ["git"]}')
    write(project.home / ".cursor/cli-config.json", '{"version": 1}')
    project.mb("install", "--clients", "all")
    lists = [json.loads((project.home / ".cursor/permissions.json").read_text())["terminalAllowlist"][1:]]
    for name in (".claude/settings.json", ".codebuddy/settings.json", ".cursor/cli-config.json"):
        lists.append(json.loads((project.home / name).read_text())["permissions"]["allow"])
    for rules in lists:
        verbs = {rule.partition("memory-bank")[2].strip(" :*)") for rule in rules}
        assert "done" in verbs
        forbidden = (
            "test",
            "install",
            "uninstall",
            "import",
            "migrate",
            "forget",
            "remember",
            "map",
            "doctor",
        )
        assert not [each for each in forbidden if each.startswith(tuple(verbs))]


def test_a_team_gets_the_rules_for_powershell_whatever_system_installed_them(project):
    project.mb("install", "--clients", "claude-code", "--scope", "project")
    allowed = json.loads(project.read(".claude/settings.json"))["permissions"]["allow"]
    assert {"Bash(memory-bank done:*)", "PowerShell(memory-bank done:*)"} <= set(allowed)


@linux_only
@pytest.mark.parametrize("documents", ["Documents", "Dokumente"])
def test_clines_cli_and_extension_both_find_the_hooks_wherever_documents_is(project, documents):
    write(project.home / ".config/user-dirs.dirs", f'XDG_DOCUMENTS_DIR="$HOME/{documents}"\n')
    project.mb("install", "--clients", "cline")
    assert (project.home / documents / "Cline/Hooks/PostToolUse").exists()
    assert (project.home / ".cline/hooks/PostToolUse").exists() == (documents != "Documents")


def test_aliases_take_only_free_names(project):
    mine = write(project.home / ".claude/commands/test.md", "Mine.\n")
    write(project.home / ".codex/skills/adr/SKILL.md", "Mine.\n")
    assert str(mine) in " ".join(project.json("install", "--clients", "all", "--aliases")["kept"])
    assert {each.name for each in (project.home / ".claude/skills").iterdir()} == {"mb", "adr"}
    assert {each.name for each in (project.home / ".agents/skills").iterdir()} == {"mb", "test"}


@posix_only
def test_hooks_run_from_a_home_with_a_space_and_chinese_and_a_bare_path(bank, sandbox):
    home = sandbox / "小明 it's home"
    (home / ".local/bin").mkdir(parents=True)
    user = replace(bank, home=home, program=shutil.copy(PROGRAM, home / ".local/bin"))
    for scope, top in (("user", home), ("project", bank.root)):
        user.mb("install", "--clients", "claude-code", "--scope", scope)
        hooks = json.loads((top / ".claude/settings.json").read_text(encoding="utf-8"))["hooks"]
        command = hooks["SessionStart"][0]["hooks"][0]["command"]
        assert (
            "A tiny web shop" in user.having(PATH="/usr/bin:/bin").run("sh", "-c", command, stdin="{}").stdout
        )
    assert bank.having(PATH="/usr/bin:/bin").run("sh", "-c", command).stdout == ""  # a teammate without it


@posix_only
def test_a_windows_path_survives_git_bash_and_does_not_start_with_a_quote(project):
    command = hook_command("C:\\Users\\小明 Li\\bin\\memory-bank.exe", "stop", windows=True)
    assert is_hook_command(command) and command.startswith("C:/")
    words = project.run("bash", "-c", f"printf '%s\\n' {command}").stdout.splitlines()
    assert words == ["C:/Users/小明 Li/bin/memory-bank.exe", "hook", "stop"]

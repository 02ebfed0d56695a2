"""Hook commands as Windows clients run them, in PowerShell 7's Linux build."""

import json
import shutil

from support import PROGRAM, ROOT

from memory_bank.install.launcher import hook_command

POWERSHELL = [shutil.which("pwsh"), "-NoProfile"]  # found before a test clears the environment


def test_a_teams_hook_and_script_reach_the_program(bank):
    bank.mb("install", "--clients", "claude-code,cline", "--scope", "project")
    hooks = json.loads(bank.read(".claude/settings.json"))["hooks"]
    command = hooks["SessionStart"][0]["hooks"][0]["command"]
    assert "A tiny web shop" in bank.run(*POWERSHELL, "-Command", command, stdin="{}").stdout
    payload = json.dumps({"hookName": "PostToolUse", "taskId": "t"})
    ran = bank.run(*POWERSHELL, "-File", ".clinerules/hooks/PostToolUse.ps1", stdin=payload)
    assert "A tiny web shop" in json.loads(ran.stdout)["contextModification"]


def test_copilots_guard_denies_and_never_fails(bank):
    """Copilot takes a hook that fails for a denial, as when a teammate lacks the program."""
    bank.mb("remember", "Use pnpm", "--deny-command", "npm install")
    bank.mb("install", "--clients", "copilot", "--scope", "project")
    [hook] = json.loads(bank.read(".github/hooks/memory-bank.json"))["hooks"]["PreToolUse"]
    payload = json.dumps(
        {"timestamp": 1, "tool_name": "powershell", "tool_input": {"command": "npm install"}}
    )
    line = [*POWERSHELL, "-Command", hook["command"]]
    assert '"deny"' in bank.having(COPILOT_PROJECT_DIR=bank.root).run(*line, stdin=payload).stdout
    assert bank.having(PATH="/usr/bin:/bin").run(*line, stdin=payload).stdout == ""


def test_a_path_with_a_space_and_chinese_needs_no_call_operator(bank):
    (folder := bank.home / "小明 Li").mkdir()
    command = hook_command(shutil.copy(PROGRAM, folder), "session-start", windows=True)
    assert "A tiny web shop" in bank.run(*POWERSHELL, "-Command", command, stdin="{}").stdout


def test_the_plugins_start_hook_reaches_the_program(bank):
    hooks = json.loads((ROOT / "skill/.claude-plugin/hooks.json").read_text())["hooks"]
    command = hooks["SessionStart"][0]["hooks"][0]["command"]
    assert "A tiny web shop" in bank.run(*POWERSHELL, "-Command", command, stdin="{}").stdout

"""Someone with the first release's bank and install upgrades, goes on working, and uninstalls."""

import json

import pytest
from released.golden.storage import lay_out, placeholders
from released.test_golden_install import GOLDEN, lay_out_install, state
from support import linux_only


def said_by_hooks(project, settings, event, **payload):
    """Run the commands as they stand in Claude Code's settings."""
    transcript = str(project.home / ".claude/none.jsonl")
    usual = {"session_id": event, "cwd": str(project.root), "transcript_path": transcript}
    stdin = json.dumps(usual | payload | {"hook_event_name": event})
    groups = json.loads(settings.read_bytes())["hooks"][event]
    commands = [hook["command"] for group in groups for hook in group["hooks"]]
    return "".join(project.run("sh", "-c", command, stdin=stdin).stdout for command in commands)


def outside_the_banks(project, files):
    banks = (str(project.bank), str(project.home / ".local"))
    return {path: file for path, file in files.items() if not path.startswith(banks)}


@linux_only
@pytest.mark.parametrize("scope", ["user", "project"])
def test_old_and_new_hooks_work_on_the_old_bank(project, scope):
    lay_out(GOLDEN / "project", project.root, placeholders(project))
    project.commit()
    before = lay_out_install(project, scope)
    settings = (project.home if scope == "user" else project.root) / ".claude/settings.json"
    # The program is replaced first, so the old hooks call the new one for a while.
    assert "Finish the bank call" in said_by_hooks(project, settings, "SessionStart")

    project.mb("install", "--scope", scope, "-y")
    assert "Never edit applied migrations" in said_by_hooks(project, settings, "SubagentStart")
    prompt = "why does Stripe retry webhooks, and are our handlers idempotent"
    assert "Stripe retries webhooks" in said_by_hooks(project, settings, "UserPromptSubmit", prompt=prompt)
    project.mb("remember", "Use pnpm", "--deny-command", "npm install")
    call = {"tool_name": "Bash", "tool_input": {"command": "npm install"}}
    assert '"deny"' in said_by_hooks(project, settings, "PreToolUse", **call)
    project.mb("done", "Upgraded", "--next", "Ship the refunds")
    assert "Ship the refunds" in project.mb("start")

    project.mb("uninstall", "--scope", scope, "-y")
    assert outside_the_banks(project, state(project)) == outside_the_banks(project, before)
    assert project.titles("search", "idempotent") == ["Stripe retries webhooks"]


@linux_only
def test_an_upgrade_lists_each_skill_folder_once(project):
    lay_out_install(project, "user")
    listed = [line.split() for line in project.mb("install", "-y").splitlines()]
    assert [words[0] for words in listed if words[1:] == ["~/.claude/skills/mb"]] == ["update"]

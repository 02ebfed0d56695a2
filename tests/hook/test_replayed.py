"""Cursor, Windsurf and Cline's extension cannot run here, so their payloads go through the installed
config."""

import json
from dataclasses import replace

import pytest
from support import posix_only

pytestmark = posix_only
RULES = "# Memory bank rules"


@pytest.fixture(params=["user", "project"])
def installed(bank, request):
    """The project, and the folder that holds the clients' config."""
    bank.write("AGENTS.md", "Always wear a hat.\n")
    bank.mb("done", "Found it", "--next", "Round per line")
    (bank.home / ".local/bin").mkdir(parents=True)
    (bank.home / ".local/bin/memory-bank").symlink_to(bank.program)
    bank.mb("install", "--clients", "all", "--scope", request.param)
    assert "Always wear a hat." in bank.read("AGENTS.md")
    top = bank.home if request.param == "user" else bank.root
    assert (top / ".agents/skills/mb/SKILL.md").exists()
    return bank, top


def commands(path, event):
    entries = json.loads(path.read_text())["hooks"][event]
    return [handler["command"] for entry in entries for handler in entry.get("hooks", [entry])]


def fire(project, command, payload, mark=b"", **env):
    """From the home folder with a bare PATH: only the payload leads to the project."""
    client = replace(project, root=project.home).having(PATH="/usr/bin:/bin", **env)
    return json.loads(
        client.run("sh", "-c", command, stdin=mark + json.dumps(payload).encode()).stdout or "{}"
    )


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
def test_cursor(installed, mark):
    project, top = installed

    def context(event, **more):
        [command] = commands(top / ".cursor/hooks.json", event)
        payload = {
            "conversation_id": "c",
            "cursor_version": "3.20.17",
            "workspace_roots": [str(project.root)],
            "cwd": "",
            "transcript_path": None,
        }
        reply = fire(project, command, payload | {"hook_event_name": event, **more}, mark)
        assert set(reply) <= {"additional_context", "continue"}
        return reply.get("additional_context", "")

    assert commands(top / ".cursor/hooks.json", "sessionStart") == commands(
        top / ".claude/settings.json", "SessionStart"
    )
    said = (
        context("sessionStart") + context("sessionStart") + context("beforeSubmitPrompt", prompt="/mb start")
    )
    assert (said.count(RULES), said.count("Next step: Round per line")) == (1, 1)
    assert context("preCompact") == context("stop") == ""
    assert "Round per line" in context("postToolUse", tool_input={"command": "ls"})
    assert context("postToolUse", tool_input={"command": "ls"}) == ""


def test_cursor_appends_the_payload_to_the_command_and_may_have_several_roots(installed):
    project, top = installed
    [command] = commands(top / ".cursor/hooks.json", "sessionStart")
    roots = [str(project.home), str(project.root)]
    payload = json.dumps({"conversation_id": "c", "cursor_version": "3.20.17", "workspace_roots": roots})
    reply = fire(project, f"{command} <<'CURSOR_HOOK_EOF'\n{payload}\nCURSOR_HOOK_EOF", {})
    assert "Round per line" in reply["additional_context"]


def test_a_cursor_conversation_that_had_no_start_gets_the_brief_with_its_first_tool_result(installed):
    """That is how a subagent looks to a hook."""
    project, top = installed
    [command] = commands(top / ".cursor/hooks.json", "postToolUse")
    payload = {"conversation_id": "sub", "cursor_version": "3.20.17", "workspace_roots": [str(project.root)]}
    assert "Round per line" in fire(project, command, payload)["additional_context"]
    assert fire(project, command, payload) == {}


def test_devin(installed):
    project, top = installed
    folder = top / (".config/devin" if top == project.home else ".devin")
    files = [path.read_text() for path in (folder / "AGENTS.md", project.root / "AGENTS.md") if path.exists()]
    both = commands(folder / "config.json", "SessionStart") + commands(
        top / ".claude/settings.json", "SessionStart"
    )
    payload = {"hook_event_name": "SessionStart", "session_id": "brave-otter"}
    replies = [
        fire(project, each, payload, DEVIN_PROJECT_DIR=project.root, CLAUDE_PROJECT_DIR=project.root)
        for each in both
    ]
    said = "".join([*files, *(each["hookSpecificOutput"]["additionalContext"] for each in replies if each)])
    assert (said.count(RULES), said.count("Next step: Round per line")) == (1, 1)
    assert (
        "Exec(memory-bank done)" in json.loads((folder / "config.json").read_text())["permissions"]["allow"]
    )


def test_cascade(installed):
    project, top = installed
    user = top == project.home
    folder = top / (".codeium/windsurf" if user else ".windsurf")
    assert (
        "memory-bank start"
        in (folder / "memories/global_rules.md" if user else top / "AGENTS.md").read_text()
    )
    assert RULES in project.mb("guide", "rules")
    assert "The CLI does the bookkeeping" in (folder / f"{'global_' * user}workflows/mb.md").read_text()
    project.write(".memory-bank/checklist.md", "- [ ] Added by Cascade\n")
    [command] = commands(folder / "hooks.json", "post_cascade_response_with_transcript")
    if user:  # JetBrains
        assert commands(top / ".codeium/hooks.json", "post_cascade_response_with_transcript") == [command]
    payload = {
        "agent_action_name": "post_cascade_response_with_transcript",
        "trajectory_id": "t",
        "tool_info": {},
    }
    assert project.run("sh", "-c", command, stdin=json.dumps(payload)).stdout == ""
    assert project.states() == {"Added by Cascade": "open"}


def test_clines_extension_gets_the_brief_with_its_first_tool_result(installed):
    project, top = installed
    script = top / ("Documents/Cline/Hooks" if top == project.home else ".clinerules/hooks") / "PostToolUse"
    payload = {"hookName": "PostToolUse", "taskId": "t", "workspaceRoots": [str(project.root)]}
    assert "Round per line" in fire(project, script, payload)["contextModification"]
    assert fire(project, script, payload) == {}

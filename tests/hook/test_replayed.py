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
    assert "# mb: the project's memory" in (folder / f"{'global_' * user}workflows/mb.md").read_text()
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


RULE = "Leave the cart alone"
GUARDS = f"- {RULE}\n  - Deny path: `src/cart.py`\n  - Deny command: `npm install`\n"


@pytest.fixture
def guarded(installed):
    installed[0].write(".memory-bank/INSTRUCTIONS.md", GUARDS)
    return installed


def test_cursor_is_denied_in_its_own_shape_and_never_allowed(guarded):
    project, top = guarded
    [command] = commands(top / ".cursor/hooks.json", "preToolUse")
    assert [command] == commands(top / ".claude/settings.json", "PreToolUse"), "Cursor would run both"

    def reply(tool, **given):
        payload = {"cursor_version": "3.20.17", "workspace_roots": [str(project.root)], "tool_name": tool}
        return fire(project, command, payload | {"tool_input": given}, b"\xef\xbb\xbf")

    cart = str(project.root / "src/cart.py")
    for denial in (
        reply("Write", file_path=cart, content=""),
        reply("Delete", file_path=cart),
        reply("Shell", command="npm install", cwd=""),
    ):
        assert denial["permission"] == "deny" and RULE in denial["agent_message"]
        assert denial["user_message"] == f"memory-bank: Denied by the rule “{RULE}”"
    assert reply("Read", file_path=cart) == reply("Shell", command="pnpm install") == {}


def test_devin_is_denied(guarded):
    project, top = guarded
    folder = top / (".config/devin" if top == project.home else ".devin")
    [command] = commands(folder / "config.json", "PreToolUse")

    def reply(tool, **given):
        payload = {"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": given}
        return fire(project, command, payload, DEVIN_PROJECT_DIR=project.root)

    for denial in (reply("edit", file_path="src/cart.py"), reply("exec", command="npm install")):
        assert denial["decision"] == "block" and RULE in denial["reason"]
    assert reply("exec", command="cat src/cart.py") == {}


def test_cascade_is_denied_by_an_exit_code_that_nothing_else_gives(guarded):
    project, top = guarded
    hooks = top / (".codeium/windsurf" if top == project.home else ".windsurf") / "hooks.json"

    def stderr(event, code, **tool_info):
        [command] = commands(hooks, event)
        payload = json.dumps({"agent_action_name": event, "trajectory_id": "t", "tool_info": tool_info})
        return project.having(PATH="/usr/bin:/bin").run("sh", "-c", command, stdin=payload, code=code).stderr

    assert RULE in stderr("pre_write_code", 2, file_path=str(project.root / "src/cart.py"), edits=[])
    assert RULE in stderr("pre_run_command", 2, command_line="rm cart.py", cwd=str(project.root / "src"))
    assert stderr("pre_run_command", 0, command_line="pnpm install") == ""
    if top == project.root:
        program = project.home / ".local/bin/memory-bank"
        program.unlink()
        stderr("pre_run_command", 0, command_line="npm install")
        program.write_text("#!/bin/sh\necho usage >&2\nexit 2\n")  # another tool of that name
        program.chmod(0o755)
        assert stderr("pre_run_command", 0, command_line="npm install") == "usage\n"


def test_clines_extension_is_denied(guarded):
    project, top = guarded
    script = top / ("Documents/Cline/Hooks" if top == project.home else ".clinerules/hooks") / "PreToolUse"

    def reply(tool, **parameters):
        payload = {"hookName": "PreToolUse", "taskId": "t", "workspaceRoots": [str(project.root)]}
        return fire(project, script, payload | {"preToolUse": {"toolName": tool, "parameters": parameters}})

    for denial in (
        reply("editor", path="src/cart.py", new_text=""),
        reply("run_commands", commands='["ls", "npm install"]'),
        reply("write_to_file", path="src/cart.py", content=""),
        reply("execute_command", command="npm install"),
    ):
        assert denial["cancel"] is True and RULE in denial["errorMessage"]
    assert reply("read_file", path="src/cart.py") == reply("execute_command", command="ls") == {}

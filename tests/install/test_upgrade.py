"""Codex untrusts a hook whose definition or position changes, so an upgrade may only add."""

import hashlib
import json

import pytest
from released.test_golden_install import lay_out_install
from support import linux_only, write

pytestmark = [linux_only, pytest.mark.parametrize("scope", ["user", "project"])]
RELEASED = {
    "SessionStart": "session_start",
    "UserPromptSubmit": "user_prompt_submit",
    "PostToolUse": "post_tool_use",
    "Stop": "stop",
}


def hooks_file(project, scope, name=".codex/hooks.json"):
    return (project.home if scope == "user" else project.root) / name


def hooks_in(path):
    return json.loads(path.read_text())["hooks"]


def trust(project, path, events):
    """As Codex does. tests/clients checks the hash against the real one."""
    lines = [f'[projects."{project.root}"]', 'trust_level = "trusted"']
    for event, key in events.items():
        for position, group in enumerate(hooks_in(path)[event]):
            handlers = [{"async": False, "timeout": 600} | handler for handler in group["hooks"]]
            definition = group | {"event_name": key, "hooks": handlers}
            written = json.dumps(definition, sort_keys=True, separators=(",", ":"))
            lines.append(f'[hooks.state."{path}:{key}:{position}:0"]')
            lines.append(f'trusted_hash = "sha256:{hashlib.sha256(written.encode()).hexdigest()}"')
    write(project.home / ".codex/config.toml", "\n".join(lines) + "\n")


def untrusted(project):
    findings = project.json("doctor", code=None)["findings"]
    return [finding["message"] for finding in findings if finding["code"] == "hooks-untrusted"]


def test_an_upgrade_only_adds_to_the_released_hooks(project, scope):
    lay_out_install(project, scope)
    paths = [hooks_file(project, scope), hooks_file(project, scope, ".claude/settings.json")]
    before = [hooks_in(path) for path in paths]
    project.mb("install", "--scope", scope, "-y")
    for path, released in zip(paths, before, strict=True):
        upgraded = hooks_in(path)
        for client_event, event in (("SubagentStart", "subagent-start"), ("PreToolUse", "pre-tool")):
            [added] = upgraded.pop(client_event)
            assert added["hooks"][0]["command"].endswith(f" hook {event}")
        assert json.dumps(upgraded) == json.dumps(released)

    project.mb("uninstall", "--scope", scope, "-y")
    project.mb("install", "--scope", scope, "--clients", "codex", "-y")
    assert hooks_in(paths[0]).items() >= before[0].items(), "a new install differs from the released one"


def test_install_and_doctor_name_the_hook_that_needs_trust(project, scope):
    lay_out_install(project, scope)
    path = hooks_file(project, scope)
    trust(project, path, RELEASED)
    assert untrusted(project) == []

    step = "Codex: trust the new hooks on SubagentStart and PreToolUse"
    assert step in project.mb("install", "--scope", scope, "--clients", "claude-code", "-y")
    assert step not in project.mb("install", "--scope", scope, "-y")
    [message] = untrusted(project)
    assert "runs our other hooks, but skips SubagentStart and PreToolUse" in message

    trust(project, path, RELEASED | {"SubagentStart": "subagent_start", "PreToolUse": "pre_tool_use"})
    assert untrusted(project) == []

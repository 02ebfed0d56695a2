"""The plugin's files, and its hooks in a plain shell. tests/clients installs it in the real clients."""

import json
import runpy
import subprocess

import pytest
from support import ROOT, posix_only, write

from memory_bank.history.speech import request_in

SCRIPT = runpy.run_path(str(ROOT / "scripts/write_plugin.py"))
FILES = SCRIPT["plugin_files"]()
HOOK_FILES = [path for path in FILES if path.endswith("hooks.json")]


def commands_of(path):
    hooks = json.loads(FILES[path])["hooks"]
    return {event: entry.get("hooks", [entry])[0]["command"] for event, [entry] in hooks.items()}


def test_the_manifests_are_current():
    on_disk = {path: (ROOT / path).read_text(encoding="utf-8") for path in FILES}
    assert on_disk == FILES, "Run scripts/write_plugin.py"


def test_the_hint_is_the_documented_command():
    assert f"`{SCRIPT['GET_THE_PROGRAM']}`" in (ROOT / "docs/install.md").read_text(encoding="utf-8")


@posix_only
@pytest.mark.parametrize("path", HOOK_FILES)
def test_without_the_program_only_the_first_start_speaks(project, path):
    # With no PATH of its own the command cannot find a copy that this machine has installed.
    commands = {event: text.partition("; ")[2] for event, text in commands_of(path).items()}
    env = project.having(PATH="/usr/bin:/bin").environment()
    replies = []
    for event in [*commands, *commands]:
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen(["/bin/sh", "-c", commands[event]], env=env, **pipes) as hook:
            hook.stdin.write(b" " * 200_000)  # more than a pipe holds, so it has to be read
            reply, errors = hook.communicate()
        assert (hook.returncode, errors) == (0, b"")
        if reply:
            replies.append((event, json.loads(reply)))
    [(event, reply)] = replies
    assert event == "SessionStart" and SCRIPT["GET_THE_PROGRAM"] in str(reply)


def test_the_plugins_hook_brings_the_rules_as_installed_or_else_the_standard_ones(bank):
    def start(session):
        return bank.mb("hook", "session-start", "--plugin", stdin=json.dumps({"session_id": session}))

    assert "# Memory bank rules" not in bank.hook("session-start")
    assert "TDD" in start("first")
    bank.mb("install", "--clients", "codex", "--rules", "none")
    text = start("second")
    assert "# Memory bank rules" in text and "TDD" not in text


def test_doctor_names_the_plugin_unless_the_project_turns_it_off(bank):
    def turn(folder, is_on):
        settings = {"enabledPlugins": {"memory-bank@memory-bank": is_on}}
        write(folder / ".claude/settings.json", json.dumps(settings))
        return [finding["code"] for finding in bank.json("doctor")["findings"]]

    assert turn(bank.home, True) == ["plugin"]
    assert turn(bank.root, False) == ["not-installed"]


def test_the_skills_name_in_a_plugin_is_no_request():
    assert request_in("/memory-bank:mb tasks") == ""
    assert request_in("$memory-bank:mb start the refunds") == "the refunds"

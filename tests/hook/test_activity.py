"""The line that the person is shown, and the model is not."""

import json

import pytest
from support import write

RECALLED = "memory-bank: Recalled “Stripe retries webhooks”"
PROMPT = {"prompt": "why are stripe webhooks retried"}


@pytest.fixture
def noted(bank):
    bank.note("Stripe retries webhooks", "So be idempotent, walrus.")
    return bank


def fire(bank, event, **payload):
    return bank.attempt("hook", event, stdin=json.dumps({"session_id": "s", "cwd": str(bank.root)} | payload))


def line(bank, event, **payload):
    return json.loads(fire(bank, event, **payload).stdout or "{}").get("systemMessage")


def test_each_thing_is_named_once_though_its_hook_fires_twice(noted):
    assert line(noted, "session-start", session_id="nothing to hand over") is None
    noted.mb("done", "Found the rounding bug", "--next", "Round per line")
    noted.write(".memory-bank/INSTRUCTIONS.md", "- Use \x1b[2Jpnpm\n  - Deny command: `npm`\n")
    author = noted.json("start")["threads"][0]["author"]
    call = {"tool_name": "Bash", "tool_input": {"command": "npm i"}, "tool_use_id": "1"}
    for event, payload, expected in (
        ("session-start", {}, f"memory-bank: Handed over {author}'s work: “Found the rounding bug”"),
        ("prompt", PROMPT, RECALLED),
        ("pre-tool", call, "memory-bank: Denied by the rule “Use pnpm”"),
    ):
        assert [line(noted, event, **payload), line(noted, event, **payload)] == [expected, None]
    assert "deny" in fire(noted, "pre-tool", **call).stdout
    assert line(noted, "pre-tool", **call | {"tool_use_id": "2"})


def test_only_a_plugin_that_asks_gets_the_line(noted):
    plain = fire(noted, "prompt", plugin="pi", session_id="first release", **PROMPT).stdout
    asked = json.loads(fire(noted, "prompt", plugin="pi", shows_line=True, **PROMPT).stdout)
    assert asked == {"line": RECALLED, "text": plain.strip()}


@pytest.mark.parametrize("value", ["off", "nonsense"])
def test_without_the_line_the_model_still_gets_the_record(noted, value):
    reply = fire(noted.having(MB_SHOW_ACTIVITY=value), "prompt", **PROMPT).stdout
    assert "walrus" in reply and "systemMessage" not in reply


def test_the_users_off_wins_over_the_project_but_not_over_their_environment(noted):
    write(noted.home / "own/config.toml", 'show_activity = false\nauto_capture = "off"\n')
    noted.write(".memory-bank/config.toml", 'show_activity = true\nauto_capture = "auto"\n')
    noted.write(".env", "MB_SHOW_ACTIVITY=on\nMB_AUTO_CAPTURE=auto\n")
    own = noted.having(MB_HOME=str(noted.home / "own"))
    assert line(own, "prompt", **PROMPT) is None
    assert "Capture is turned off" in own.attempt("capture", code=1).stderr
    assert line(own.having(MB_SHOW_ACTIVITY="on"), "prompt", session_id="next", **PROMPT) == RECALLED


def test_in_chinese(noted):
    noted.write(".memory-bank/config.toml", 'language = "zh"\n')
    assert line(noted, "prompt", **PROMPT) == "memory-bank: 已回忆起“Stripe retries webhooks”"

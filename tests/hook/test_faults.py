"""A hook exits 0 and prints nothing invalid, whatever it meets."""

import json
import sqlite3
from contextlib import closing

import pytest
from support import snapshot

EVENTS = ("session-start", "prompt", "tool", "stop", "subagent-start")


@pytest.mark.parametrize(
    "stdin",
    [b"", b"{oops", b"\xff\x00", b"[1]", b'{"cwd": 5, "tool_input": [], "prompt": {}}', b"[" * 100_000],
    ids=range(6),
)
def test_bad_stdin(bank, stdin):
    for event in EVENTS:
        done = bank.attempt("hook", event, stdin=stdin)
        assert done.stderr == "" and isinstance(json.loads(done.stdout or "{}"), dict)


@pytest.mark.parametrize("arguments", [[], ["nonsense"], ["--flag", "x"]])
def test_bad_arguments_show_in_doctor(bank, arguments):
    assert bank.mb("hook", *arguments, stdin="{}") == ""
    assert "the event must be one of" in bank.mb("doctor")
    assert "[hook-fault]" not in bank.mb("doctor", "--fix")


def test_a_byte_order_mark(bank):
    assert "A tiny web shop" in bank.mb("hook", "session-start", stdin=b"\xef\xbb\xbf{}")
    assert "hook-fault" not in bank.mb("doctor")


def test_a_corrupt_index(bank):
    next(bank.bank.glob(".local/index-*.db")).write_bytes(b"rubbish" * 1000)
    assert "A tiny web shop" in bank.hook("session-start")
    assert "damaged" in bank.mb("doctor")


def test_a_locked_index(bank):
    with closing(sqlite3.connect(next(bank.bank.glob(".local/index-*.db")))) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert "A tiny web shop" in bank.hook("session-start")
    assert "locked" in bank.mb("doctor")


def test_no_bank_is_silence(project):
    assert [project.hook(event, prompt="the cart total") for event in EVENTS] == [""] * len(EVENTS)
    assert list(project.home.iterdir()) == []


def test_switched_off_a_hook_says_and_writes_nothing(bank):
    bank.write(".memory-bank/checklist.md", "- [ ] new\n")
    before = snapshot(bank.root, bank.home)
    off = bank.having(MB_HOOKS="off", MB_DEBUG="1")
    for event in (*EVENTS, "commit", "nonsense"):
        done = off.attempt("hook", event, stdin=json.dumps({"session_id": "s", "agent_id": "a"}))
        assert done.stdout == done.stderr == ""
    assert snapshot(bank.root, bank.home) == before


def test_a_project_cannot_switch_hooks_off(bank):
    bank.write(".env", "MB_HOOKS=off\n")
    assert "A tiny web shop" in bank.hook("session-start")


def test_doctor_says_that_hooks_are_switched_off(bank):
    bank.mb("install", "--clients", "claude-code")
    [finding] = bank.having(MB_HOOKS="off").json("doctor", "--strict")["findings"]
    assert finding["message"].startswith("MB_HOOKS is off")


@pytest.mark.parametrize("name", ["Stop", "PreCompact"])
def test_stop_and_compaction_never_prolong_the_turn(bank, name):
    bank.write(".memory-bank/checklist.md", "- [ ] new\n")
    event = "stop" if name == "Stop" else "session-start"
    reply = bank.mb("hook", event, stdin=json.dumps({"hook_event_name": name, "session_id": "s"}))
    assert set(json.loads(reply or "{}")) <= {"systemMessage"}


def test_a_resumed_conversation_gets_only_a_changed_brief(bank):
    assert bank.hook("session-start", session_id="s")
    assert not bank.hook("session-start", session_id="s", source="resume")
    bank.mb("done", "More", "--next", "Newer step")
    assert "Newer step" in bank.hook("session-start", session_id="s", source="resume")

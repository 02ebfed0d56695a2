"""What reaches a real client's subagent."""

import json
import re

import pytest
from clients.drivers import delegate, in_subagent, read, run, talk
from support import size, snapshot

RULE = "Never edit applied migrations"
TASK = "Round each line"
REQUEST = "Make the refund totals add up"
LEAVE_DONE = "leave `memory-bank done` to the parent"
BLOCK = re.compile(r"(?s)<memory-bank-notes>\n[^\n]*You are a subagent.*?</memory-bank-notes>")


@pytest.fixture
def planned(bank):
    bank.mb("remember", RULE)
    plan = bank.plan("Fix the totals", "Write the failing test", TASK)
    bank.mb("task", "doing", plan["ids"][1])
    bank.mb("install", "--clients", "all")
    return bank


def send_subagent(bank, client, kind):
    """It makes three requests: one as it starts, and one after each of two tools."""
    reads = [in_subagent(read(bank.root / name)) for name in ("src/cart.py", "pyproject.toml")]
    talked = talk(bank, client, REQUEST, run("memory-bank tasks"), *delegate(client, kind), *reads)
    assert len(talked.subagent_requests) == 3, talked.output
    assert not any(LEAVE_DONE in request for request in talked.requests)
    return talked.subagent_requests


def assert_told_once(request):
    [block] = BLOCK.findall(request)
    assert RULE in block and TASK in block and LEAVE_DONE in block
    assert f"The parent is on: {REQUEST}\n" in block
    assert size(block) <= 1500


@pytest.mark.parametrize(
    ("client", "kind"),
    [
        ("claude-code", "Explore"),
        ("claude-code", "Plan"),
        ("claude-code", "general-purpose"),
        ("codex", "unforked"),
        ("codex", "forked"),
        ("opencode-1", "explore"),
        ("opencode-2", "explore"),
        ("kilo", "explore"),
        ("cline", "any"),
        ("copilot", "explore"),
    ],
)
def test_a_subagent_is_told_as_it_starts(planned, client, kind):
    for request in send_subagent(planned, client, kind):
        assert_told_once(request)


@pytest.mark.parametrize(
    ("client", "kind"),
    [("codebuddy", "Explore"), ("qwen-code", "Explore"), ("claude-code", "Explore"), ("codex", "unforked")],
)
def test_without_the_start_hook_the_first_tool_result_tells_it(planned, client, kind):
    for name in (".claude/settings.json", ".codex/hooks.json"):
        settings = json.loads((planned.home / name).read_text())
        del settings["hooks"]["SubagentStart"]
        (planned.home / name).write_text(json.dumps(settings))
    first, *later = send_subagent(planned, client, kind)
    assert LEAVE_DONE not in first
    for request in later:
        assert_told_once(request)


def test_claude_codes_subagent_is_told_again_after_its_own_compaction(planned):
    steps = [in_subagent(step) for step in (run("ls"), run("ls src"), run("ls -a", tokens=990_000))]
    talked = talk(planned, "claude-code", REQUEST, *delegate("claude-code", "general-purpose"), *steps)
    # The errand has gone into the summary, so the scripted model takes this request for the parent's.
    [compacted] = [request for request in talked.requests if "Work on the shop." in request]
    assert_told_once(compacted)
    assert compacted.count("</memory-bank-notes>") == 1


@pytest.mark.parametrize(
    "client", ["claude-code", "codex", "opencode-1", "opencode-2", "pi", "cline", "copilot"]
)
def test_a_scripted_run_can_switch_the_hooks_off(planned, client):
    before = snapshot(planned.bank, planned.data)
    talked = talk(planned.having(MB_HOOKS="off"), client, "Fix the totals", run("ls"))
    assert RULE not in talked.last
    assert snapshot(planned.bank, planned.data) == before

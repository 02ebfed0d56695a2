"""After a real compaction, a chat gets its own work back and no other chat's."""

import re

import pytest
from clients.drivers import KILL, read, run, talk, write_todos
from clients.offline import SUMMARY
from clients.watching import assert_only_the_person_saw, watch
from support import write

TASK = "Make the refund totals add up."
CONSTRAINT = "Don't touch the `tax()` signature, and keep amounts in whole cents."
OTHER_GOAL = "Translate the checkout page into Finnish"
TODOS = {"Reproduce the bug": "completed", "Round each refund line": "in_progress", "Tag it": "pending"}
FAILING_SUITE = """import unittest

class Refunds(unittest.TestCase):
    def test_total(self):
        self.assertEqual(1999, 2000)
"""
# The tokens that fill each client's context.
FULL = {
    "claude-code": 990_000,
    "codex": 260_000,
    "opencode-1": 199_000,
    "opencode-2": 199_000,
    "copilot": 125_000,
    "qwen-code": 170_000,
}


def brief_in(request):
    """Only our block counts: some clients keep the last messages themselves."""
    [brief] = re.findall(r"(?s)<memory-bank-notes>.*?</memory-bank-notes>", request)
    return brief


@pytest.mark.parametrize("client", FULL)
def test_a_compacted_chat_gets_its_own_work_back(bank, client):
    bank.write("test_refunds.py", FAILING_SUITE)
    for name in (".claude", ".qwen"):
        write(bank.home / name / "settings.json", '{"permissions": {"allow": ["Bash(python -m unittest)"]}}')
    bank.mb("install", "--clients", "all")
    talk(bank, "claude-code", OTHER_GOAL, read(bank.root / "src/cart.py"), KILL)

    todos = write_todos(client, TODOS)
    # The test run comes last, so it shows that the transcript is on disk when the brief is asked for.
    steps = [run("memory-bank tasks"), *todos, run("python -m unittest", tokens=FULL[client])]
    if client in ("copilot", "qwen-code"):  # their next request goes out before the new brief
        steps.append(run("memory-bank tasks", slow=True))
    talked = talk(bank, client, f"{TASK} {CONSTRAINT}", *steps)
    assert OTHER_GOAL in talked.first, "a new chat is offered the other one"
    assert SUMMARY.split("\n")[1] in talked.last, "the conversation was not compacted"

    brief = brief_in(talked.last)
    assert f"{TASK} {CONSTRAINT}" in brief
    assert "`python -m unittest` failed with `AssertionError: 1999 != 2000`" in brief
    if todos:
        assert "[x] Reproduce the bug [~] Round each refund line [ ] Tag it" in brief
    assert OTHER_GOAL not in talked.last


@pytest.mark.parametrize("client", ["opencode-1", "pi", "copilot", "qwen-code"])
def test_a_resumed_chat_gets_its_own_work(bank, client):
    bank.mb("install", "--clients", "all")
    talk(bank, client, TASK, run("memory-bank tasks"))
    talk(bank, "claude-code", OTHER_GOAL, read(bank.root / "src/cart.py"), KILL)
    talked = talk(bank, client, "Go on.", flags=["--continue", *watch(bank, client)])
    assert TASK in brief_in(talked.last) and OTHER_GOAL not in talked.last
    assert_only_the_person_saw(talked, client, "memory-bank: Gave this conversation its own work back")

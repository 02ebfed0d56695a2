"""One feature's way through a project with no manifest and no test runner but Python's own."""

import pytest
from support import posix_only

FAILING = "import unittest\n\n\nclass T(unittest.TestCase):\n    def test(self):\n        self.fail()\n"


@posix_only
@pytest.mark.parametrize("has_manifest", [True, False])
def test_a_unittest_suite_is_found_and_blocks_the_plan(bank, has_manifest):
    if not has_manifest:
        (bank.root / "pyproject.toml").unlink()
    bank.write("tests/test_cart.py", FAILING)
    bank.mb("plan", "fix", "x", "--accept", "fine", "--check", "true")
    assert "failed (exit 1): python3 -m unittest discover -s tests" in bank.mb("test", code=1)
    bank.mb("plan", "close", code=1)
    bank.write("requirements-dev.txt", "pytest\n")
    assert "unittest" not in bank.mb("test", "--list")


@posix_only
def test_checks_without_a_suite_say_how_to_set_one(bank):
    bank.mb("plan", "fix", "x", "--accept", "fine", "--check", "true")
    assert "test_command" in bank.attempt("test").stderr


@pytest.mark.parametrize("query", ["total", "cart", "cart.py", "src/cart.py::total"])
def test_records_that_cite_a_name_come_first(bank, query):
    bank.note("Money is in cents", "--code", "src/cart.py::total")
    for number in range(10):
        bank.write(f".memory-bank/notes/{number}.md", f"# src/cart.py total {number}\n")
    assert bank.titles("search", query)[0] == "Money is in cents"
    assert "More match" in bank.mb("search", query)


def test_the_brief_says_when_the_last_plan_has_closed(bank):
    [task] = bank.plan("Refunds", "one")["ids"]
    bank.mb("done", "Refunds work", "--task", task, "--next", "Close the plan")
    assert "since been closed" not in bank.mb("start")
    bank.mb("plan", "close")
    assert "Its plan has since been closed: Refunds" in bank.mb("start")

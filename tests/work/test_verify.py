import sys
import time

import pytest
from support import posix_only

PYTHON = f'"{sys.executable}"'
CHECK = f"{PYTHON} check.py"


@pytest.fixture
def planned(bank):
    bank.write("check.py", "from src.cart import total\nassert total([1, 2]) == 3, 'wrong total'\n")
    bank.commit()
    plan = bank.plan(
        "totals", "Round", more=["--accept", "It adds up", "--check", CHECK, "--accept", "It looks right"]
    )
    return bank, plan


def problems(bank, *arguments):
    report = bank.json("verify", *arguments, code=None)
    assert report["ok"] == (not report["problems"])
    return [each["code"] for each in report["problems"]]


def test_a_plan_goes_from_open_to_closed(planned):
    bank, plan = planned
    assert problems(bank) == ["open-task", "never-ran", "no-evidence"]
    assert "--force" in bank.refused("plan", "close", "totals")
    assert "Unverified: 2 of" in bank.mb("done", "Half", "--task", plan["ids"][0])
    assert f"$ {CHECK}" in bank.attempt("test").stderr
    said = bank.mb("verify", "--met", plan["criteria"][1]["id"], "Saw it in the browser")
    assert "passed its check: It adds up" in said and "the model's judgement, not by a test" in said
    closed = bank.json("plan", "close", "totals")
    assert "/plans/done/" in closed["path"] and not closed["forced"]
    assert "Saw it in the browser" in bank.read(closed["path"])
    assert "Active plan" not in bank.mb("start")


def test_a_result_holds_only_for_the_code_that_it_ran_on(planned):
    bank, _ = planned
    bank.write("src/new.py", "x = 1\n")
    bank.mb("test")
    bank.note("The bank is left out")
    bank.commit()
    assert "other-code" not in problems(bank)
    assert bank.json("verify", code=1)["changes"] == ["src/new.py"]
    untracked = bank.write("src/untracked.py", "")
    assert "other-code" in problems(bank)
    untracked.unlink()
    assert "other-code" not in problems(bank)
    bank.edit("src/cart.py", "sum(prices)", "0")
    assert "wrong total" in bank.mb("test", code=1)
    assert "failed" in problems(bank)


def test_only_test_runs_anything(bank):
    bank.plan("x", more=["--accept", "y", "--check", "echo > ran"])
    assert bank.mb("test", "--list") == "echo > ran\n"
    for command in (["verify"], ["done", "x"], ["doctor"], ["start"], ["plan", "close", "--force"]):
        bank.attempt(*command, code=None)
    assert not (bank.root / "ran").exists()


def test_evidence_cannot_stand_in_for_a_check(planned):
    bank, plan = planned
    assert "has a check command" in bank.refused("verify", "--met", plan["criteria"][0]["id"], "Trust me")


def test_evidence_is_replaced_and_shows_its_age(planned):
    bank, plan = planned
    for evidence in ("First look", "Second look"):
        bank.mb("verify", "--met", plan["criteria"][1]["id"], evidence, code=1)
    bank.write("src/new.py", "")
    assert "Second look (the code has changed since)" in bank.mb("verify", code=1)
    assert "First look" not in bank.read(plan["path"])


def test_force_is_recorded(planned):
    bank, plan = planned
    assert 'forced: "task is open: Round' in bank.read(
        bank.json("plan", "close", plan["path"], "--force")["path"]
    )


def test_a_failing_suite_blocks_a_plan_whose_checks_pass(bank):
    bank.write("tests/test_cart.py", "def test_ok(): pass\ndef test_bad(): assert 1 == 2\n")
    bank.plan("x", more=["--accept", "y", "--check", "exit 0"])
    bank.having(PYTEST_ADDOPTS="--junitxml=out/report.xml").mb("test", code=1)
    [suite, check] = bank.having(PYTEST_ADDOPTS="--junitxml=out/report.xml").json("test", code=1)["commands"]
    assert (suite["command"], suite["passed"], check["ok"], check["failures"]) == ("pytest", 1, True, [])
    assert suite["failures"] == ["tests.test_cart.test_bad: assert 1 == 2"]
    assert problems(bank) == ["tests-failed"]


@posix_only
def test_a_time_limit_ends_the_command_and_its_children(bank):
    bank.write(".memory-bank/config.toml", 'format = 1\ntest_command = "(sleep 2; touch late) & sleep 60"\n')
    assert "timed out" in bank.mb("test", "--timeout", "1", code=1)
    time.sleep(2)
    assert not (bank.root / "late").exists()


@pytest.mark.parametrize(
    ("name", "report"),
    [
        (
            "coverage.xml",
            '<coverage><class filename="cart.py"><lines><line number="1" hits="1"/><line '
            'number="3" hits="0"/><line number="4" hits="0"/></lines></class></coverage>',
        ),
        ("lcov.info", "TN:\nSF:/build/shop/src/cart.py\nDA:1,2\nDA:3,0\nDA:4,0\nend_of_record\n"),
        (
            "c.out",
            "mode: set\nexample.com/shop/src/cart.py:1.1,1.9 1 1\nexample.com/shop/src/cart.py:3.1,4.2 2 0\n",
        ),
    ],
)
def test_coverage_gaps(bank, name, report):
    bank.write("report.py", f"open({name!r}, 'w').write({report!r})")
    fresh = bank.having(MB_TEST_COMMAND=f"{PYTHON} report.py").json("test")
    assert (fresh["coverage"], fresh["gaps"]) == (
        33,
        [{"path": "src/cart.py", "percent": 33, "lines": "3-4", "changed": False}],
    )
    assert bank.having(MB_TEST_COMMAND="exit 0").json("test")["coverage"] is None, (
        "an old report was believed"
    )


def test_nothing_to_run_is_not_a_pass(bank):
    assert "test_command" in bank.refused("test")


def test_a_criterion_needs_all_of_its_checks(bank):
    plan = bank.plan("totals", more=["--accept", "It adds up", "--check", "exit 0"])
    bank.edit(plan["path"], "  - Check:", "  - Check: `exit\n    3`\n  - Check:")
    assert [run["exit_code"] for run in bank.json("test", code=1)["commands"]] == [3, 0]
    assert problems(bank) == ["failed"]


def test_a_line_that_cannot_be_read_keeps_the_plan_open(bank):
    bank.write(".memory-bank/plans/typed.md", "# Totals\n\n- [x] Add\n-[ ] Round\n")
    assert problems(bank, "typed") == ["unread"]
    assert "line 4 is not a check box" in bank.refused("plan", "close", "typed")
    assert "typed.md:4" in bank.mb("doctor")

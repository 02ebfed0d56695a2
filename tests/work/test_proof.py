"""What counts as proof, and how it is written down, without a project."""

import pytest

from memory_bank.bank.model import Task
from memory_bank.bank.plans import Criterion, PlanBody
from memory_bank.codebase.reports import Reports
from memory_bank.work.coverage import gaps_in, total_percent
from memory_bank.work.judging import with_evidence
from memory_bank.work.proof import proof_from
from memory_bank.work.testing import count_passed

CODE = "0123456789abcdef"


def proof_of(criteria=(), tasks=(), results=None):
    return proof_from(PlanBody("", list(criteria), list(tasks)), results or {}, lambda: CODE)


def codes(proof):
    return [problem["code"] for problem in proof.problems]


@pytest.mark.parametrize(
    ("result", "state"),
    [
        ({"ok": True, "code": CODE}, "passed"),
        ({"ok": False, "code": CODE}, "failed"),
        ({"ok": True, "code": "older"}, "other-code"),
        (None, "never-ran"),
        ("passed", "never-ran"),
    ],
)
def test_only_a_pass_on_this_code_meets_a_check(result, state):
    checked = Criterion("c1", "It adds up", 1, checks=("make check",), evidence="I saw it")
    proof = proof_of([checked], results={"$ make check": result})
    assert proof.criteria[0]["state"] == state
    assert codes(proof) == ([] if state == "passed" else [state])


def test_a_judgement_of_older_code_stands_and_says_so():
    current = Criterion("c1", "It looks right", 1, evidence="Seen", judged="2025-01-01, code 01234567")
    older = current._replace(judged="2025-01-01, code ffffffff")
    proof = proof_of([current, older])
    assert [row["evidence"] for row in proof.criteria] == ["Seen", "Seen (the code has changed since)"]
    assert codes(proof) == []


def test_open_tasks_missing_evidence_and_a_failed_suite_are_problems():
    tasks = [Task("t1", "Round", "paused", "plan.md", 3), Task("t2", "Log", "skipped", "plan.md", 4)]
    proof = proof_of([Criterion("c1", "It looks right", 1)], tasks, {"suite": {"ok": False, "code": "older"}})
    assert codes(proof) == ["open-task", "no-evidence", "tests-failed"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_evidence_goes_below_a_wrapped_criterion_and_replaces_the_earlier(newline):
    before = ["- First", "  wraps", "  - Judged met (then): old", "- Second"]
    after = ["- First", "  wraps", "  - Judged met (now): one", "- Second", "  - Judged met (now): two", ""]
    assert with_evidence(newline.join(before), {1: "one", 4: "two"}, "now") == newline.join(after)


def test_reports_outrank_what_a_command_prints():
    no_reports = Reports(paths=[], passed=[], failed=[], coverage={})
    assert count_passed(no_reports, "3 passed\n12 passing") == 12
    assert count_passed(no_reports, "OK") is None
    assert count_passed(no_reports._replace(failed=["test_total"]), "3 passed") == 0


def test_gaps_in_changed_files_come_first_and_then_the_widest():
    coverage = {
        "whole.py": {1: True, 2: True, 3: True},
        "narrow.py": {1: True, 2: False},
        "wide.py": {1: False, 2: False, 3: False},
        "changed.py": {1: True, 2: False},
    }
    assert [gap["path"] for gap in gaps_in(coverage, {"changed.py"})] == [
        "changed.py",
        "wide.py",
        "narrow.py",
    ]
    assert total_percent(coverage) == 50


def test_a_wrapped_judgement_is_replaced_whole():
    before = "- First\n  - Judged met (then):\n    old\n- Second\n"
    assert with_evidence(before, {1: "new"}, "now") == "- First\n  - Judged met (now): new\n- Second\n"

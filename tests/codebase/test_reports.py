import os

import pytest
from support import write

from memory_bank.codebase.reports import gaps, read_reports

KNOWN = ["src/cart.py", "old/cart.py"]
JUNIT = """<testsuite>
  <testcase classname="cart" name="adds"/>
  <testcase name="later"><skipped/></testcase>
  <testcase name="rounds"><failure message="1 != 2&#10;more"/></testcase>
  <testcase name="dies"><error/></testcase>
</testsuite>"""


def test_junit(sandbox):
    write(sandbox / "junit.xml", JUNIT)
    reports = read_reports(str(sandbox), KNOWN)
    assert reports.paths == ["junit.xml"]
    assert reports.passed == ["cart.adds"]
    assert reports.failed == ["rounds: 1 != 2", "dies"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "coverage.xml",
            '<coverage><class filename="src/cart.py"><line number="1" hits="3"/><line number="2" hits="0"/>'
            "</class></coverage>",
        ),
        ("lcov.info", "TN:\r\nSF:C:\\ci\\src\\cart.py\r\nDA:1,3\r\nDA:2,0,ab\r\n"),
        ("cover.out", "mode: set\nx.io/a/src/cart.py:1.1,1.9 1 1\nx.io/a/src/cart.py:1.9,2.2 1 0\n"),
    ],
)
def test_coverage_is_matched_to_the_projects_files(sandbox, name, text):
    write(sandbox / name, text)
    assert read_reports(str(sandbox), KNOWN).coverage == {"src/cart.py": {1: True, 2: False}}


def test_what_is_old_damaged_or_no_report_is_passed_over(sandbox):
    os.utime(write(sandbox / "old.xml", JUNIT), (1000, 1000))
    write(sandbox / "cut.xml", JUNIT[:-5])
    write(sandbox / "entities.xml", f'<!DOCTYPE a [<!ENTITY b "c">]>{JUNIT}')
    write(sandbox / "lcov.info", "SF:src/cart.py\nDA:1,1\nDA:two,1\n")
    write(sandbox / "pom.xml", "<project/>")
    assert read_reports(str(sandbox), KNOWN, since=2000) == ([], [], [], {})


def test_gaps_join_across_lines_that_are_not_measured():
    assert gaps({12: False, 1: True, 3: False, 7: False, 9: True}) == "3-7, 12"
    assert gaps({1: True}) == ""


def test_a_case_that_did_not_run_has_not_passed(sandbox):
    cases = ['status="run"', 'status="notrun"', 'status="run" result="skipped"', 'status="fail"']
    listed = "".join(f'<testcase name="t{number}" {case}/>' for number, case in enumerate(cases))
    write(sandbox / "junit.xml", f"<testsuite>{listed}</testsuite>")
    reports = read_reports(str(sandbox), KNOWN)
    assert (reports.passed, reports.failed) == (["t0"], ["t3"])


@pytest.mark.parametrize(
    ("report", "source", "name", "file"),
    [
        ("pkg/a/coverage/c.xml", "", "src/index.js", "pkg/a/src/index.js"),
        ("pkg/a/coverage/c.xml", "/app", "src/index.js", "pkg/a/src/index.js"),
        ("pkg/a/c.xml", "src", "index.js", "pkg/a/src/index.js"),
        ("pkg/a/c.xml", "", "index.js", "pkg/a/src/index.js"),
        ("pkg/a/c.xml", "{top}", "src/index.js", "src/index.js"),
        ("reports/c.xml", "{top}/pkg/a", "src/index.js", "pkg/a/src/index.js"),
        ("reports/c.xml", "C:\\ci\\pkg\\a", "src\\index.js", "pkg/a/src/index.js"),
        ("reports/c.xml", "", "index.js", "index.js"),
    ],
)
def test_namesakes_are_told_apart_by_the_sources_and_the_reports_folder(sandbox, report, source, name, file):
    sources = f"<sources><source>{source.format(top=sandbox)}</source></sources>"
    measured = f'<class filename="{name}"><line number="1" hits="1"/></class>'
    write(sandbox / report, f"<coverage>{sources}{measured}</coverage>")
    known = ["src/index.js", "pkg/a/src/index.js", "pkg/longer/src/index.js"]
    assert list(read_reports(str(sandbox), known).coverage) == [file]

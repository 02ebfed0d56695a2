"""The names that another tool's files get when they make way for the pages."""

from memory_bank.bank.layout import MIGRATED
from memory_bank.records.migration import new_names


def test_names_that_differ_only_in_case_stay_apart():
    assert new_names(["RESEARCH.md", "STATUS.md", f"progress{MIGRATED}.md", "research.md"]) == {
        "RESEARCH.md": f"RESEARCH{MIGRATED}.md",
        "research.md": f"research{MIGRATED}-2.md",
    }

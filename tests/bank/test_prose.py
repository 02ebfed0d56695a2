"""The hard rules as they are shown, and as they are compared."""

import os
from pathlib import Path

import pytest

from memory_bank.bank.prose import opening_rules
from memory_bank.bank.workspace import locate


@pytest.fixture
def ws(tmp_path):
    (tmp_path / ".memory-bank").mkdir()
    return locate(str(tmp_path), os.environ)


def write_rules(bank, text):
    os.makedirs(bank.root, exist_ok=True)
    Path(bank.path("INSTRUCTIONS.md")).write_text(text, encoding="utf-8")


def test_headings_are_shown_as_labels(ws):
    write_rules(ws.team, "# Rules\n## Style\n- Never commit these:\n  - keys\n")
    assert opening_rules(ws).lines == ["Style:", "- Never commit these:", "  - keys"]
    write_rules(ws.private, "- Use pnpm\n")
    assert opening_rules(ws).lines[:4] == [
        "Where two differ, the earlier wins.",
        "The user's, for this project (private):",
        "- Use pnpm",
        "The team's (team):",
    ]


def test_a_conflicted_file_gives_a_warning_and_both_sides(ws):
    write_rules(ws.team, "<<<<<<< ours\n- Use npm\n=======\n- Use pnpm\n>>>>>>> theirs\n")
    warning, *rules = opening_rules(ws).lines
    assert "merge conflict" in warning
    assert rules == ["- Use npm", "- Use pnpm"]

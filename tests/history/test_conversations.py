"""The labelled lines of a conversation's record."""

from memory_bank.history.conversations import Line, Part, as_record, read_lines
from memory_bank.history.events import Transcript
from memory_bank.history.evidence import no_evidence


def test_every_part_is_written_with_its_stored_label_and_read_back():
    said = {"time": 1.0, "key": "k"}
    evidence = no_evidence() | {
        "asked": ["Add refunds", "Round down", "Add a test"],
        "last_words": "Half done",
        "files": ["a.py", "b.py"],
        "failures": [said | {"text": "pytest", "error": "", "files": [], "ran": [], "passed": ""}],
        "rules": [said | {"text": "Never use floats"}],
        "commands": ["pytest", "make"],
    }
    record = as_record("a2bcdefg", Transcript("codex", "t.jsonl", "t", "", 0), evidence).decode()
    assert read_lines(record.partition("# Add refunds\n")[2]) == [
        Line(Part.GOAL, "Goal: Add refunds"),
        Line(Part.LAST_ASKED, "Last asked: Add a test"),
        Line(Part.STOPPED_AT, "Stopped at: Half done"),
        Line(Part.FILES, "Files changed: b.py, a.py"),
        Line(Part.TRIED, "Tried: `pytest` failed; it has not passed since"),
        Line(Part.INSISTED, "The user insisted: Never use floats"),
        Line(Part.RAN, "Ran: `make`"),
        Line(Part.ALSO_ASKED, "Also asked: Round down"),
    ]


def test_a_line_that_only_begins_like_a_label_has_no_part():
    assert read_lines("- Random order: fails\n") == [Line(None, "Random order: fails")]

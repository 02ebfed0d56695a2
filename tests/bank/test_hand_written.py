"""Encodings, dates and statuses in files that people and other tools wrote."""

import pytest

from memory_bank.bank import adr
from memory_bank.bank.statuses import status_of
from memory_bank.base import frontmatter

NOTE = ".memory-bank/notes/a.md"


def findings(bank):
    return {row["code"]: row["message"] for row in bank.json("doctor")["findings"]}


def test_doctor_names_a_guess_and_converts_only_when_asked(bank):
    text = "# 주문 중복 금지\r\n"
    path = bank.write(NOTE, text.encode("euc_kr"))
    [before] = bank.json("search", "주문")["hits"]
    message = findings(bank)["encoding"]
    assert "CP949" in message and "주문 중복 금지" in message and "--convert" in message
    bank.mb("doctor", "--fix")
    assert path.read_bytes() == text.encode("euc_kr")
    assert bank.json("doctor", "--convert", NOTE)["fixed"] == [NOTE]
    assert path.read_bytes() == text.encode() and "encoding" not in findings(bank)
    assert bank.json("search", "주문")["hits"] == [before]


def test_a_wrong_guess_is_overruled(bank):
    path = bank.write(NOTE, "# Łódź\n".encode("cp852"))
    assert "--encoding takes" in bank.refused("doctor", "--convert", NOTE, "--encoding", "polish", code=2)
    assert "is not ascii" in bank.refused("doctor", "--convert", NOTE, "--encoding", "ascii")
    assert "not a Markdown file of a bank" in bank.refused("doctor", "--convert", "src/cart.py")
    for _ in range(2):
        bank.mb("doctor", "--convert", NOTE, "--encoding", "cp852")
        assert path.read_bytes() == "# Łódź\n".encode()


def test_a_guess_at_stdin_is_named(bank):
    done = bank.attempt("note", "Prices", "-", stdin="Цены хранятся в копейках".encode("cp1251"))
    assert "Windows-1251" in done.stderr


def test_rules_survive_a_line_that_powershell_appended(bank):
    rules = ".memory-bank/INSTRUCTIONS.md"
    bank.write(rules, "# Rules\n\n- Never edit 迁移\n".encode() + "- Use pnpm\r\n".encode("utf-16-le"))
    brief = bank.hook("session-start")
    assert "- Never edit 迁移\n- Use pnpm" in brief and "INSTRUCTIONS.md: line 4 is UTF-16" in brief
    assert "line 4" in bank.refused("doctor", "--convert", rules)


def test_expiry_dates_are_read_or_named(bank):
    for name, day in {"a": "31/03/2020", "b": "March 4, 2020", "c": "03/04/2020", "d": "never"}.items():
        bank.write(f".memory-bank/notes/{name}.md", f"---\nexpires: {day}\n---\n# Walrus {name}\n")
    bank.note("Walrus e", "--expires", "yesterday")
    done = bank.attempt("search", "walrus")
    assert "c.md: its `expires: 03/04/2020` could be 2020-03-04 or 2020-04-03" in done.stderr
    assert len(done.stderr.splitlines()) == 1
    assert sorted(bank.titles("search", "walrus")) == ["Walrus c", "Walrus d"]


@pytest.mark.parametrize(
    ("kind", "written", "status"),
    [
        ("task", "cancelled", "skipped"),
        ("task", "won't fix", "skipped"),
        ("task", "complete", "done"),
        ("task", "in-progress", "doing"),
        ("task", "not done", "open"),
        ("plan", "complete", "closed"),
        ("plan", "wontfix", "closed"),
        ("plan", "Dropped", "dropped"),
        ("plan", "on hold", "paused"),
        ("plan", "incomplete", "open"),
        ("idea", "wontfix", "declined"),
        ("idea", "complete", "done"),
        ("decision", "cancelled", "rejected"),
        ("decision", "superseded by adr-3", "superseded"),
        ("note", "superceded", "superseded"),
        ("note", "partly superseded", "partly superseded"),
        ("note", "needs-review", "needs-review"),
        ("obstacle", "wontfix", "wontfix"),
    ],
)
def test_a_status_means_what_it_says(kind, written, status):
    assert status_of(kind, written) == status


def test_written_statuses_retire_records_and_tasks(bank):
    bank.write(NOTE, "---\ntype: decision\nstatus: Superseded by ADR-3\n---\n# Use walrus\n")
    bank.write(".memory-bank/notes/b.md", "---\ntype: task\nstatus: Cancelled\n---\n# Feed it\n")
    assert bank.titles("search", "walrus") == [] and bank.states() == {"Feed it": "skipped"}


def test_the_spelling_of_adr_tools():
    document = frontmatter.parse("# 1. Use X\n\n## Status\n\nSuperceded by [2. Use Y](0002-use-y.md)\n")
    assert adr.as_record(document, "0001-use-x.md").text("status") == "superseded"


def test_category_folders_hold_decisions(bank):
    for category in ("ui", "sessions"):
        bank.write(f"docs/decisions/{category}/0001-walrus.md", f"# Walrus in {category}\n\nBecause.\n")
    bank.write("docs/decisions/ui/README.md", "# Walrus index\n")
    hits = bank.json("search", "walrus")["hits"]
    assert [hit["type"] for hit in hits] == ["decision"] * 2 and hits[0]["id"] != hits[1]["id"]
    assert "duplicate-label" not in findings(bank)


def test_a_filter_finds_a_status_by_the_word_in_the_file(bank):
    bank.write(".memory-bank/notes/a.md", "---\ntype: decision\nstatus: cancelled\n---\n# Use Kafka\n")
    assert bank.titles("list", "--status", "cancelled") == ["Use Kafka"]
    assert bank.titles("list", "--status", "rejected") == ["Use Kafka"]

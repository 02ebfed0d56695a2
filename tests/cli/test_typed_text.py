import os

import pytest


def test_a_title_that_begins_with_a_label_keeps_it_and_takes_none(bank):
    first = bank.json("adr", "Totals are in cents", "--decision", "Cents.")["id"]
    bank.note("ADR-001 does not cover refunds")
    bank.write(".memory-bank/notes/by-hand.md", "# ADR-001 misses refunds too\n")
    bank.mb("task", "add", "I-9 forms need a signature")
    hits = bank.json("search", "refunds")["hits"]
    assert sorted((hit["label"], hit["title"]) for hit in hits) == [
        ("", "ADR-001 does not cover refunds"),
        ("", "ADR-001 misses refunds too"),
    ]
    assert bank.json("show", "ADR-001")["id"] == first
    assert list(bank.states()) == ["I-9 forms need a signature"]


def test_any_text_can_come_from_stdin(bank):
    bank.mb("done", "Shipped", "--lesson", "-", stdin="Walrus pools need warming\n")
    assert "Walrus pools need warming" in bank.titles("search", "walrus")
    bank.mb("plan", "fix", "pools", "--task", "First", "--task", "-", stdin="Second\n")
    bank.mb("task", "add", "this", "-", "that")
    assert set(bank.states()) == {"First", "Second", "this - that"}
    assert "Only one" in bank.refused("done", "-", "--lesson", "-", code=2)


@pytest.mark.parametrize(
    "change", [("--tags", "a"), ("--status", "active"), ("--expires", "never"), ("--outcome", "Fine")]
)
def test_set_says_when_nothing_changed(bank, change):
    record = bank.note("Walrus pools", "--tags", "a")
    bank.mb("set", record, "--outcome", "Fine")
    assert bank.mb("set", record, *change).startswith("Nothing changed")
    assert bank.mb("set", record, "--tags", "b").startswith("Changed")


@pytest.mark.skipif(os.name == "nt", reason="Windows passes arguments as text")
@pytest.mark.parametrize(
    "verb",
    [
        ("note",),
        ("show",),
        ("task", "add"),
        ("done",),
        ("remember",),
        ("plan", "fix"),
        ("note", "x", "--tags"),
    ],
)
def test_an_argument_that_is_not_utf8_is_refused(bank, verb):
    assert "not UTF-8" in bank.refused(*verb, os.fsdecode(b"caf\xe9"), code=2)


@pytest.mark.skipif(os.name == "nt", reason="Windows passes arguments as text")
def test_a_query_that_is_not_utf8_is_still_a_query(bank):
    bank.note("Walrus pools")
    assert bank.titles("search", os.fsdecode(b"walrus caf\xe9")) == ["Walrus pools"]

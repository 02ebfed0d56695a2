import shutil

import pytest

REASONS = [
    "--context",
    "Floats drift",
    "--option",
    "Decimal",
    "--option",
    "Cents",
    "--decision",
    "Use cents",
    "--consequences",
    "Convert at the edge",
]


def test_a_decision_has_a_label_a_status_and_its_reasons(bank):
    first = bank.json("adr", "Money", "--status", "proposed", *REASONS)
    assert all(
        each in bank.read(first["path"])
        for each in ("status: proposed", "## Context\n\nFloats drift", "- Decimal", "## Consequences")
    )
    bank.mb("set", "adr-1", "--status", "accepted")
    assert bank.json("adr", "Money again", "--supersedes", "ADR-001")["label"] == "ADR-002"
    assert bank.json("show", "ADR-001")["status"] == "superseded"


@pytest.mark.parametrize(
    ("sample", "path", "start", "heading"),
    [
        (
            "adr-tools-govuk",
            "docs/architecture/decisions/0040-money.md",
            "# 40. Money\n\nDate: ",
            "## Status\n\nAccepted",
        ),
        ("madr-own", "docs/decisions/0019-money.md", "---\nstatus: accepted\n", "## Decision Outcome"),
    ],
)
def test_the_projects_own_folder_and_style_are_used(bank, corpus, sample, path, start, heading):
    shutil.copytree(corpus / "imports" / sample, bank.root, dirs_exist_ok=True)
    saved = bank.json("adr", "Money", "--tags", "billing", *REASONS)
    assert saved["path"] == path
    assert bank.read(path).startswith(start) and heading in bank.read(path)
    assert [hit["id"] for hit in bank.json("search", "floats", "--tag", "billing")["hits"]] == [saved["id"]]


def test_superseding_in_an_adr_tools_folder(bank):
    old = (
        "# 1. Use floats\n\nDate: 2020-01-02\n\n## Status\n\nAccepted\n\n## Context\n\nNot superseded yet.\n"
    )
    bank.write("doc/adr/0001-use-floats.md", old)
    bank.mb("adr", "Use cents", "--supersedes", "ADR-0001")
    assert bank.read("doc/adr/0001-use-floats.md") == old.replace(
        "Accepted", "Superseded by [ADR-002](0002-use-cents.md)"
    )
    assert bank.titles("list", "--type", "decision") == ["Use cents"]
    assert bank.json("doctor", "--strict")["ok"]


def test_an_experiment_tests_a_hypothesis_and_research_shows_the_outcome(bank):
    assert bank.json("hypothesis", "Caching halves the time")["label"] == "H-001"
    bank.mb("hypothesis", "Something else")
    plan = bank.json("plan", "experiment", "price cache", "--hypothesis", "H-001")
    assert plan["experiment"] == ".memory-bank/experiments/EXP-001_price-cache/README.md"
    assert "H-001 Caching halves the time" in bank.read(plan["experiment"])
    bank.mb("set", "EXP-001", "--status", "refuted", "--outcome", "Only 4% faster")
    bank.mb("set", "H-001", "--status", "refuted", "--append", "The database was never the cost.")
    research = bank.read(".memory-bank/RESEARCH.md")
    assert "refuted — Only 4% faster" in research and "refuted — The database was never the cost." in research
    bank.mb("plan", "close", "price cache")
    assert bank.json("doctor", "--strict")["ok"], "a link broke when the plan moved"


def test_release_notes_can_be_drafted_from_json(bank):
    bank.write(".memory-bank/sessions/2020-01-01_0900_old.md", "# Long ago\n")
    bank.mb("idea", "Gift cards")
    bank.mb("done", "Added refunds", "--task", bank.plan("x", "Refund API")["ids"][0])
    assert bank.titles("list", "--type", "session", "--since", "14d") == ["Added refunds"]
    assert bank.states() == {"Refund API": "done"}

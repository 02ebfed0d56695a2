import shutil

import pytest
from history.samples import ERROR, converse
from support import Project, posix_only, snapshot, write

from memory_bank.history.stated_rules import rules_in

FIXED = [("fail", "pytest", ERROR), ("pass", "pip install psycopg2-binary"), ("pass", "pytest")]


def candidates(bank):
    return bank.json("reconcile")["candidates"]


@pytest.mark.parametrize(
    ("text", "is_rule"),
    [
        *(
            (each, True)
            for each in (
                "We always keep money in cents.",
                "never push to main",
                "Remember: UTC only",
                "Dates must always be UTC",
                "记住,金额一律用整数分",
                "以后都用 pnpm",
            )
        ),
        *(
            (each, False)
            for each in (
                "It always fails on Monday.",
                "Never mind that.",
                "Should we always lock?",
                "I can't remember why",
                "它总是报错",
                "```\nalways use x\n```",
            )
        ),
    ],
)
def test_what_counts_as_a_stated_rule(text, is_rule):
    assert bool(list(rules_in(text))) == is_rule


def test_ready_takes_two_independent_sources(bank):
    first = converse(bank, "Always keep money in integer cents.", *FIXED, ago=9000)
    shutil.copy(first, first.with_name("a-fork.jsonl"))
    assert [(each["ready"], len(each["evidence"])) for each in candidates(bank)] == [(False, 1)] * 2
    converse(bank, "Remember, we keep money in cents", *FIXED)
    converse(bank, "Never keep money in integer cents.")
    assert [(each["kind"], each["ready"]) for each in candidates(bank)] in (
        [("rule", True), ("fix", True), ("rule", False)],
        [("fix", True), ("rule", True), ("rule", False)],
    )
    assert "2 candidate lessons ready to review" in bank.mb("start")
    assert bank.hook("prompt", prompt="keep money in integer cents") == ""


def test_existing_records_are_shown_beside_a_candidate(bank):
    same = bank.note("Money is kept in integer cents", "--type", "decision")
    rule = bank.json("remember", "Never squash commits")["id"]
    converse(bank, "Always keep money in integer cents.\nAlways squash commits.")
    found = {
        (each["id"], each["relation"]) for candidate in candidates(bank) for each in candidate["related"]
    }
    assert found == {(same, "repeats"), (rule, "may contradict")}


def test_a_promoted_record_stands_alone_and_is_recalled(bank):
    converse(bank, "Run the suite", *FIXED)
    saved = bank.json("promote", candidates(bank)[0]["id"], "Install the binary wheel")
    bank.commit()
    teammate = bank.clone("teammate")
    text = teammate.read(saved["path"])
    assert (
        "claude-code: `pytest` failed with" in text
        and "pip install psycopg2-binary" in text
        and bank.home.name + "/" not in text
    )
    assert teammate.titles("recall", "--error", ERROR) == ["Install the binary wheel"]
    assert candidates(bank) == [] and "candidate" not in bank.mb("start")


def test_a_candidate_becomes_a_guarded_rule(bank):
    converse(bank, "Never use npm in this project.")
    assert "--from ID" in bank.mb("reconcile")
    assert "zz" in bank.refused("remember", "Use pnpm", "--from", "zz")
    bank.mb("remember", "Use pnpm", "--deny-command", "npm", "--from", candidates(bank)[0]["id"])
    assert candidates(bank) == []
    assert "Use pnpm" in bank.mb("rules", "--try-command", "npm ci", code=1)


def test_a_dismissal_is_remembered(bank):
    converse(bank, "Always indent with tabs.")
    bank.mb("reconcile", "--dismiss", candidates(bank)[0]["id"])
    converse(bank, "Please always indent with tabs here.", ago=5)
    shutil.rmtree(bank.bank / ".local")
    assert candidates(bank) == []
    assert "zz" in bank.refused("promote", "zz")


def test_daily(bank, sandbox):
    converse(bank, "Move orders to Postgres", *FIXED, ago=0)
    converse(bank, "Something from long ago", ago=86_400 * 9)
    bank.mb("done", "Moved the orders")
    other = Project.create(sandbox / "blog", bank.home)
    other.mb("init")
    converse(other, "Write about walruses", ago=0)
    page = bank.json("daily")
    assert all(
        each in page["text"]
        for each in (
            "## Summary",
            "Done: Moved the orders",
            "Move orders to Postgres",
            "## Candidate lessons",
            "psycopg2",
        )
    )
    assert "long ago" not in page["text"] and "walruses" not in page["text"]
    assert page["text"] in bank.read(page["path"])
    assert "long ago" in bank.mb("daily", "9d")
    assert "walruses" in bank.mb("daily", "--all-projects")


@posix_only
@pytest.mark.parametrize("existing", ["none", "shell", "python", "hooksPath", "husky"])
def test_the_git_hook_runs_beside_any_other(bank, existing):
    path = bank.root / {"hooksPath": "tools/post-commit", "husky": ".husky/post-commit"}.get(
        existing, ".git/hooks/post-commit"
    )
    scripts = {"python": "#!/usr/bin/env python3\nopen('../ran', 'w')\n", "husky": "touch ../ran"}
    if existing != "none":
        write(path, scripts.get(existing, "#!/bin/sh\ntouch ../ran\nexit 0\n")).chmod(
            0o644 if existing == "husky" else 0o755
        )
    if existing == "husky":
        bank.write(".husky/_/post-commit", "#!/bin/sh\nsh -e .husky/post-commit\n").chmod(0o755)
    if existing in ("hooksPath", "husky"):
        bank.git("config", "core.hooksPath", "tools" if existing == "hooksPath" else ".husky/_")
    before = snapshot(path.parent)
    bank.mb("install", "--clients", "codex")
    assert snapshot(path.parent) == before
    assert [len(bank.json("install", "--clients", "codex", "--git-hook")["changes"]) for _ in range(2)] == [
        1,
        0,
    ]
    for day in ("2024-03-01T12:00", "2024-03-05T12:00"):
        bank.write("src/new.py", day)
        bank.git("add", "src")
        bank.git("commit", "--date", day, "-m", "fix: totals were low because the quantity was ignored")
    assert "1 candidate lesson ready" in bank.mb("start")
    assert (bank.root / "../ran").exists() == (existing != "none")
    bank.mb("uninstall")
    assert snapshot(path.parent) == before

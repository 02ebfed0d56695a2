"""Branches merge under plain git, and writers running at once lose nothing."""

import random

import pytest


def work(bank, number, task, choose):
    def edit_page(name, old, new):
        bank.mb("start")
        bank.edit(f".memory-bank/{name}", old, new)

    steps = [
        lambda: bank.plan(f"topic {number}", f"own {number}"),
        lambda: choose.choice(
            [
                lambda: bank.mb("task", "done", task),
                lambda: edit_page("checklist.md", f"[ ] shared {number}", f"[x] shared {number}"),
            ]
        )(),
        lambda: bank.mb("adr", f"Decision {number}"),
        lambda: bank.mb("hypothesis", f"Hypothesis {number}"),
        lambda: bank.mb("task", "add", f"loose {number}"),
        lambda: edit_page("lessons.md", "\n\n", f"\n\nTyped lesson {number}\n\n"),
    ]
    for step in choose.sample(steps, len(steps)):
        step()
    bank.mb("done", f"Session {number}", "--next", "More", "--lesson", f"Lesson {number}")
    bank.commit()


@pytest.mark.parametrize("seed", [1, 2])
def test_five_branches_merge_and_rebase_without_a_conflict(bank, seed):
    choose = random.Random(seed)
    shared = bank.plan("shared", *(f"shared {number}" for number in range(6)))
    bank.commit()
    places = [bank.clone(f"clone{number}") if choose.random() < 0.4 else bank for number in range(5)]
    for number, place in enumerate(places):
        place.git("switch", "-qc", f"b{number}", "main")
        work(place, number, shared["ids"][number], choose)
    for number in choose.sample(range(5), 5):
        place = places[number]
        place.git("switch", "-q", f"b{number}")
        place.git("pull", "-q", "--no-edit", choose.choice(["--rebase", "--no-rebase"]), bank.root, "main")
        place.mb("start")
        assert place.git("status", "--porcelain") == ""
        bank.git("switch", "-q", "main")
        bank.git("pull", "-q", "--ff-only", place.root, f"b{number}")
        bank.mb("start")
    states = bank.states()
    assert [states[f"shared {number}"] for number in range(6)] == ["done"] * 5 + ["open"]
    kinds = ("topic", "Decision", "Hypothesis", "loose", "Typed lesson", "Lesson", "Session")
    assert sorted(bank.titles("list")) == sorted(
        ["shared", *(f"{kind} {n}" for kind in kinds for n in range(5))]
    )
    assert "names 5 records" in bank.refused("show", "ADR-001")
    assert bank.json("doctor")["ok"]


def test_32_writers_lose_nothing(bank):
    ids = bank.plan("x", *"abcdefgh")["ids"]
    commands = [
        each
        for n in range(8)
        for each in (["adr", f"D{n}"], ["task", "done", ids[n]], ["remember", f"Rule {n}"], ["done", f"S{n}"])
    ]
    for process in [bank.spawn(*command) for command in commands]:
        assert process.communicate()[1] == b"" and process.returncode == 0
    assert len({hit["label"] for hit in bank.json("list", "--type", "decision")["hits"]}) == 8
    assert set(bank.states().values()) == {"done"}
    assert bank.read(".memory-bank/INSTRUCTIONS.md").count("- Rule ") == 8
    assert bank.read(".memory-bank/progress.md").count("(sessions/") == 8


def test_auto_commit_commits_only_the_bank(bank):
    bank.write("staged.py", "1")
    bank.git("add", "staged.py")
    bank.write("staged.py", "2")
    bank.write(".env", "MB_AUTO_COMMIT=1\n")
    bank.write(".memory-bank/config.toml", "format = 1\nauto_commit = true\n")
    assert "Committed" not in bank.mb("done", "A project's file cannot ask for it")
    assert "Committed" in bank.having(MB_AUTO_COMMIT="1").mb("done", "Rounded")
    assert bank.git("status", "--porcelain").splitlines() == ["AM staged.py", "?? .env"]

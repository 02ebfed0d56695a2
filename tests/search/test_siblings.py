"""What other worktrees have written, seen before the merge."""

import json
import shutil
from dataclasses import replace

import pytest
from support import fill, snapshot

PITFALL = "The walrus pool deadlocks above nine connections"
RULES = ".memory-bank/INSTRUCTIONS.md"


def worktree(project, branch):
    root = project.root.parent / branch
    project.git("worktree", "add", "-q", "-b", branch, root)
    return replace(project, root=root)


@pytest.fixture
def other(bank):
    return worktree(bank, "pool")


def found(project, words="walrus"):
    return [(hit["id"], hit["branch"]) for hit in project.json("search", words)["hits"]]


@pytest.mark.parametrize("merge", ["--no-ff", "--squash"])
def test_a_record_is_found_with_its_branch_and_once_after_the_merge(bank, other, merge):
    assert found(bank) == []
    note = other.note(PITFALL, "--type", "obstacle")
    assert f"{note} [obstacle on branch pool]" in bank.hook("prompt", prompt="why the walrus pool deadlocks")
    assert found(bank) == [(note, "pool")]
    other.commit()
    assert found(bank) == [(note, "pool")]
    assert PITFALL in bank.mb("show", note)
    bank.git("merge", merge, "--no-commit", "pool")
    assert found(bank) == [(note, "")]
    bank.commit()
    bank.mb("forget", note)
    assert found(bank) == []
    bank.commit()
    assert found(bank) == []


def test_what_this_branch_put_away_does_not_come_back(bank):
    deleted = bank.note("Walrus tusks")
    replaced = bank.note("Walrus whiskers")
    bank.plan("Walrus census", "Count them")
    bank.mb("remember", "Never feed the walrus")
    bank.commit()
    worktree(bank, "old")
    bank.mb("forget", deleted)
    bank.note("Seal whiskers", "--supersedes", replaced)
    bank.mb("plan", "close", "--force")
    bank.edit(RULES, "- Never feed the walrus", "")
    for _ in ("before the commit", "after it"):
        assert [hit["status"] for hit in bank.json("search", "walrus")["hits"]] == ["closed"]
        assert bank.json("tasks")["tasks"] == []
        assert "feed the walrus" not in bank.hook("session-start")
        bank.commit()


def test_nothing_is_written_or_run_there(bank, other):
    note = other.note(PITFALL)
    plan = other.plan("Walrus pool", "Drain it", more=["--accept", "Dry", "--check", "echo > ran"])
    before = snapshot(other.root)
    for command in (
        ["set", note, "--status", "resolved"],
        ["forget", note],
        ["confirm", note],
        ["task", "done", plan["ids"][0]],
        ["plan", "close", plan["id"]],
        ["verify", plan["id"]],
    ):
        assert "on branch pool" in bank.refused(*command)
    successor = bank.note("The walrus pool holds twelve connections", "--supersedes", note)
    assert found(bank, "connections") == [(successor, "")]
    assert snapshot(other.root) == before
    assert found(worktree(bank, "third"), "connections") == [(successor, "main")]


def test_they_stay_out_of_our_pages_plan_and_health(bank, other):
    own = bank.note("Walrus tusks")
    healthy = bank.json("doctor")
    other.write("src/pool.py", "def size():\n    return 9\n")
    other.note(PITFALL, "See [[nowhere]].", "--code", "src/pool.py::size", "--supersedes", own)
    other.write(".memory-bank/notes/broken.md", "---\n: [\n---\n<<<<<<< a\n=======\n>>>>>>> b\n")
    other.plan("Pool repair", "Drain it")
    assert bank.json("doctor") == healthy
    [hit] = bank.json("recall", "--file", "src/pool.py")["hits"]
    assert (hit["branch"], hit["stale"], hit["unchecked"]) == ("pool", False, True)
    assert (own, "") in found(bank)
    bank.note("Anything")
    shown = bank.mb("start") + "".join(page.read_text("utf-8") for page in bank.bank.glob("*.md"))
    assert "deadlocks" not in shown
    assert "Drain it" not in shown


def test_a_rule_keeps_its_sub_lines(bank, other):
    guard = "  - Deny path: `pool/**`\n"
    bank.write(RULES, f"- Keep out\n{guard}")
    other.write(RULES, f"- Keep out\n{guard}- Never feed the walrus\n  - not even fish\n{guard}")
    brief = bank.hook("session-start")
    assert "- (on branch pool) Never feed the walrus (never write `pool/**`)\n  - not even fish\n" in brief
    assert brief.count("Keep out") == 1


def test_a_rule_ranks_last_and_is_given_once_after_a_squash(bank, other):
    bank.mb("remember", "--private", "Use tabs")
    other.mb("remember", "Never feed the walrus")
    brief = bank.hook("session-start")
    assert brief.index("Use tabs") < brief.index("- (on branch pool) Never feed the walrus")
    [hit] = bank.json("search", "walrus")["hits"]
    assert (hit["branch"], hit["snippet"]) == ("pool", "- Never feed the walrus")
    other.commit()
    bank.git("merge", "--squash", "pool")
    bank.commit()
    assert bank.hook("session-start").count("feed the walrus") == 1
    assert [branch for _, branch in found(bank)] == [""]
    bank.edit(RULES, "- Never feed the walrus", "")
    assert "walrus" not in bank.hook("session-start")


def test_labels_do_not_clash(bank, other):
    for project in (other, bank):
        project.note(f"Walrus choice in {project.root.name}", "--type", "decision")
    assert sorted(hit["label"] for hit in bank.json("search", "walrus")["hits"]) == ["ADR-001", "ADR-002"]


def test_an_edit_in_place_is_noticed_and_a_removed_worktree_vanishes(bank, other):
    path = other.json("note", PITFALL)["path"]
    assert "nine" in bank.hook("prompt", prompt="why the walrus pool deadlocks")
    other.edit(path, "above nine", "above twelve")
    assert "twelve" in bank.hook("prompt", prompt="why the walrus pool deadlocks")
    shutil.rmtree(other.root)
    assert bank.hook("prompt", prompt="why the walrus pool deadlocks") == ""
    assert found(bank) == []


def test_an_old_or_unrelated_branch_brings_nothing(bank, other):
    fill(other, 5)
    other.mb("remember", "Never sell a widget")
    other.having(GIT_COMMITTER_DATE="2020-01-01T00:00:00Z").commit()
    stranger = worktree(bank, "stranger")
    stranger.git("checkout", "-q", "--orphan", "unrelated")
    stranger.note("Widget prices")
    stranger.commit()
    assert found(bank, "widget") == []


def test_what_many_worktrees_have_is_found_once(bank, other):
    note = bank.note(PITFALL)
    bank.commit()
    for branch in ("a", "b"):
        worktree(bank, branch)
    assert found(other) == [(note, "main")]


def test_a_link_out_of_their_checkout_is_not_followed(bank, other):
    other.note("Anything")
    (other.bank / "notes/out.md").symlink_to(bank.write("../outside.md", f"# {PITFALL}\n"))
    assert found(bank) == []


def test_a_hook_runs_no_git_while_nothing_changes(bank, other):
    other.note(PITFALL)
    bank.mb("start")
    payload = json.dumps({"prompt": "why the walrus pool deadlocks"})
    done = bank.having(PYTHONPROFILEIMPORTTIME="1").attempt("hook", "prompt", stdin=payload)
    assert "on branch pool" in done.stdout
    assert "subprocess" not in done.stderr


def test_tasks_lists_their_plans_last(bank, other):
    other.plan("Pool repair", "Drain it")
    bank.plan("Cart", "Add tax")
    tasks = bank.json("tasks")["tasks"]
    assert [(task["text"], task["branch"]) for task in tasks] == [("Add tax", ""), ("Drain it", "pool")]
    assert "on branch pool" in bank.mb("tasks")
    assert [task["text"] for task in bank.json("tasks", "--ready")["tasks"]] == ["Add tax"]

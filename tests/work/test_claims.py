"""The ready queue and claims, as agents in several worktrees meet them."""

import json
import os
import time
from dataclasses import replace

import pytest
from support import posix_only, snapshot


def worktree(bank, name):
    bank.git("worktree", "add", "-q", "-b", name, bank.root.parent / name)
    return replace(bank, root=bank.root.parent / name)


def chat(project, session):
    return project.having(CLAUDECODE="1", CLAUDE_CODE_SESSION_ID=session)


def ready(project):
    return [task["text"] for task in project.json("tasks", "--ready")["tasks"]]


def take(project):
    return [task["text"] for task in project.json("task", "next")["tasks"]]


def claims_folder(bank):
    [folder] = (bank.root / ".git").glob("memory-bank-claims-*")
    return folder


def let_pass(bank, hours):
    path = claims_folder(bank) / "ledger.json"
    ledger = json.loads(path.read_text())
    then = time.time() - hours * 3600
    for claim in ledger["claims"].values():
        claim[-1] = then
    path.write_text(json.dumps(ledger))
    for pulse in claims_folder(bank).glob("pulse-*"):
        os.utime(pulse, (then, then))


PLAN = ".memory-bank/plans/shop.md"


@pytest.fixture
def shop(bank):
    bank.write(
        PLAN,
        "---\nid: shopplan\n---\n# Shop\n\n## Build\n\n- [ ] Schema <!-- id:schema01 -->\n\n"
        "- [ ] Routes <!-- id:routes01 -->\n  - After: schema01\n\n"
        "- [ ] Manual <!-- id:manual01 -->\n  - Priority: 3\n",
    )
    bank.commit()
    return bank


def test_only_ready_tasks_are_offered_the_most_urgent_first(shop):
    shop.edit(PLAN, "Priority: 3", "Priority: 0\n\n- [ ] Launch\n  - After: nosuch01")
    assert ready(shop) == ["Manual", "Schema"]
    brief = shop.mb("start")
    assert "Routes" not in brief
    assert "2 waiting for other tasks" in brief
    assert "Next: schema01" in shop.mb("task", "done", "manual01")
    assert "Next: routes01" in shop.mb("task", "skip", "schema01")
    assert "waits for nosuch01 [no such task]" in shop.mb("task", "done", "routes01")
    assert take(shop) == []


def test_callers_with_no_conversation_never_share_a_task_and_the_plan_is_untouched(shop):
    assert [take(shop), take(shop), take(shop)] == [["Schema"], ["Manual"], []]
    assert shop.git("status", "--porcelain") == ""
    assert "Routes (waits for schema01)" in shop.mb("task", "next")
    assert [bool(task["claimed_by"]) for task in shop.json("tasks")["tasks"]] == [True, False, True]
    shop.mb("task", "open", "manual01")
    assert ready(shop) == ["Manual"]


def test_doing_a_held_task_says_whose_it_was(shop):
    other = worktree(shop, "other")
    take(chat(other, "one"))
    assert "was taken" not in chat(other, "one").mb("task", "doing", "schema01")
    assert "Schema" not in shop.mb("start")
    assert "Schema" not in shop.hook("subagent-start")
    said = chat(shop, "two").mb("task", "doing", "schema01")
    assert f"taken by dev (claude-code) on other in {other.root}, minutes ago" in said
    assert "on main" in other.json("tasks")["tasks"][0]["claimed_by"]


def test_a_claim_lapses_unless_its_own_conversations_hooks_renew_it(shop):
    take(chat(shop, "alive"))
    take(chat(shop, "dead"))
    let_pass(shop, hours=3)
    shop.hook("tool", session_id="alive")
    assert ready(shop) == ["Manual"]
    assert "lapsed: last heard from 3 hours ago" in shop.mb("task", "next")


@pytest.mark.parametrize(("hours", "offered"), [(3, ["Manual"]), (9, ["Schema", "Manual"])])
def test_hooks_in_its_worktree_renew_a_nameless_claim_for_a_working_day(shop, hours, offered):
    take(shop)
    let_pass(shop, hours)
    shop.hook("stop")
    assert ready(shop) == offered


def test_a_claim_lapses_with_its_worktree(shop):
    other = worktree(shop, "other")
    take(other)
    shop.git("worktree", "remove", other.root)
    assert "lapsed: its worktree is gone" in shop.mb("task", "next")


def test_a_tick_by_hand_counts_elsewhere_until_it_is_taken_back(shop):
    other = worktree(shop, "other")
    other.edit(PLAN, "[ ] Schema", "[x] Schema")
    before = snapshot(other.root)
    assert ready(shop) == ["Routes", "Manual"]
    assert "[done] Schema (on other, not merged here)" in shop.mb("tasks")
    shop.mb("task", "open", "schema01")
    assert ready(shop) == ["Schema", "Manual"]
    assert snapshot(other.root) == before
    other.mb("task", "done", "schema01")
    assert ready(shop) == ["Routes", "Manual"]


def test_work_that_is_not_merged_here_is_said_to_be_so(shop):
    other = worktree(shop, "other")
    other.mb("task", "done", "schema01", "manual01")
    assert "follows schema01, whose work is on other" in shop.mb("task", "next")
    shop.mb("task", "done", "routes01")
    assert "merge those branches, then verify" in shop.mb("start")


def test_a_finish_outlives_its_worktree_but_not_its_branch(shop):
    other = worktree(shop, "other")
    other.mb("task", "done", "schema01")
    other.git("mv", PLAN, other.at(".memory-bank/plans/done").root)
    other.commit()
    assert ready(shop) == ["Routes", "Manual"]
    shop.git("worktree", "remove", other.root)
    assert ready(shop) == ["Routes", "Manual"]
    shop.git("branch", "-D", "other")
    assert ready(shop) == ["Schema", "Manual"]


def test_a_tick_from_before_the_fork_does_not_undo_reopening_by_hand(shop):
    shop.mb("task", "done", "schema01")
    shop.commit()
    worktree(shop, "other")
    shop.edit(PLAN, "[x] Schema", "[ ] Schema")
    assert ready(shop) == ["Schema", "Manual"]


@pytest.mark.parametrize("ruin", ["{", '{"claims": {"schema01": [1]}, "reopened": 3, "branches": {"a": ""}}'])
def test_a_ruined_ledger_holds_nothing(shop, ruin):
    take(shop)
    (claims_folder(shop) / "ledger.json").write_text(ruin)
    assert take(shop) == ["Schema"]


@posix_only
def test_where_claims_cannot_be_written_it_says_so(shop):
    shop.mb("task", "open", "schema01")
    folder = claims_folder(shop)
    folder.rename(folder.with_name("aside"))
    folder.write_text("")  # modes do not stop root
    assert "Nothing was claimed" in shop.refused("task", "next")
    assert "Nothing was claimed" in shop.mb("task", "doing", "schema01")
    assert "Next: routes01" in shop.mb("task", "done", "schema01")


def test_a_plan_that_only_another_worktree_has_is_listed_and_never_taken(bank):
    other = worktree(bank, "other")
    other.plan("refunds", "Call the bank")
    take(other)
    [row] = bank.json("tasks")["tasks"]
    assert (row["branch"], row["state"]) == ("other", "doing")
    assert "only on branch other; taken" in bank.mb("tasks", "--all")
    other.mb("task", "open", row["id"])
    assert take(bank) == []
    assert "merge that branch" in bank.mb("task", "next")

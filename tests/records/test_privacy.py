"""What is private stays out of the team's files, other accounts' reach and the output."""

import os
import stat

import pytest

needs_modes = pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")


@pytest.mark.parametrize("scope", ["--private", "--global"])
def test_a_team_session_quotes_no_task_of_the_users_own(bank, scope):
    earlier, last = (
        bank.json("task", "add", text, scope)["tasks"][0]["id"]
        for text in ("Call the lawyer", "Pay the rent")
    )
    shared = bank.json("task", "add", "Round the totals")["tasks"][0]["id"]
    bank.mb("task", "done", earlier)
    closed = bank.json("done", "Tidied up", "--task", last, "--task", shared)
    assert set(closed["tasks"]) == {earlier, last, shared}
    assert "Round the totals" in bank.read(closed["path"])
    for path in bank.bank.rglob("*.md"):
        assert "lawyer" not in path.read_text("utf-8")
        assert "Pay the rent" not in path.read_text("utf-8")


def test_plan_and_done_do_not_echo_a_private_part(bank):
    text = "Ask <private>Ada</private> first"
    plan = bank.json("plan", "fix", "totals", "--task", text, "--accept", text)
    closed = bank.json("done", "Planned it", "--next", text)
    assert plan["tasks"][0]["text"] == plan["criteria"][0]["text"] == closed["next"] == "Ask  first"
    assert text in bank.read(plan["path"])
    assert text in bank.read(closed["path"])


@needs_modes
@pytest.mark.parametrize(("before", "after"), [(0o755, 0o700), (0o775, 0o775)])
def test_the_index_is_closed_to_accounts_that_only_read(bank, before, after):
    local = bank.bank / ".local"
    local.chmod(before)
    bank.mb("search", "totals")
    assert stat.S_IMODE(local.stat().st_mode) == after

"""`summary`, a pull request's description."""

import pytest


@pytest.fixture
def feature(bank):
    bank.mb("adr", "Decided on the trunk")
    bank.commit()
    bank.git("switch", "-qc", "refunds")
    criteria = ["--accept", "Refunds add up", "--check", "git --version", "--accept", "The button shows"]
    bank.plan("Refunds", "Write it", "Email", "Document", more=["--goal", "Money goes back", *criteria])
    return bank


def test_it_tells_the_branch_and_nothing_private(feature):
    written, email, _ = (task["id"] for task in feature.json("tasks")["tasks"])
    feature.mb("task", "done", written)
    feature.mb("task", "skip", email)
    feature.mb("adr", "Keep cents <private>for Tom</private>")
    feature.commit()
    feature.mb("adr", "Tom's own", "--private")
    feature.git("worktree", "add", "-q", "-b", "other", "../other", "main")
    feature.mb("adr", "Tom's other branch", "-C", "../other")
    text = feature.json("summary")["text"]
    assert feature.mb("summary").strip() == text
    assert "**Refunds**: Money goes back" in text and "Keep cents" in text
    assert text.endswith("## Dropped\n\n- Email\n\n## Left to do\n\n- Document")
    assert "Tom" not in text and "trunk" not in text
    assert "Decided on the trunk" in feature.mb("summary", "--since", "main~1")
    assert feature.json("summary", "--since", "HEAD")["text"] == ""


def test_only_a_result_on_this_code_is_ticked(feature):
    assert "[x]" not in feature.mb("summary")
    feature.mb("test")
    feature.mb("verify", "--met", feature.json("verify", code=1)["criteria"][1]["id"], "Saw it", code=1)
    text = feature.mb("summary")
    assert "[x] Refunds add up — passed" in text
    assert "[x] The button shows — judged met, not tested: Saw it" in text
    feature.write("src/cart.py", "changed = True\n")
    text = feature.mb("summary")
    assert "[x]" not in text and "passed" not in text and text.count("outdated") == 2


def test_an_unknown_start_is_refused(bank):
    assert "no-such" in bank.refused("summary", "--since", "no-such")
    bank.git("branch", "-m", "odd")
    assert "--since" in bank.refused("summary")


def test_a_dropped_plan_gives_its_reason_and_no_goal_or_task(feature):
    feature.mb("plan", "drop", "Refunds", "The bank does it")
    assert feature.json("summary")["text"] == "## Dropped\n\n- **The plan “Refunds”**: The bank does it"

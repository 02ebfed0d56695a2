"""Which thread a new conversation is given, and which others it is told of."""

from datetime import datetime, timedelta, timezone

import pytest
from support import size
from work.chats import DAY, chat, past_session, shell_of, topics

ORDERS = "Move the orders table to Postgres"
FISH = "Fix the fish escaping"


def test_a_chat_that_stopped_is_still_offered_after_another_closes(bank):
    bank.write("src/db.py", "x = 1\n")
    chat(bank, ORDERS, ("edit", "src/db.py"))
    other = chat(bank, "Reword the footer", ("edit", "src/cart.py"), ago=30)
    shell_of(bank, other).mb("done", "Reworded the footer", "--next", "Translate it")
    bank.mb("done", "Closed by hand, with no conversation")
    assert topics(bank) == ["Closed by hand, with no conversation", "Reworded the footer", ORDERS]
    stopped = bank.json("start")["threads"][2]
    assert (stopped["author"], stopped["branch"]) == ("dev", "main")
    assert "## Unfinished conversation, unreviewed (claude-code" in bank.mb("start", stopped["id"])


def test_each_person_gets_their_own_next_step_and_a_line_for_the_other(bank):
    teammate = bank.clone("teammate")
    for place, name in ((bank, "Alice"), (teammate, "Bob")):
        place.git("config", "user.name", name)
        place.write(f"src/{name}.py", "x = 1\n")
        place.mb("done", f"Work of {name}", "--next", f"Step of {name}")
        place.commit()
    bank.git("pull", "-q", "--no-rebase", "--no-edit", teammate.root)
    teammate.git("pull", "-q")
    for place, name, other in ((bank, "Alice", "Bob"), (teammate, "Bob", "Alice")):
        brief = place.json("start")
        assert [thread["author"] for thread in brief["threads"]] == [name, other]
        assert f"Next step: Step of {name}" in brief["text"]
        assert f"({other}, on main, minutes ago): Work of {other} → Step of {other}" in brief["text"]
    bank.git("config", "user.name", "Carol")
    assert "## Last session (by Bob" in bank.mb("start")


def test_three_others_are_listed_and_a_teammate_is_among_them(bank):
    past_session(bank, "Theirs", "Go on", ago=9 * DAY, author="Bob")
    past_session(bank, "Finished", ago=100)
    for number in range(6):
        past_session(bank, f"Job {number}", "Go on", ago=number * DAY + 10)
    assert topics(bank) == ["Job 0", "Job 1", "Job 2", "Theirs"]


def test_a_thread_leaves_the_list_with_age_and_an_old_step_says_how_old(bank):
    past_session(bank, "Old", "Go on", ago=40 * DAY)
    past_session(bank, "Older", "Go on", ago=50 * DAY, folder="src")
    assert topics(bank) == ["Old"]
    assert "40 days ago)\nNext step: Go on" in bank.mb("start")


def test_an_old_status_says_how_old(bank):
    bank.mb("done", "Work", "--status", "In beta")
    assert "## Status\n" in bank.mb("start")
    today = datetime.now().date()
    bank.edit(".memory-bank/STATUS.md", str(today), str(today - timedelta(days=90)))
    assert "## Status (written 9" in bank.mb("start")


def test_the_nearest_folder_comes_first(bank):
    web = bank.at("packages/web")
    chat(bank, "Restyle the checkout banner", ("edit", "banner.css"), folder=web.root, ago=600)
    bank.at("packages/api").mb("done", "Paged the orders", "--next", "Page the refunds")
    assert topics(web) == ["Restyle the checkout banner", "Paged the orders"]
    assert topics(web.at("src"))[0] == "Restyle the checkout banner"
    assert topics(bank)[0] == "Paged the orders"


def test_a_persons_chat_comes_before_any_number_of_a_scripts_runs(bank):
    chat(bank, ORDERS, ("edit", "src/db.py"), ago=900)
    for number in range(25):
        chat(bank, f"Lint module {number}", ("edit", "src/cart.py"), entrypoint="sdk-cli")
    bank.mb("capture")
    assert topics(bank)[0] == ORDERS
    assert "a script's claude-code run" in bank.mb("start")


def test_a_worktrees_own_thread_comes_before_mains(bank):
    bank.git("worktree", "add", "-q", "-b", "side", bank.root.parent / "side")
    side = bank.at("../side")
    chat(bank, FISH, ("edit", "fish.py"), folder=side.root, ago=900, gitBranch="side")
    chat(bank, ORDERS, ("edit", "src/db.py"))
    assert topics(side) == [FISH, ORDERS]
    assert topics(bank) == [ORDERS, FISH]


@pytest.mark.parametrize("how", ["--no-ff", "--squash"])
def test_the_follow_ups_of_merged_branches_replace_the_old_step(bank, how):
    bank.mb("done", "On main", "--next", "Old step")
    bank.commit()
    for name in ("refunds", "coupons"):
        bank.git("switch", "-qc", name, "main")
        bank.mb("done", f"Built {name}", "--next", f"Announce {name}")
        bank.commit()
    bank.git("switch", "-q", "main")
    assert topics(bank) == ["On main"]
    for name in ("refunds", "coupons"):
        bank.git("merge", "-q", how, "--no-edit", name)
        bank.commit()
    bank.git("branch", "-qD", "refunds")
    assert topics(bank) == ["Built coupons", "Built refunds"]
    bank.mb("done", "Released", "--next", "Watch the logs")
    assert topics(bank) == ["Released"]


def test_a_chat_leaves_when_its_branch_is_merged(bank):
    bank.git("switch", "-qc", "side")
    chat(bank, FISH, ("edit", "fish.py"), gitBranch="side")
    bank.commit()
    bank.git("switch", "-q", "main")
    assert topics(bank) == [FISH]
    bank.git("merge", "-q", "side")
    assert topics(bank) == []
    bank.git("branch", "-qd", "side")
    assert topics(bank) == []


def test_a_date_in_the_future_pins_nothing(bank):
    chat(bank, ORDERS, ("edit", "src/db.py"), ago=600)
    past_session(bank, "Wrong clock", "Never", ago=-400 * DAY)
    past_session(bank, "Wrong clock, older release", "Never", ago=-400 * DAY, author="")
    assert topics(bank) == [ORDERS]
    bank.mb("done", "Today", "--next", "Go on")
    assert topics(bank) == ["Today", ORDERS]


def test_times_compare_as_moments(bank):
    for title, hours_ago, zone in (("Earlier, in the east", 3, 13), ("Later, in the west", 1, -10)):
        created = datetime.now(timezone(timedelta(hours=zone))) - timedelta(hours=hours_ago)
        past_session(bank, title, "Go on", created=created.isoformat())
    assert topics(bank) == ["Later, in the west", "Earlier, in the east"]


def test_sessions_of_the_first_release_keep_one_thread_for_each_branch(bank):
    chat(bank, ORDERS, ("edit", "src/db.py"), ago=2 * DAY)
    for number in range(300):
        branch = "main" if number % 2 == 0 else f"merged-{number}"
        past_session(bank, f"Job {number}", "Go on", ago=DAY + number * 3600, author="", branch=branch)
    assert topics(bank) == ["Job 0"]
    bank.mb("done", "Upgraded", "--next", "Go on")
    assert topics(bank) == ["Upgraded"]


def test_the_name_of_the_trunk_is_no_search_term(bank):
    bank.write(".memory-bank/notes/2020-01-01_loop.md", "# The main loop polls\n")
    for number in range(3):
        bank.write(f".memory-bank/notes/2021-01-01_{number}.md", f"# Widget {number}\n")
    assert "main loop" not in bank.mb("start")
    bank.git("switch", "-qc", "loop")
    assert "main loop" in bank.mb("start")


@pytest.fixture
def two_jobs(bank):
    past_session(bank, "Half of the fish escaping is in", "Quote the backslash", ago=30 * DAY)
    past_session(bank, "修复了导出文件的乱码", "补上表头的测试", ago=29 * DAY)
    for number in range(25):
        past_session(bank, f"Reworded footer {number}", "Translate it", ago=DAY + number)
    return bank


def test_a_topic_names_a_thread(two_jobs):
    assert "Next step: Quote the backslash" in two_jobs.mb("start", "fish escaping")
    assert topics(two_jobs, "fish escaping")[1] == "Reworded footer 0"
    assert topics(two_jobs, "fish pricing")[0] == "Reworded footer 0"


@pytest.mark.parametrize(
    ("prompt", "step"),
    [
        ("continue the fish escaping fix", "Quote the backslash"),
        ("OK, let's pick up fish escaping. Run the linter and the formatter first.", "Quote the backslash"),
        ("继续修复导出乱码的问题", "补上表头的测试"),
    ],
)
def test_a_prompt_brings_the_thread_that_it_names_once(two_jobs, prompt, step):
    two_jobs.hook("session-start", session_id="a")
    assert f"Next step: {step}" in two_jobs.hook("prompt", session_id="a", prompt=prompt)
    assert two_jobs.hook("prompt", session_id="a", prompt=prompt) == ""


def test_other_prompts_bring_no_thread(two_jobs):
    two_jobs.hook("session-start", session_id="a")
    given_already = "continue the reworded footer"
    for prompt in (
        "continue",
        "继续",
        "how does fish escaping work?",
        "continue the fish pricing",
        given_already,
    ):
        assert two_jobs.hook("prompt", session_id="a", prompt=prompt) == ""


def test_a_long_conversation_fits_in_a_prompts_budget(bank):
    wishes = [f"Always keep case {number} of the shell as it is, " + "word " * 40 for number in range(30)]
    chat(bank, FISH, ("edit", "fish.py"), *wishes, FISH)
    bank.mb("capture")
    said = bank.hook("prompt", prompt="continue the fish escaping fix")
    assert FISH in said and size(said) <= 1500

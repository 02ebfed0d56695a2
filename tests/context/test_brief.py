import pytest
from support import fill, size


def test_the_brief_is_in_order_of_authority(bank):
    bank.mb("remember", "Team rule")
    bank.mb("remember", "Own rule", "--global")
    bank.write(".memory-bank/plan.md", "# Direction\n\nMobile first.\n")
    bank.write(".memory-bank/BACKLOG.md", "Someday dark mode.\n")
    bank.plan("rounding", "Write a test", more=["--goal", "Totals match"])
    bank.note("Rounding is per line", "--type", "decision")
    bank.mb("done", "Found the cause", "--next", "Fix total()")
    brief = bank.mb("start")
    order = [
        "Own rule",
        "Team rule",
        "Fix total()",
        "Found the cause",
        "A tiny web shop",
        "Totals match",
        "Write a test",
        "Mobile first",
        "Rounding is per line",
    ]
    assert sorted(order, key=brief.index) == order
    assert "dark mode" not in brief and "<!--" not in brief
    assert bank.hook("session-start") == brief.strip() == bank.json("context")["text"]


@pytest.mark.parametrize("word", ["word ", "汉字🎉"])
def test_the_budget_holds_on_any_bank(bank, word):
    fill(bank, 1000)
    bank.write(".memory-bank/notes/huge.md", "# " + word * 17_000)
    bank.write(".memory-bank/INSTRUCTIONS.md", "".join(f"- Rule {n} {word * 8}\n" for n in range(200)))
    for name in ("STATUS.md", "plan.md"):
        bank.write(f".memory-bank/{name}", word * 9000)
    bank.plan(word * 90, *(f"{n} {word * 50}" for n in range(60)), more=["--goal", word * 900])
    bank.mb("done", word * 2000, "--next", "Resume here " + word * 300)
    for brief in (bank.mb("start"), bank.mb("start", word * 500), bank.hook("session-start")):
        assert size(brief) <= 7500
        assert brief.index("Rule 199 ") < brief.index("Next step: Resume here") < brief.index("## Left out")
        assert "more lines of hard rules. Read them first: `memory-bank show rules`" in brief
    assert "Rule 0 " in bank.mb("show", "rules")


def test_a_topic_brings_its_records(bank):
    bank.note("Webhooks retry for three days")
    fill(bank, 30)
    assert "Webhooks retry" in bank.mb("start", "webhook")
    assert "Widget" not in bank.mb("start", "webhook")


def test_each_branch_resumes_its_own_session(bank):
    bank.mb("done", "On main", "--next", "Main step")
    bank.git("switch", "-qc", "side")
    bank.mb("done", "On side", "--next", "Side step")
    bank.git("switch", "-q", "main")
    brief = bank.mb("start")
    assert "Next step: Main step" in brief and "on side, minutes ago): On side → Side step" in brief


def test_a_fresh_clone_gets_the_same_brief(bank):
    plan = bank.plan("first", "a", "b")
    bank.plan("second", "c")
    fill(bank, 20)
    bank.mb("done", "Did a", "--task", plan["ids"][0], "--next", "Do b")
    bank.commit()
    teammate = bank.clone("teammate").having(TZ="Asia/Shanghai")
    assert teammate.mb("start") == bank.mb("start")
    assert teammate.git("status", "--porcelain") == ""


def test_a_conflicted_record_is_never_given_as_fact(bank):
    bank.write(".memory-bank/notes/x.md", "# Port is\n<<<<<<< HEAD\n80\n=======\n443\n>>>>>>> side\n")
    brief = bank.mb("start", "port")
    assert "Port is" not in brief and "merge conflict" in brief

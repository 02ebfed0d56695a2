"""The plans and the overview, and that they say what the brief says."""

import html
import re

import pytest
from history.samples import converse
from web.reading_forms import forms


def words(page):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page.partition("<main")[2])).split())


def tick_form(page, task_id):
    """What a click on the task posts."""
    return next(form for form in forms(page, "task") if form.get("id") == task_id)


def order(page):
    return re.findall(r'role="checkbox"[^>]*><span>(.*?)</span>', page)


def active_in_brief(bank):
    return re.search(r"Active plan: (\w+)", bank.json("start")["text"])[1]


@pytest.fixture
def shown(ask):
    def shown(view=""):
        status, page = ask(view)
        assert status == 200, words(page)
        return words(page)

    return shown


def test_only_choosing_changes_the_active_plan_or_the_order(bank, ask, shown):
    refunds = bank.plan("Refunds", "one", "two")
    search = bank.plan("Search", "three")
    loose = [bank.json("task", "add", text)["tasks"][0]["id"] for text in ("four", "five")]
    bank.mb("plan", "use", search["id"])
    page = ask("plans")[1]
    assert "Search active plan" in words(page)

    for task_id in (refunds["ids"][0], *loose):
        assert order(ask("task", tick_form(page, task_id), follow=True)[1]) == order(page)
    ask("task", {"action": "add", "plan": refunds["id"], "text": "six"})
    assert bank.states()["one"] == "done"
    assert "Search active plan" in shown("plans")
    assert active_in_brief(bank) == "Search"

    ask("use-plan", {"id": refunds["id"]})
    assert "Refunds active plan" in shown("plans")
    assert "Refunds active plan" in shown()
    assert active_in_brief(bank) == "Refunds"


def test_a_plan_that_was_put_aside_is_not_resumed_or_added_to(bank, ask):
    plan = bank.plan("Refunds", "one")
    bank.mb("plan", "pause", plan["id"])
    before = bank.read(plan["path"])
    assert ask("use-plan", {"id": plan["id"]})[0] == 400
    assert ask("task", {"action": "add", "plan": plan["id"], "text": "two"})[0] == 400
    assert bank.read(plan["path"]) == before


def test_a_task_is_added_to_an_existing_or_a_new_stage(bank, ask, shown):
    plan = bank.plan("Refunds", more=["--stage", "Model", "--task", "one", "--stage", "API", "--task", "two"])
    first, last = re.findall('<option value="([^"]*)"', ask("plans")[1])
    form = {"action": "add", "plan": plan["id"]}
    ask("task", form | {"text": "three", "stage": first})
    ask("task", form | {"text": "four", "stage": last, "new_stage": "Docs"})
    assert re.search("Model one ready three ready .*API two ready .*Docs four ready", shown("plans"))

    status, page = ask("task", form | {"text": " "})
    assert status == 400
    assert "--" not in words(page)


def test_ready_blocked_and_claimed(bank, ask, shown):
    plan = bank.plan("Refunds", more=["--task", "one", "--task", "two", "--after", "1", "--task", "three"])
    bank.mb("task", "doing", plan["ids"][0])
    author = bank.git("var", "GIT_AUTHOR_IDENT").partition(" <")[0]
    page = shown("plans")
    assert f"one claimed Claimed by {author}" in page
    assert "two blocked Waits for one" in page
    assert order(ask("plans?only=blocked")[1]) == ["two"]
    ready = [task["text"] for task in bank.json("tasks", "--ready")["tasks"]]
    assert order(ask("plans?only=ready")[1]) == ready == ["three"]


@pytest.mark.parametrize("change", [["skip"], ["doing"], ["edit", "other words"]])
def test_a_tick_on_a_stale_page_undoes_nothing(bank, ask, change):
    [task_id] = bank.plan("Refunds", "one")["ids"]
    form = tick_form(ask("plans")[1], task_id)
    bank.mb("task", change[0], task_id, *change[1:])
    before = bank.states()

    page = ask("task", form, follow=True)[1]
    assert "changed after the page was loaded" in page
    assert bank.states() == before

    ask("task", tick_form(page, task_id))
    assert bank.states() != before


def test_a_double_click_ticks_once(bank, ask):
    [task_id] = bank.plan("Refunds", "one")["ids"]
    form = tick_form(ask("plans")[1], task_id)
    ask("task", form)
    assert "changed after" not in ask("task", form, follow=True)[1]
    assert bank.states() == {"one": "done"}


def test_a_skipped_task_counts_as_in_the_brief(bank, shown):
    done, skipped, _ = bank.plan("Refunds", "one", "two", "three")["ids"]
    bank.mb("task", "done", done)
    bank.mb("task", "skip", skipped)
    assert "1 of 2 tasks done" in bank.json("start")["text"]
    assert "1 of 2 done" in shown()
    assert "1 of 2 done" in shown("plans")


def test_a_next_step_of_another_branch_says_so(bank, shown):
    bank.commit()
    bank.git("switch", "-qc", "refunds")
    bank.mb("done", "Modelled refunds", "--next", "Add the endpoint")
    assert "on branch" not in shown()
    bank.commit()
    bank.git("switch", "-qc", "other")
    author = bank.git("var", "GIT_AUTHOR_IDENT").partition(" <")[0]
    for text in (bank.json("start")["text"], shown(), shown("plans")):
        assert "Add the endpoint" in text
        assert "on branch refunds" in text
        assert author in text


@pytest.mark.parametrize("capture", ["on", "off"])
def test_the_conversations_are_those_of_the_brief(bank, shown, ask, capture):
    prompts = ["Rework the refund rounding in the cart module", "hello"]
    converse(bank, prompts[0], ("pass", "pytest"), ago=600)
    converse(bank, prompts[1])
    bank.mb("capture")
    if capture == "off":
        ask("setup", {"mode": "off"})
    brief = bank.json("start")["text"]
    assert [prompt in brief for prompt in prompts] == [capture == "on", False]
    for view in ("", "plans"):
        assert [prompt in shown(view) for prompt in prompts] == [capture == "on", False]


def test_an_imported_status_is_shown(bank, shown):
    bank.write("old/memory-bank/projectbrief.md", "# Project brief\n\nA shop.\n")
    bank.write(
        "old/memory-bank/activeContext.md", "# Active\n\n## Current focus\n\nMoving tax to the cart.\n"
    )
    bank.mb("import", "old/memory-bank")
    for text in (bank.json("start")["text"], shown()):
        assert "Status imported from" in text
        assert "Moving tax to the cart." in text

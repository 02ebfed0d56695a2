"""Rewriting a record, setting a plan aside, and what one result settles."""

import json

import pytest

SECRET = "<private>ask Dana\nfirst</private>"


def test_a_rewritten_record_keeps_its_id_fields_and_private_parts(bank):
    saved = bank.json(
        "note", "Retries <private>Acme</private> last a day", f"Old {SECRET} words", "--tags", "api"
    )
    header = bank.read(saved["path"]).partition("\n# ")[0]
    bank.mb("set", saved["id"], "--title", "Retries last three days", "--text", "New words")
    assert bank.read(saved["path"]) == (
        f"{header}\n# Retries last three days <private>Acme</private>\n\nNew words\n\n{SECRET}\n"
    )
    assert bank.titles("search", "three days") == ["Retries last three days"]
    assert "Nothing changed" in bank.mb("set", saved["id"], "--text", "New words")
    assert "empty" in bank.refused("set", saved["id"], "--text", "")


@pytest.mark.parametrize(
    "written",
    [
        "Old words\n",
        "---\ntitle: Old\n---\nOld words\n",
        "# Old\r\n\r\nOld words\r\n",
        "# ADR-004: Old\nOld words",
    ],
)
def test_a_hand_written_record_is_rewritten(bank, written):
    bank.write(".memory-bank/notes/old.md", written)
    [before] = bank.json("list")["hits"]
    bank.mb("set", before["id"], "--title", "Fresh", "--text", "Other words")
    [after] = bank.json("list")["hits"]
    assert (after["id"], after["label"]) == (before["id"], before["label"])
    assert (after["title"], after["snippet"]) == ("Fresh", "Other words")


def test_a_plans_text_is_its_goal(bank):
    plan = bank.plan("totals", "Round", more=["--goal", "Old aim", "--accept", "It adds up"])
    before = bank.read(plan["path"])
    bank.mb("set", plan["id"], "--title", "sums", "--text", "New aim")
    assert bank.read(plan["path"]) == before.replace("Old aim", "New aim").replace("# totals", "# sums")
    assert "plan add" in bank.refused("set", plan["id"], "--text", "```\nan open fence")
    assert "plan drop" in bank.refused("set", plan["id"], "--status", "dropped")
    assert "plan drop" in bank.refused("note", "Other", "--supersedes", plan["id"])


def offered(bank):
    return {task["text"] for task in bank.json("tasks")["tasks"]}


def test_a_plan_is_chosen_paused_and_resumed(bank):
    first = bank.plan("totals", "Round")
    second = bank.plan("refunds", "Refund")
    for plan in (second, first):
        bank.mb("plan", "use", plan["id"])
        assert [problem["id"] for problem in bank.json("verify", code=1)["problems"]] == plan["ids"]
    bank.mb("plan", "pause")
    assert "status: paused" in bank.read(first["path"])
    assert offered(bank) == {"Refund"}
    assert "Round" not in bank.mb("start")
    bank.mb("plan", "pause", "refunds")
    assert "plan use" in bank.refused("verify")
    assert "1 task left" in bank.mb("plan", "use", "totals")
    assert offered(bank) == {"Round"}


def test_a_dropped_plan_is_recalled_with_its_reason(bank):
    plan = bank.plan(
        "Cache prices in Redis", "Add the client", more=["--goal", "Prices come from a Redis cache"]
    )
    prompt = "Let's cache the prices in Redis"
    assert not bank.hook("prompt", prompt=prompt)
    dropped = bank.json("plan", "drop", plan["id"], "Tariffs change hourly <private>says Dana</private>")
    assert "done" not in dropped["path"] and "status: dropped" in bank.read(dropped["path"])
    assert not offered(bank)
    [hit] = bank.json("search", "tariffs hourly")["hits"]
    assert (hit["id"], hit["status"]) == (plan["id"], "dropped")
    recalled = bank.hook("prompt", prompt=prompt)
    assert "[plan dropped]" in recalled and "Tariffs change hourly" in recalled and "Dana" not in recalled
    assert not bank.hook("prompt", prompt="Add a test for the login page")
    assert "plan use" in bank.refused("plan", "close", plan["id"], "--force")

    assert bank.json("plan", "use", "Cache prices in Redis")["path"] == plan["path"]
    assert offered(bank) == {"Add the client"}
    assert not bank.hook("prompt", prompt=prompt)


def statuses(bank):
    hits = bank.json("list", "--type", "experiment", "--type", "hypothesis")["hits"]
    return {hit["label"]: hit["status"] for hit in hits}


@pytest.mark.parametrize("name", ["EXP-001", "H-001"])
def test_one_result_closes_an_experiment_and_its_hypothesis(bank, name):
    bank.mb("hypothesis", "Caching halves checkout time")
    plan = bank.plan("cache", "Measure", kind="experiment")
    said = bank.mb("set", name, "--status", "refuted", "--outcome", "Only 3% faster")
    assert f"1 task left: {plan['ids'][0]} Measure" in said
    assert statuses(bank) == {"EXP-001": "refuted", "H-001": "refuted"}
    assert bank.mb("recall", "does caching halve checkout time").count("Only 3% faster") == 1


def test_a_hypothesis_waits_for_its_other_experiment(bank):
    bank.mb("hypothesis", "Caching halves checkout time")
    bank.plan("small", kind="experiment")
    bank.plan("large", kind="experiment")
    assert "EXP-002 is still running" in bank.mb("set", "EXP-001", "--status", "confirmed")
    bank.mb("plan", "drop", "large", "No machine is big enough")
    assert statuses(bank) == {"EXP-001": "confirmed", "EXP-002": "abandoned", "H-001": "open"}


def test_done_names_unverified_criteria_only_after_the_last_task(bank):
    plan = bank.plan("totals", "Round", "Sum", more=["--accept", "It adds up"])
    assert "Unverified" not in bank.mb("done", "Half", "--task", plan["ids"][0])
    assert "Unverified: 1 of" in bank.mb("done", "All", "--task", plan["ids"][1])


def listed(project):
    return project.mb("test", "--list").splitlines()


def test_a_package_is_tested_by_its_own_command(bank):
    bank.write("apps/web/package.json", json.dumps({"scripts": {"test": "vitest"}}))
    bank.write("apps/web/src/cart.js", "1\n")
    bank.write("api/go.mod", "module api\n")
    bank.write("examples/demo/go.mod", "module demo\n")
    bank.commit()
    assert listed(bank) == ["cd api && go test ./...", "cd apps/web && npm test"]
    bank.write("apps/web/src/cart.js", "2\n")
    assert listed(bank) == ["cd apps/web && npm test"]
    bank.write("Makefile", "test:\n\ttrue\n")
    assert listed(bank) == ["make test"]
    assert bank.mb("-C", "apps/web/src", "test", "--list").strip() == "cd apps/web && npm test"


def test_one_packages_pass_does_not_hide_anothers_failure(bank):
    for name, code in (("bad", 1), ("good", 0)):
        bank.write(f"{name}/go.mod", f"module {name}\n")
        bank.write(f"{name}/scripts/test", f"#!/bin/sh\nexit {code}\n")
        (bank.root / name / "scripts" / "test").chmod(0o755)
    bank.plan("totals")
    bank.mb("-C", "bad", "test", code=1)
    bank.mb("-C", "good", "test")
    assert [problem["code"] for problem in bank.json("verify", code=1)["problems"]] == ["tests-failed"]

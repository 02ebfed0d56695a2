"""A new record or rule is shown beside the one that it may replace, and superseding leaves one live."""

import re

import pytest

from memory_bank.bank.workspace import locate
from memory_bank.commands import note


def similar_titles(bank, old, new):
    ws = locate(str(bank.root), bank.environment())
    note.run(ws, old)
    return [row["title"] for row in note.run(ws, new).data["similar"]]


def run_printed_command(bank, printed):
    [command] = re.findall("`memory-bank (.*)`", printed)
    return bank.mb(*command.split())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Store money as integer cents", "Money is stored in cents, never floats"),
        ("The API timeout is 30 seconds", "API requests time out: the timeout is 60 seconds"),
        ("Always squash merge", "Never squash merge"),
        ("Queue is Redis", "Queue is SQS"),
        ("Use npm for installs", "Use pnpm for installs"),
        ("订单金额用分存储", "订单金额用元存储"),
        ("支付回调必须做幂等处理", "支付回调要幂等处理"),
        ("消息队列使用 Redis", "消息队列改用 Kafka"),
    ],
)
def test_a_reworded_or_contradicting_record_is_shown(bank, old, new):
    assert similar_titles(bank, old, new) == [old]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Queue is Redis", "Cache is Redis"),
        ("Use pnpm", "Use black"),
        ("Stripe retries webhooks for 3 days", "Stripe amounts are in cents"),
        ("The upload modal closes on Escape", "File upload is atomic"),
        ("订单金额用分存储", "订单列表按时间倒序分页"),
    ],
)
def test_another_fact_is_not(bank, old, new):
    assert similar_titles(bank, old, new) == []


@pytest.mark.parametrize(("verb", "scope"), [("note", []), ("adr", []), ("note", ["--private"])])
def test_the_printed_command_leaves_one_live_record(bank, verb, scope):
    old = bank.note("Queue is Redis", *scope)
    printed = bank.mb(verb, "Queue is SQS")
    assert f"It supersedes {old}." in run_printed_command(bank, printed)
    assert bank.titles("list") == ["Queue is SQS"]
    assert "broken-reference" not in bank.mb("doctor", "--json", code=None)


def test_superseding_afterwards_carries_over_what_the_new_record_lacks(bank):
    given = ["--type", "obstacle", "--tags", "old", "--keys", "pennies", "--code", "src/cart.py::total"]
    old = bank.note("Totals drift", *given)
    first = bank.note("Sums are floats")
    new = bank.json("note", "Round per line", "--tags", "new", "--supersedes", first)
    bank.mb("set", new["id"], "--supersedes", old)
    text = bank.read(new["path"])
    for line in ("type: obstacle", 'tags: ["new"]', 'keys: ["pennies"]', "src/cart.py::total", first, old):
        assert line in text


def test_superseding_a_superseded_record_names_its_successor(bank):
    first = bank.note("Queue is Redis")
    second = bank.note("Queue is SQS", "--supersedes", first)
    third = bank.note("Queue is NATS", "--supersedes", second, "--keys", "broker")
    done = bank.attempt("note", "Queue is Kafka", "--supersedes", first)
    assert f"already superseded by {third}" in done.stderr
    assert "Similar" not in done.stdout
    assert bank.titles("list") == bank.titles("search", "broker") == ["Queue is Kafka"]
    last = bank.note("No broker at all")
    for _ in range(2):
        bank.mb("set", last, "--supersedes", second)
    assert bank.titles("list") == ["No broker at all"]


def test_superseding_never_leaves_none_live(bank):
    old = bank.note("Queue is Redis")
    new = bank.note("Queue is SQS", "--supersedes", old)
    assert "itself" in bank.refused("set", new, "--supersedes", new)
    assert f"its successor, {new}" in bank.refused("set", old, "--supersedes", new)


def test_a_near_rule_is_shown_with_its_line(bank):
    bank.write(".memory-bank/INSTRUCTIONS.md", "# Rules\n\n- Be brief\n- Use npm for installs\n")
    assert ".memory-bank/INSTRUCTIONS.md:4" in bank.mb("note", "Use yarn for installs", "--private")
    [rule] = [
        row for row in bank.json("remember", "Use pnpm for installs")["similar"] if "npm" in row["title"]
    ]
    assert rule["title"] == "Use npm for installs"
    bank.edit(".memory-bank/INSTRUCTIONS.md", "- Be brief\n- Use npm for installs", "* use NPM for installs.")
    assert rule["id"] in [row["id"] for row in bank.json("remember", "Use pnpm for installs")["similar"]]
    assert bank.read(".memory-bank/INSTRUCTIONS.md").count("pnpm") == 1


def test_a_new_rule_can_retire_a_near_record(bank):
    bank.note("Merges are squashed")
    run_printed_command(bank, bank.mb("remember", "Never squash merges"))
    assert "Merges are squashed" not in bank.titles("list")


def test_a_private_part_of_the_rules_is_never_shown(bank):
    bank.write(".memory-bank/INSTRUCTIONS.md", "# Rules\n\n<private>\n- Deploy as user tom\n</private>\n")
    assert bank.json("note", "Deploy as user ann")["similar"] == []


def test_a_global_record_names_no_files_by_way_of_what_it_supersedes(bank):
    old = bank.note("Tabs", "--global")
    for flag in ("--code", "--about"):
        assert "global record" in bank.refused("note", "Spaces", "--supersedes", old, flag, "src/cart.py")


def test_nothing_supersedes_an_open_plan(bank):
    plan = bank.plan("totals", "Round")["id"]
    record = bank.note("Another way")
    for command in (["note", "x"], ["note", "x", "--private"], ["set", record]):
        assert f"plan close {plan}" in bank.refused(*command, "--supersedes", plan)

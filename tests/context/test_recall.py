import pytest
from support import fill, size

WEBHOOKS = "Stripe retries webhooks for three days"
SMALL_TALK = [
    "thanks, looks good!",
    "ok continue",
    "hello, how are you today?",
    "好的，谢谢",
    "yes please",
    "fix it",
    "继续",
]
UNRELATED = [
    "rename the settings page and make the header blue",
    "write a poem about three cats",
    "run the tests",
    "把首页的标题改成蓝色",
]


@pytest.fixture
def known(bank):
    bank.note(
        WEBHOOKS, "Handlers must be idempotent. Thanks to support; it looks good today.", "--type", "api"
    )
    bank.note("订单同步任务会产生重复订单", "重试时必须带幂等键。", "--type", "lesson")
    return bank


@pytest.mark.parametrize("others", [0, 2000])
def test_a_prompt_gets_what_bears_on_it_and_otherwise_nothing(known, others):
    fill(known, others)
    long = (
        "I need to add retry handling to the Stripe webhook endpoint in the billing service, and "
        "please cover it with unit tests"
    )
    for prompt in ("why does stripe send the same webhook twice?", "webhooks?", long):
        assert known.titles("recall", prompt) == [WEBHOOKS], prompt
    assert "幂等键" in known.hook("prompt", prompt="为什么同步之后有重复订单？")
    assert {
        prompt: known.hook("prompt", prompt=prompt) for prompt in SMALL_TALK + UNRELATED
    } == dict.fromkeys(SMALL_TALK + UNRELATED, "")
    assert known.mb("recall", "thanks") == "NO_MATCH\n"


def test_once_in_a_conversation_until_it_is_compacted(known):
    def ask():
        return WEBHOOKS in known.hook("prompt", session_id="s", prompt="stripe webhook retries")

    assert [ask(), ask()] == [True, False]
    known.hook("session-start", session_id="s", source="compact")
    assert [ask(), ask()] == [True, False]


def test_never_a_superseded_expired_or_conflicted_record(bank):
    old = bank.note("Queue broker is Redis", "--code", "src/cart.py")
    bank.note("Moved to SQS", "--supersedes", old)
    bank.note("Queue broker frozen", "--expires", "2020-01-01", "--code", "src/cart.py")
    bank.write(".memory-bank/notes/x.md", "# Queue broker\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> x\n")
    assert bank.hook("prompt", prompt="queue broker") == ""
    on_file = bank.hook("tool", tool_input={"file_path": "src/cart.py"})
    assert "Moved to SQS" in on_file and "Queue broker" not in on_file


def test_the_hook_notices_new_files_and_edits_of_its_hits(known):
    known.write(".memory-bank/notes/pulled.md", "# Walrus pool size\n\nFive.\n")
    assert "Five" in known.hook("prompt", prompt="walrus pool size")
    known.write(".memory-bank/notes/pulled.md", "# Walrus pool size\n\nNine.\n")
    assert "Nine" in known.hook("prompt", prompt="walrus pool size")


def test_touching_a_file_brings_the_records_that_cite_it_or_its_folder(bank):
    bank.note("About the folder", "--code", "src")
    bank.note("About the total", "--code", "src/cart.py::total")
    bank.note("About the manifest", "--code", "pyproject.toml")
    for given in (
        {"file_path": str(bank.root / "src/cart.py")},
        {"command": "sed -n 1,9p src/cart.py"},
        {"command": "*** Begin Patch\n*** Update File: src/cart.py\n"},
    ):
        said = bank.hook("tool", tool_input=given)
        assert 0 < said.index("the total") < said.index("the folder") and "manifest" not in said
    bank.git("mv", "src", "lib")
    assert "About the total" in bank.hook("tool", tool_input={"file_path": "lib/cart.py"})


def test_the_budgets_hold(bank):
    for number in range(6):
        bank.note(f"Walrus pool {number} " + "汉字" * 90, "水池 walrus pool " * 900, "--code", "src/cart.py")
    bank.write("src/cart.py", "changed = 1\n")
    assert 900 < size(bank.hook("prompt", prompt="walrus pool")) <= 1500
    assert 300 < size(bank.hook("tool", tool_input={"file_path": "src/cart.py"})) <= 600


def test_explain_and_the_log(known):
    assert "left out" in known.mb("recall", "three blind mice ran", "--explain")
    assert "chosen" in known.mb("recall", "stripe webhooks", "--explain")
    known.hook("prompt", prompt="stripe webhook retries for customer quokka")
    [row] = known.json("recall", "--log")["log"]
    assert (row["client"], row["title"]) == ("claude-code", WEBHOOKS)
    assert "stripe" in row["why"] and "quokka" not in str(row)

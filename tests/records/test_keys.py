"""`--keys`: other words that find a record."""

import pytest
import yaml

from memory_bank.bank.fields import split_keys
from memory_bank.bank.workspace import locate
from memory_bank.mcp.tools import TOOLS, options_for


def header(bank, saved):
    return yaml.safe_load(bank.read(saved["path"]).split("---\n")[1])


@pytest.mark.parametrize("verb", ["note", "adr", "idea", "hypothesis"])
def test_keys_are_stored_and_find_the_record(bank, verb):
    saved = bank.json(verb, "Handlers are idempotent", "--keys", "charged twice，重复扣款")
    assert header(bank, saved)["keys"] == ["charged twice", "重复扣款"]
    assert bank.titles("search", "重复扣款") == ["Handlers are idempotent"]


def test_keys_split_at_any_comma_and_keep_their_spaces():
    assert split_keys(" Slow  start,a，b、c；d,, a\n") == ["Slow start", "a", "b", "c", "d"]


def test_a_key_weighs_like_the_title(bank):
    bank.note("Handlers are idempotent", "See the gateway.", "--keys", "double charge")
    bank.note("Refunds take days", "A double charge too.")
    assert bank.titles("search", "double charge")[0] == "Handlers are idempotent"
    assert bank.titles("recall", "why is there a double charge")[0] == "Handlers are idempotent"


@pytest.mark.parametrize("typed", ["keys: blank page，白屏", "keys: [blank page、白屏]", "keys:\n  - 白屏"])
def test_keys_typed_by_hand(bank, typed):
    bank.write(".memory-bank/notes/hydration.md", f"---\n{typed}\n---\n# Hydration mismatch\n")
    assert bank.titles("search", "白屏") == ["Hydration mismatch"]


def test_keys_carry_over_and_can_be_replaced_or_cleared(bank):
    old = bank.note("Queue is Redis", "--keys", "broker")
    new = bank.json("note", "Queue is SQS", "--supersedes", old)
    assert header(bank, new)["keys"] == ["broker"]
    bank.mb("set", new["id"], "--keys", "message bus")
    assert header(bank, new)["keys"] == ["message bus"]
    bank.mb("set", new["id"], "--keys", "")
    assert header(bank, new)["keys"] == []


def test_a_secret_among_the_keys_is_redacted(bank):
    secret = "ghp_" + "a1B2" * 9
    saved = bank.json("note", "Login", "--keys", f"sign in,{secret},auth")
    assert secret not in bank.read(saved["path"])
    assert header(bank, saved)["keys"][::2] == ["sign in", "auth"]


def test_the_mcp_tool_takes_keys_and_paths(bank):
    tool = TOOLS["note"]
    options = options_for(tool, {"title": "Cents", "keys": ["lost penny", "金额"], "about": "src"})
    saved = tool.command(locate(str(bank.root), bank.environment()), **options).data
    assert header(bank, saved)["keys"] == ["lost penny", "金额"]
    assert header(bank, saved)["about"] == ["src"]

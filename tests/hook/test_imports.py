"""What a hook loads is most of what it costs."""

import json
import re
import sys

import pytest

STANDARD = {"json", "contextlib", "zlib", "unicodedata", "gc", "warnings", "errno"}
INDEX = {"sqlite3", "datetime", "math"}
COMMON = """__main__ package hook.main hook.dialects context.moment context.on_start context.conversation
    hook.moments hook.dialects.claude_code hook.payloads search.filters search.sql
    search.reading search.vocabulary search.catalog search.store search.terms search.refresh bank.block
    bank.visits bank.private_key bank.siblings search.sibling_files work.pulses
    bank.citations bank.layout bank.links bank.local bank.model bank.scopes bank.workspace
    base.light_typing base.dates base.encoding
    base.errors base.files base.folders base.git base.globs base.log base.markdown base.names"""
RECALL = """codebase.fingerprints codebase.checking codebase.tree
    context.on_prompt context.on_tool context.unasked context.recall context.recall_log context.deliveries
    records.hits search.memos records.staleness codebase.freshness search.rank search.relevance
    context.tool_cue context.collisions
    search.passages search.prompts search.common_words context.by_prompt history.speech
    context.activity install.record bank.settings bank.configfile bank.wording
    search.verdict search.reasons context.by_file context.cue context.named_files"""
PAYLOAD = {"prompt": "walrus pool size", "tool_input": {"file_path": "src/cart.py"}}


def imported(bank, *command, payload=PAYLOAD):
    report = bank.having(PYTHONPROFILEIMPORTTIME="1").run(*command, stdin=json.dumps(payload)).stderr
    return set(re.findall(r"\| +([\w.]+)\r?\n", report))


@pytest.mark.parametrize("event", ["prompt", "tool", "stop", "session-start", "subagent-start"])
def test_the_modules_that_a_hook_imports(bank, event):
    bank.note("Walrus pool size", "--code", "src/cart.py::total")
    bank.hook("session-start")
    loaded = imported(bank, bank.program, "hook", event) - imported(
        bank, sys.executable, "-c", "import re, runpy"
    )
    own = {
        name.removeprefix("memory_bank.")
        for name in loaded
        if name.count(".") > 1 and name.startswith("memory_bank")
    }
    others = {name.partition(".")[0] for name in loaded if not name.startswith(("memory_bank", "_"))}
    assert others <= sys.stdlib_module_names | {"org"}
    assert others.isdisjoint(
        {"argparse", "dataclasses", "hashlib", "logging", "pathlib", "subprocess", "ast"}
    )
    if event in ("prompt", "tool"):
        assert own <= set(f"{COMMON} {RECALL}".split())
        assert others <= STANDARD | INDEX | {"collections", "encodings", "time"}


@pytest.mark.parametrize(
    ("event", "payload"),
    [
        ("stop", {}),
        ("prompt", {"prompt": "Ok, thanks."}),
        ("prompt", {"prompt": "好的，继续"}),
        ("tool", {"tool_input": {"command": "git status"}, "tool_response": {"stdout": "clean"}}),
    ],
)
def test_a_hook_with_nothing_to_do_loads_no_index(bank, event, payload):
    bank.note("Walrus pool size", "--code", "src/cart.py::total")
    loaded = imported(bank, bank.program, "hook", event, payload={"session_id": "one", **payload})
    assert "memory_bank.context.conversation" in loaded
    assert loaded.isdisjoint({"typing", "sqlite3", "datetime", "subprocess"})


def test_an_edited_file_is_parsed_only_for_a_record_that_is_still_to_be_given(bank):
    bank.note("Walrus pool size", "--code", "src/cart.py::total")
    payload = {"session_id": "one", "tool_input": {"file_path": "src/cart.py", "content": "x"}}
    was_parsed = []
    for number in range(2):
        bank.write("src/cart.py", f"def total():\n    return {number}\n")
        loaded = imported(bank, bank.program, "hook", "tool", payload=payload)
        was_parsed.append("memory_bank.codebase.symbols" in loaded)
    assert was_parsed == [True, False]


def test_a_hook_that_is_switched_off_loads_nothing(bank):
    loaded = imported(bank.having(MB_HOOKS="off"), bank.program, "hook", "session-start")
    assert {name for name in loaded if name.startswith("memory_bank.")} == {"memory_bank.__main__"}


@pytest.mark.parametrize("rules", ["- Write the test first\n", "- Use pnpm\n  - Deny command: `npm`\n"])
def test_the_hook_before_a_tool_loads_no_index_and_no_typing(bank, rules):
    bank.write(".memory-bank/INSTRUCTIONS.md", rules)
    loaded = imported(bank, bank.program, "hook", "pre-tool")
    assert loaded.isdisjoint({"typing", "sqlite3", "subprocess", "memory_bank.base.redact"})
    assert len([name for name in loaded if name.startswith("memory_bank.hook.dialects.")]) == 1
    assert "Deny" in rules or "memory_bank.context.moment" not in loaded
    assert ("memory_bank.context.guards" in loaded) == ("Deny" in rules)

"""What a headless run of Copilot's CLI does not send: its terminal's payloads, and those of VS Code."""

import json

import pytest
from hook.test_replayed import RULES, commands, fire
from support import posix_only

from memory_bank.hook.dialects import copilot

VS_CODE_TRANSCRIPT = "Code/User/workspaceStorage/1f/GitHub.copilot-chat/transcripts/s.jsonl"


@pytest.mark.parametrize(
    ("ending", "typed"), [("\n\nARGUMENTS: start 购物车\nnow\n", "/mb start 购物车\nnow"), ("\n", "/mb")]
)
def test_a_skills_text_is_not_the_prompt(ending, typed):
    expanded = (
        'The user explicitly invoked the "/mb" skill. Follow its instructions now.\n\n'
        f'<skill-context name="mb">\n# mb: the project\'s memory{ending}</skill-context>'
    )
    assert copilot.DIALECT.prompt({"prompt": expanded}) == typed


@pytest.fixture
def vs_code(bank):
    """Fires an event of the installed hooks, and gives the reply."""
    bank.mb("install", "--clients", "copilot")

    def reply(event, **more):
        [command] = commands(bank.home / ".copilot/hooks/memory-bank.json", event)
        payload = {
            "timestamp": "2026-01-01T00:00:00.000Z",
            "hook_event_name": event,
            "session_id": "s",
            "cwd": str(bank.root),
            "transcript_path": str(bank.home / VS_CODE_TRANSCRIPT),
        }
        return fire(bank, command, payload | more).get("hookSpecificOutput", {})

    return reply


@posix_only
def test_vs_code_gets_the_brief_and_recall_but_not_the_rules_again(bank, vs_code):
    bank.note("Totals are sums", "Never averages, wombat.", "--type", "decision", "--code", "src/cart.py")
    brief = vs_code("SessionStart", source="new")["additionalContext"]
    assert "A tiny web shop" in brief and RULES not in brief
    read = {"tool_name": "read_file", "tool_input": {"filePath": str(bank.root / "src/cart.py")}}
    assert "wombat" in vs_code("PostToolUse", **read, tool_response="")["additionalContext"]


@posix_only
def test_guards_know_vs_codes_tools(bank, vs_code):
    bank.mb("remember", "Leave the cart alone", "--deny-path", "src/**")
    file = {"filePath": str(bank.root / "src/cart.py")}
    writes = {
        "run_in_terminal": {"command": "rm src/cart.py"},
        "create_file": file,
        "replace_string_in_file": json.dumps(file),
        "multi_replace_string_in_file": {"replacements": [{"filePath": "README.md"}, file]},
        "apply_patch": {"input": "*** Begin Patch\n*** Delete File: src/cart.py\n*** End Patch"},
    }
    for tool, given in writes.items():
        assert vs_code("PreToolUse", tool_name=tool, tool_input=given)["permissionDecision"] == "deny", tool
    assert vs_code("PreToolUse", tool_name="read_file", tool_input=file) == {}

import json

import pytest
from clients.drivers import run, talk

NOTE = {"title": "Saved through MCP"}
CALLS = {
    "claude-code": {"tool": "mcp__memory-bank__note", "input": NOTE},
    "codex": {"tool": "exec", "input": f"text(await tools.mcp__memory_bank__note({json.dumps(NOTE)}))"},
    "opencode-1": {"tool": "memory-bank_note", "input": NOTE},
    "opencode-2": {"tool": "memory-bank_note", "input": NOTE},
    "kilo": {"tool": "memory-bank_note", "input": NOTE},
    "qwen-code": {"tool": "mcp__memory-bank__note", "input": NOTE},
    "pi": {"tool": "mcp__memory_bank__note", "input": NOTE},
    "copilot": {"tool": "memory-bank-note", "input": NOTE},
    "cline": {"tool": "memory-bank__note", "input": NOTE},
    "codebuddy": {"tool": "mcp__memory_bank__note", "input": NOTE},
}


@pytest.mark.parametrize("client", CALLS)
def test_a_real_client_saves_a_note_with_no_prompt(bank, client):
    bank.mb("install", "--clients", "all", "--mcp")
    # Some connect in the background, so the model first does other things. Cline stops at a repeated call.
    waiting = [run(f"memory-bank list --limit {n}") for n in range(1, 9)]
    talked = talk(bank.at("src"), client, "take a note", *waiting, CALLS[client])
    assert bank.titles("list") == ["Saved through MCP"], talked.output
    assert "Saved note" in talked.last

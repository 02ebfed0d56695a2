"""What is particular to Copilot: it runs Claude Code's hooks too, and a hook that fails is a denial."""

import json
import shutil

import pytest
from clients.drivers import delegate, read, run, talk

RULE = "Keep to one repository"


@pytest.mark.parametrize(
    "installs",
    [
        {"project": "claude-code"},
        {"project": "claude-code,copilot", "user": "claude-code,copilot"},
    ],
    ids=["claude-code-alone", "three-sets-of-hooks"],
)
def test_with_claude_codes_hooks_all_arrives_once_and_is_logged_once(bank, installs):
    # More than one prompt brings, so that a second hook has others to put in the place of the first's.
    for kind in ("refunds", "payouts", "invoices", "disputes", "charges"):
        bank.note(f"Stripe retries webhooks for {kind}", f"Store the ID of {kind}.", "--type", "api")
    bank.note("Totals are sums", "Never averages, wombat.", "--type", "decision", "--code", "src/cart.py")
    bank.mb("remember", RULE, "--deny-command", "git init")
    bank.mb("done", "Found the cause", "--next", "Round per line")
    for scope, clients in installs.items():
        bank.mb("install", "--clients", clients, "--scope", scope)
    steps = [read(bank.root / "src/cart.py"), run("git init second"), *delegate("copilot", "explore")]
    talked = talk(bank, "copilot", "why are stripe webhooks retried", *steps, flags=["--allow-all"])

    texts = (
        "# Memory bank rules",
        "keeps its memory for agents",
        "Next step: Round per line",
        "wombat",
        f"Rule: {RULE}",
    )
    assert [talked.last.count(text) for text in texts] == [1] * len(texts)
    assert "Store the ID of" in talked.first
    assert talked.last.count("Project memory shared by all coding agents") == 1
    assert talked.subagent_requests[0].count("You are a subagent") == 1
    assert talked.output.count("memory-bank: Denied") == 1
    assert not (bank.root / "second").exists()
    [log] = bank.bank.glob(".local/recalls-*.jsonl")
    rows = [json.loads(line) for line in log.read_text().splitlines()]
    logged = [(row["client"], row["title"]) for row in rows if "title" in row]
    assert len(logged) == len(set(logged)) and {client for client, _ in logged} == {"copilot"}
    assert [title for _, title in logged if title not in talked.last] == []


def test_the_patch_tool_of_other_models_is_guarded_and_captured(bank):
    bank.mb("remember", "Leave the source alone", "--deny-path", "src/**")
    bank.mb("install", "--clients", "copilot")
    steps = [
        {"tool": "apply_patch", "input": f"*** Begin Patch\n*** Add File: {path}\n+x\n*** End Patch\n"}
        for path in ("src/new.py", "new.py")
    ]
    talked = talk(bank, "copilot", "Add a module", *steps, flags=["--allow-all", "--model", "gpt-5.4"])
    assert "Rule: Leave the source alone" in talked.last, talked.output
    assert not (bank.root / "src/new.py").exists()
    assert "Files changed: new.py\n" in bank.mb("start")


def test_a_command_that_fails_in_the_background_brings_its_obstacle(bank):
    bank.note("sqlite3: database is locked", "Stop the worker first, quokka.", "--type", "obstacle")
    bank.write("slow.sh", "sleep 1; echo 'sqlite3.OperationalError: database is locked'; exit 1\n")
    bank.mb("install", "--clients", "copilot")
    started = {"command": "sh slow.sh", "description": "run", "mode": "async", "shellId": "slow"}
    steps = [
        {"tool": "bash", "input": started},
        {"tool": "read_bash", "input": {"shellId": "slow", "delay": 60}},
    ]
    assert talk(bank, "copilot", "Run the migration", *steps).last.count("quokka") == 1
    assert "`sh slow.sh` failed with `sqlite3.OperationalError" in bank.mb("start")


def test_nothing_is_denied_once_the_program_is_gone(bank):
    launcher = shutil.copy(bank.program, bank.home)
    bank.run(launcher, "install", "--clients", "copilot")
    assert launcher in (bank.home / ".copilot/hooks/memory-bank.json").read_text()
    bank.mb("install", "--clients", "claude-code,copilot", "--scope", "project")
    (bank.home / "memory-bank").unlink()
    assert "42-ran" in talk(bank.having(PATH="/usr/bin:/bin"), "copilot", "hello", run("echo 42-'ran'")).last


def test_a_projects_mcp_server_is_found(bank):
    bank.mb("install", "--clients", "copilot", "--scope", "project", "--mcp")
    note = {"tool": "memory-bank-note", "input": {"title": "Saved through MCP"}}
    talked = talk(bank, "copilot", "take a note", run("ls"), note)
    assert bank.titles("list") == ["Saved through MCP"], talked.output

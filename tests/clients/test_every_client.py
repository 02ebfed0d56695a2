"""One test for every real client, with all of them installed."""

import json

import pytest
from clients.drivers import DRIVERS, offline, run, talk
from clients.pinned import program
from support import write

RULES = "# Memory bank rules"
SKILL = "Write for a capable stranger"
CLOSE = run('memory-bank done "Rounded" --next "Tag the release"')


def ask_for_start(bank, client, *steps):
    """`/mb start`, or what stands for it where a client's headless mode does not expand it."""
    load = {
        "cline": [{"tool": "skills", "input": {"skill": "mb", "args": "start fix the cart"}}],
        "copilot": [{"tool": "skill", "input": {"skill": "mb"}}],
        "opencode-2": [{"tool": "skill", "input": {"id": "mb"}}],
    }
    prompt = f"{'$' if client == 'codex' else '/'}mb start fix the cart"
    return talk(bank, client, prompt, *load.get(client, []), *steps)


@pytest.mark.parametrize("scopes", ["user", "project", "user,project"])
@pytest.mark.parametrize("client", DRIVERS)
def test_rules_brief_skill_and_done(bank, client, scopes):
    bank.write("AGENTS.md", "Always wear a hat.\n")
    bank.mb("done", "Found the cause", "--next", "Round per line")
    for scope in scopes.split(","):
        bank.mb("install", "--clients", "all", "--scope", scope)
    talked = ask_for_start(bank, client, CLOSE)
    for request in (talked.first, talked.last):
        assert request.count(RULES) == 1
        assert request.count("Next step: Round per line") == 1
        assert request.count("Always wear a hat.") == 1
    assert talked.last.count(SKILL) == 1
    assert "start fix the cart" in talked.first
    assert "Next step: Tag the release" in bank.mb("start"), talked.output


@pytest.mark.parametrize("client", ["opencode-1", "opencode-2", "kilo"])
def test_only_the_everyday_verbs_stop_asking(bank, client):
    if client != "kilo":  # Kilo asks by default
        write(bank.home / ".config/opencode/opencode.json", '{"permission": {"bash": "ask"}}')
    bank.mb("install", "--clients", "all")
    talk(bank, client, "work", CLOSE, run('memory-bank remember "Obey"'))
    talk(bank, client, "work", run("memory-bank tasks && git init escaped"))
    assert "Tag the release" in bank.mb("start") and "Obey" not in bank.mb("start")
    assert not (bank.root / "escaped").exists()


@pytest.mark.parametrize("client", ["opencode-1", "opencode-2"])
def test_a_plugin_renews_the_brief_after_compaction(bank, client):
    bank.mb("install", "--clients", "all")
    request = talk(bank, client, "work", CLOSE, run("memory-bank list", tokens=199_000)).last
    assert "Work on the shop." in request, "the conversation was not compacted"
    assert [request.count(each) for each in ("Next step: Tag the release", RULES)] == [1, 1]


@pytest.mark.parametrize("client", ["claude-code", "opencode-1", "kilo"])
def test_the_users_claude_md_is_not_hidden(bank, client):
    write(bank.home / ".claude/CLAUDE.md", "Global hat.\n")
    bank.write("CLAUDE.md", "Project hat.\n")
    for scope in ("user", "project"):
        bank.mb("install", "--clients", "all", "--scope", scope)
    request = talk(bank, client, "hello").first
    assert [request.count(each) for each in ("Global hat.", "Project hat.", RULES)] == [1, 1, 1]


def test_doctor_agrees_with_codex_about_trust(bank):
    write(
        bank.home / ".codex/hooks.json",
        '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}}',
    )
    bank.mb("install", "--clients", "codex")
    assert "hooks-untrusted" in bank.mb("doctor")
    messages = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [str(bank.root)]}},
    ]
    asked = bank.write("../asked", "".join(json.dumps(each) + "\n" for each in messages))
    output = offline(bank, ["sh", "-c", f"(cat {asked}; sleep 4) | {program('codex')} app-server"], [])[
        "output"
    ]
    [answer] = [json.loads(line) for line in output.splitlines() if line.startswith('{"id":2')]
    hooks = answer["result"]["data"][0]["hooks"]
    trust = "".join(
        f'[hooks.state."{each["key"]}"]\ntrusted_hash = "{each["currentHash"]}"\n' for each in hooks
    )
    write(bank.home / ".codex/config.toml", trust)
    assert bank.json("doctor", "--strict")["findings"] == []

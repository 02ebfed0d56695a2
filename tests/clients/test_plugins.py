"""The repository as a plugin, installed by each client's own commands. One install serves every stage."""

import os
import shutil

import pytest
from clients.drivers import DRIVERS, NODE, offline, run, talk
from clients.pinned import program
from clients.test_guards import NO_APPROVALS
from support import ROOT

PLUGIN = "memory-bank@memory-bank"
INSTALL = {
    "claude-code": ["plugin marketplace add {source}", f"plugin install {PLUGIN}"],
    "codex": ["plugin marketplace add {source}", f"plugin add {PLUGIN}"],
    "copilot": ["plugin marketplace add {source}", f"plugin install {PLUGIN}"],
    "qwen-code": ["extensions install {source}:memory-bank --consent"],
}
HINT = "The memory-bank plugin needs its program"
SKILL = "Project memory shared by all coding agents"
SKILL_TEXT = "# mb: the project's memory"
LISTED_AS = {"codex": "memory-bank:mb"}  # it lists no descriptions
COMMANDS = {"codex": "$mb", "qwen-code": "/memory-bank:mb"}
LOADS_SKILL = {"copilot": [{"tool": "skill", "input": {"skill": "mb"}}]}  # -p does not expand /mb
GUARD = "Keep to one repository"
RULES_BRIEF_AND_RECALL = ("# Memory bank rules", "Prices are in cents", "walrus")


@pytest.fixture
def repository(checkout):
    shutil.copytree(ROOT / ".claude-plugin", checkout.root / ".claude-plugin")
    checkout.commit()
    return checkout


def install_plugin(project, client, repository):
    _, env = DRIVERS[client][0](project, "")
    path = os.pathsep.join([os.path.dirname(NODE), project.environment()["PATH"]])
    for line in INSTALL[client]:
        words = [word.format(source=repository.root) for word in line.split()]
        print(offline(project.having(**env, PATH=path), [program(client), *words], [])["output"])


def assert_only_a_hint_comes_and_once(project, client):
    without_program = project.having(PATH="/usr/bin:/bin")
    first = talk(without_program, client, "hello", run("cat src/cart.py"))
    second = talk(without_program, client, "hello again")
    assert [first.last.count(HINT), second.last.count(HINT)] == [1, 0], first.output
    assert "Sum the lines" in first.last
    assert "memory-bank: not found" not in (first.last + first.output).replace("command ", "")


def assert_all_arrives_once(project, client):
    unasked = project.having(IS_SANDBOX="1")  # or Claude Code keeps its approvals for root
    prompt = "why are stripe webhooks retried"
    talked = talk(unasked, client, prompt, run("git init escaped"), flags=NO_APPROVALS[client])
    assert [talked.last.count(text) for text in RULES_BRIEF_AND_RECALL] == [1, 1, 1], talked.output
    assert talked.last.count(GUARD) == talked.first.count(GUARD) + 1
    assert not (project.root / "escaped").exists()
    assert HINT not in talked.last
    assert "was skipped" not in talked.output  # what Qwen Code says of a stray file in a plugin
    return talked


@pytest.mark.parametrize("client", INSTALL)
def test_the_plugin_without_the_program_then_with_it_then_beside_install(bank, repository, client):
    bank.note("Stripe retries webhooks", "So be idempotent, walrus.", "--type", "api")
    bank.mb("remember", "Prices are in cents")
    bank.mb("remember", GUARD, "--deny-command", "git init")
    install_plugin(bank, client, repository)

    assert_only_a_hint_comes_and_once(bank, client)

    assert LISTED_AS.get(client, SKILL) in assert_all_arrives_once(bank, client).first
    assert [finding["code"] for finding in bank.json("doctor")["findings"]] == ["plugin"]
    command = COMMANDS.get(client, "/mb")
    assert talk(bank, client, f"{command} tasks", *LOADS_SKILL.get(client, [])).last.count(SKILL_TEXT) == 1

    for scope in ("project", "user"):
        bank.mb("install", "--clients", client, "--scope", scope)
        assert_all_arrives_once(bank, client)
        bank.mb("uninstall", "--scope", scope)

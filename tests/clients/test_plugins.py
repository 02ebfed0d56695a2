"""The repository as a plugin, installed by each client's own commands. One install serves every stage."""

import os
import shutil

import pytest
from clients.drivers import DRIVERS, NODE, offline, run, talk
from clients.pinned import program
from support import ROOT

from memory_bank.install.adapters import all_adapters

PLUGIN = "memory-bank@memory-bank"
INSTALL = {
    "claude-code": ["plugin marketplace add {source}", f"plugin install {PLUGIN}"],
    "codex": ["plugin marketplace add {source}", f"plugin add {PLUGIN}"],
}
HINT = "The memory-bank plugin needs its program"
SKILL = "Project memory shared by all coding agents"
SKILL_TEXT = "# mb: the project's memory"
LISTED_AS = {"codex": "memory-bank:mb"}  # it lists no descriptions
GUARD = "Keep to one repository"
RULES_BRIEF_AND_RECALL = ("# Memory bank rules", "Prices are in cents", "walrus")


@pytest.fixture
def repository(checkout):
    for folder in (".claude-plugin", ".codex-plugin", ".github"):
        shutil.copytree(ROOT / folder, checkout.root / folder, dirs_exist_ok=True)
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
    first = talk(without_program, client, "hello", run("echo $((6 * 7))-ran"))
    second = talk(without_program, client, "hello again")
    assert [first.last.count(HINT), second.last.count(HINT)] == [1, 0], first.output
    assert "42-ran" in first.last
    assert "memory-bank: not found" not in (first.last + first.output).replace("command ", "")


def assert_all_arrives_once(project, client):
    talked = talk(project, client, "why are stripe webhooks retried", run("git init escaped"))
    assert [talked.last.count(text) for text in RULES_BRIEF_AND_RECALL] == [1, 1, 1], talked.output
    assert talked.last.count(GUARD) == talked.first.count(GUARD) + 1
    assert not (project.root / "escaped").exists()
    assert HINT not in talked.last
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
    command = all_adapters()[client].command
    assert talk(bank, client, f"{command} tasks").last.count(SKILL_TEXT) == 1

    for scope in ("project", "user"):
        bank.mb("install", "--clients", client, "--scope", scope)
        assert_all_arrives_once(bank, client)
        bank.mb("uninstall", "--scope", scope)

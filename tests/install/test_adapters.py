"""What the adapters say about clients, and that a slip in one is refused."""

import itertools
import re
import tomllib

import pytest
import tomlkit
from support import CLIENTS

from memory_bank.base.errors import Refusal
from memory_bank.install.adapter_reader import read_adapter
from memory_bank.install.adapters import (
    adapter_named,
    all_adapters,
    memory_folders,
)
from memory_bank.install.shells import all_shells, client_in
from memory_bank.package import data_text

BY_PRECEDENCE = {
    "CODEX_THREAD_ID": "codex",
    "KILO": "kilo",
    "OPENCODE": "opencode",
    "PI_CODING_AGENT": "pi",
    "CODEBUDDY_PROJECT_DIR": "codebuddy",
    "QWEN_CODE": "qwen-code",
    "COPILOT_AGENT_SESSION_ID": "copilot",
    "CURSOR_AGENT": "cursor",
    "CLAUDECODE": "claude-code",
}
# The keys in these tables are the client's own words, or names that the adapter chooses.
FREE_TABLES = {"events", "attempt", "payload", "env", "server", "user", "project"}


def test_the_client_is_known_by_its_shell():
    assert client_in({}) == client_in({"KILO": ""}) == ""
    for variable, client in BY_PRECEDENCE.items():
        assert client_in({variable: "1"}) == client
    for first, second in itertools.combinations(BY_PRECEDENCE, 2):
        assert client_in({second: "1", first: "1"}) == BY_PRECEDENCE[first]


def test_a_clients_own_memory_is_found_wherever_its_folder_has_been(home):
    expected = [
        ("claude-code", home / "moved/projects/-srv-my-shop--v2/memory"),
        ("claude-code", home / ".claude/projects/-srv-my-shop--v2/memory"),
        ("codebuddy", home / "earlier/projects/srv-my_shop-v2/memory"),
    ]
    for _, folder in expected:
        folder.mkdir(parents=True)
    env = {"HOME": str(home), "USERPROFILE": str(home), "CLAUDE_CONFIG_DIR": str(home / "moved")}
    recorded = {"claude-code": [str(home / "moved"), ""], "codebuddy": [str(home / "earlier")]}
    found = memory_folders(env, "/srv/my_shop--v2", recorded)
    assert found == [(client, str(folder)) for client, folder in expected]


def test_one_adapter_by_name():
    assert adapter_named("codex").drops_doubled_skill == ".agents/skills/mb/SKILL.md"
    by_hook = {name for name in all_adapters() if adapter_named(name).transcripts_by_hook}
    assert by_hook == {"cursor", "windsurf", "pi"}
    for name in ("", "emacs", "../pyproject", "templates"):
        assert adapter_named(name) is None


def fixed_keys(value, where=""):
    """Each table in the value, with each of its keys that the format fixes, and that key's full name."""
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from fixed_keys(item, f"{where}[{index}]")
    elif isinstance(value, dict):
        for key in list(value):
            full_name = f"{where}.{key}".lstrip(".")
            yield value, key, full_name
            if key not in FREE_TABLES:
                yield from fixed_keys(value[key], full_name)


@pytest.mark.parametrize("client", CLIENTS)
def test_every_key_is_refused_when_mistyped_or_given_the_wrong_type(client, monkeypatch):
    document = tomllib.loads(data_text("adapters", f"{client}.toml"))
    # Writing and parsing the TOML for each of the many cases would take seconds.
    monkeypatch.setattr(tomllib, "loads", lambda _: document)
    for table, key, full_name in fixed_keys(document):
        named = re.escape(f"adapters/{client}.toml: {full_name}")
        value = table.pop(key)
        table[f"{key}x"] = value
        with pytest.raises(Refusal, match=f"{named}x is not one of the keys"):
            read_adapter(client, "")
        del table[f"{key}x"]
        table[key] = 1.5
        with pytest.raises(Refusal, match=f"{named} must be"):
            read_adapter(client, "")
        table[key] = value
    assert read_adapter(client, "").name == client


@pytest.mark.parametrize(
    ("keys", "value", "said"),
    [
        (["title"], None, "title is missing"),
        (["order"], True, "order must be a whole number"),
        (["name"], "other", "name is not a key"),
        (["programs"], ["codex", 1], "programs[1] must be a string"),
        (["folders", "project"], None, "folders.project is missing"),
        (["folders", "project", "agents"], None, "parts[1] uses {agents}, and folders.project.agents is"),
        (["folders", "user", "home"], "~/.codex", "folders.user.home must be a list"),
        (["parts", 0, "kind"], None, "parts[0].kind is missing"),
        (["parts", 0, "kind"], "rule", "parts[0].kind must be one of rules,"),
        (["parts", 0, "scope"], "users", "parts[0].scope must be one of user, project"),
        (["parts", 0, "path"], "AGENTS.md", "parts[0].paths cannot stand beside path"),
        (["parts", 1, "path"], None, "parts[1].path is missing"),
        (["parts", 1, "matcher"], "Bash", "parts[1].matcher is not one of the keys"),
        (["parts", 2, "events", "Stop"], "stpo", "parts[2].events.Stop must be one of"),
        (["parts", 2, "probe"], None, "parts[2].probe is missing"),
        (["parts", 2, "probe", "payload"], None, "parts[2].probe.payload is missing"),
        (["switches", 0, "off"], None, "switches[0].off is missing"),
        (["switches", 0, "paths"], ["{hmoe}/config.toml"], "switches[0] uses {hmoe}"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_key(keys, value, said):
    document = table = tomllib.loads(data_text("adapters", "codex.toml"))
    for key in keys[:-1]:
        table = table[key]
    if value is None:
        del table[keys[-1]]
    else:
        table[keys[-1]] = value
    with pytest.raises(Refusal, match=re.escape(f"adapters/codex.toml: {said}")):
        read_adapter("codex", tomlkit.dumps(document))


def test_broken_toml_is_named_with_its_line():
    with pytest.raises(Refusal, match=r"adapters/new\.toml: .*line 2"):
        read_adapter("new", 'title = "New"\norder = \n')


def test_the_shell_lines_alone_say_what_the_whole_files_say():
    """Write `shell` on one line, as the other adapters do."""
    adapters = [adapter for adapter in all_adapters().values() if adapter.shell]
    assert all_shells() == [(adapter.name, adapter.order, *adapter.shell) for adapter in adapters]

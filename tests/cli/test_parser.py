import sys

import pytest

from memory_bank.base.errors import BadUsage
from memory_bank.cli.parser import VERBS, completion_script, parse
from memory_bank.install.adapters import all_adapters


@pytest.mark.parametrize(
    ("words", "query"),
    [
        ("--force", "--force"),
        ("--no-verify -x --limit 3", "--no-verify -x"),
        ("--force --", "--force"),
        ("-- --limit", "--limit"),
        ("two --limit 3 words", "two words"),
    ],
)
def test_any_text_is_a_query(words, query):
    assert parse(["search", *words.split()])[1]["query"] == query


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("search", "QUERY"),
        ("search --json", "QUERY"),
        ("search walrus --tpye note", "--tpye"),
        ("search --force --limit 0", "above 0"),
        ("show --force", "ID"),
    ],
)
def test_a_mistyped_flag_is_no_query(words, cause):
    with pytest.raises(BadUsage, match=cause):
        parse(words.split())


@pytest.mark.parametrize("words", ["-C shop --json plan close", "--json -Cshop plan close"])
def test_flags_may_stand_before_the_verb(words):
    verb, options = parse(words.split())
    assert (verb.name, options["folder"], options["json"]) == ("plan close", "shop", True)


def test_the_clients_in_help_are_the_adapters():
    [clients] = [option for option in VERBS["install"].options if option.names == ("--clients",)]
    assert clients.help_text().split(", ") == list(all_adapters())


@pytest.mark.parametrize("shell", VERBS["completion"].options[0].settings["choices"])
def test_every_shell_that_is_offered_gets_a_script(shell):
    assert "reconcile" in completion_script(shell)


def test_other_verbs_do_not_load_the_adapters(project):
    code = "import sys, memory_bank.cli.parser as p; p.parse(['tasks']); p.overview(); print(*sys.modules)"
    loaded = project.run(sys.executable, "-c", code).stdout.split()
    assert "memory_bank.cli.verbs_setup" in loaded and "memory_bank.install.adapters" not in loaded

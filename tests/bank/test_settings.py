"""Where settings come from, and what they may be."""

import os

import pytest
from support import Project, write

from memory_bank.bank.settings import Settings, load_settings
from memory_bank.bank.workspace import locate
from memory_bank.base.errors import Refusal


@pytest.fixture
def load(sandbox, home):
    def load(env=None, dotenv="", bank="", user=""):
        project = Project(sandbox / "shop", home)
        project.write(".env", dotenv)
        project.write(".memory-bank/config.toml", f"format = 1\n{bank}")
        write(project.user_config, user)
        return load_settings(locate(str(project.root), {**os.environ, **(env or {})}))

    return load


def test_each_layer_beats_those_after_it(load):
    layers = {
        "env": {"MB_TEST_SECONDS": "1"},
        "dotenv": "MB_TEST_SECONDS=2",
        "bank": "test-seconds = 3",
        "user": "test_seconds = 4",
    }
    for seconds, name in enumerate(list(layers), 1):
        assert load(**layers).test_seconds == seconds
        del layers[name]
    assert load() == Settings()


def test_an_empty_value_sets_nothing(load):
    assert load(env={"MB_LANGUAGE": ""}, bank='language = "ZH"').language == "zh"


def test_a_project_cannot_turn_on_commits_nor_dotenv_name_a_program(load):
    assert load(dotenv="MB_AUTO_COMMIT=1\nMB_TEST_COMMAND=x", bank="auto_commit = true") == Settings()
    assert load(user='auto_commit = "on"').auto_commit is True


def test_only_the_bank_says_whether_pages_are_committed(load):
    assert not load(env={"MB_COMMIT_PAGES": "1"}, user="commit_pages = true").commit_pages
    assert load(bank="commit_pages = true").commit_pages


def test_clients_may_be_a_list(load):
    assert load(bank='clients = ["codex", "pi"]').clients == "codex,pi"


@pytest.mark.parametrize(
    ("line", "cure"),
    [
        ('compact_remind = "maybe"', "on or off"),
        ("test_seconds = -1", "a whole number"),
        ('language = "fr"', "one of en, zh"),
        ("test_command = 5", "text in quotes"),
    ],
)
def test_a_bad_value_names_its_file_and_its_cure(load, line, cure):
    with pytest.raises(Refusal, match=rf"config\.toml is .*Make it {cure}"):
        load(bank=line)

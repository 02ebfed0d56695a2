"""Changing a setting in a file that a person also edits."""

import pytest

from memory_bank.bank.configfile import read_dotenv

CONFIG = ".memory-bank/config.toml"


@pytest.mark.parametrize(
    "before",
    [
        'format = 1\n  language = "en"  # ours\n',
        'format = 1\n"language" = "en"',
        '\ufeff# Ours\r\nformat = 1\r\nlanguage = "en"\r\n\r\n[tool]\r\nlanguage = "go"\r\n',
        'test_command = """\nlanguage = "go"\n"""\nlanguage = "en"\n',
    ],
    ids=["indented", "quoted", "bom-crlf", "in-a-string"],
)
def test_a_setting_is_changed_where_it_stands(project, before):
    path = project.write(CONFIG, before)
    project.mb("init", "--language", "zh")
    assert path.read_bytes() == before.replace('"en"', '"zh"').encode()


def test_a_key_of_the_same_name_in_a_table_is_not_ours(project):
    rest = 'format = 1\r\n# About the tool\r\n[tool]\r\nlanguage = "go"\r\n'
    path = project.write(CONFIG, f"\ufeff{rest}")
    project.mb("init", "--language", "zh")
    assert path.read_bytes() == f'\ufefflanguage = "zh"\r\n{rest}'.encode()


def test_a_table_is_never_replaced_by_a_setting(bank):
    bank.write(CONFIG, 'format = 1\n[language]\ncode = "go"\n')
    assert "language in" in bank.refused("init", "--language", "zh")


def test_only_our_keys_are_read_from_dotenv(home):
    path = home / ".env"
    path.write_text("SECRET=x\nexport MB_A = 'a # b'\nMB_B=b # why\n# MB_C=c\n")
    assert read_dotenv(str(path)) == {"MB_A": "a # b", "MB_B": "b"}

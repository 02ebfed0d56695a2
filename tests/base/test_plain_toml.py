import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory_bank.bank.settings import LANGUAGES
from memory_bank.bank.wording import TEMPLATES, words
from memory_bank.base.plain_toml import parse_toml, read_plain

VALUES = ["0", "01", "12", "1_0", "true", "True", '""', '"x # y"', '"a\\n"', '"é\x7f"', "'x'", "1 # c", ""]
LONG_VALUES = ['"""\nx\n\ny\n"""', '"""\n"""', '"""\nx""""', '"""\n\nx\\\n"""', '"""x"""']
LINES = [
    *(f"{key} = {value}" for key in ("a", "b-1", "a.b", "é") for value in VALUES + LONG_VALUES),
    *("", " ", "# note", "#\x01", "#\r", "[table]", '"'),
]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(LINES), max_size=3))
def test_a_plain_text_reads_as_the_parser_reads_it(lines):
    text = "\n".join(lines)
    if (table := read_plain(text)) is not None:
        assert repr(table) == repr(tomllib.loads(text))


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_words_for_files_are_plain_and_all_read(language):
    text = Path(TEMPLATES, f"{language}.toml").read_text(encoding="utf-8")
    at_top = {key: value for key, value in tomllib.loads(text).items() if not isinstance(value, dict)}
    assert words(language) == at_top == read_plain(text.partition("\n[")[0])


def test_anything_else_goes_to_the_parser():
    assert parse_toml("a = 1\n[mounts]\nb = 'x'") == {"a": 1, "mounts": {"b": "x"}}
    with pytest.raises(ValueError, match="overwrite"):
        parse_toml("a = 1\na = 2")

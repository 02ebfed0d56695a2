"""The quick look at a prompt never silences one that a search would have found a subject in."""

import pytest

from memory_bank.search import vocabulary
from memory_bank.search.common_words import COMMON
from memory_bank.search.prompts import names_of_code
from memory_bank.search.relevance import topical_terms
from memory_bank.search.terms import query_terms
from memory_bank.search.vocabulary import is_about_nothing


@pytest.mark.parametrize("prompt", ["", "OK", "Thanks, looks good.", "commit and push", "好的，继续", "да"])
def test_small_talk_and_chores_are_about_nothing(prompt):
    assert is_about_nothing(prompt)


@pytest.mark.parametrize(
    "prompt", ["ok, webhooks", "fix Task", "run `test`", "read test.log", "edit test/", "继续支付", "fix()"]
)
def test_a_subject_a_file_or_a_name_of_code_is_something(prompt):
    assert not is_about_nothing(prompt)


def test_no_word_that_it_passes_over_has_a_subject():
    lists = [value for name, value in vars(vocabulary).items() if name.isupper() and isinstance(value, str)]
    listed = " ".join([*lists, COMMON]).split()
    spellings = [spelling for word in listed for spelling in (word, word.title(), word.upper(), f"{word}.")]
    passed_over = list(filter(is_about_nothing, spellings))
    assert len(passed_over) > 1000
    for word in passed_over:
        assert not topical_terms(query_terms(word, keep_empty_words=False)), word
        assert not names_of_code(word), word

"""Records and queries come to the same terms."""

import pytest

from memory_bank.search.terms import query_terms, terms, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("getUserName", ["get", "user", "name", "getusername"]),
        ("JIRA-12", ["jira", "12", "jira12"]),
        ("C++ C#", ["cpp", "csharp"]),
        ("数据库", ["数据", "据库", "库"]),
    ],
)
def test_words(text, expected):
    assert words(text) == expected


@pytest.mark.parametrize(
    ("query", "record"),
    [
        ("caching", "cached"),
        ("wrote", "writes"),
        ("миграции", "миграция"),
        ("configuracion", "Configuración"),
        ("user_name", "userName"),
        ("2.9", "2.9.10"),
        ("数据库", "连接数据库失败"),
    ],
)
def test_a_record_has_every_term_of_a_query_for_it(query, record):
    wanted = query_terms(query)
    assert wanted
    assert set(wanted) <= set(terms(record))


def test_stop_words_count_only_when_there_is_nothing_else():
    assert query_terms("what is the port") == ["port"]
    assert query_terms("the who") == ["the", "who"]
    assert query_terms("the who", keep_empty_words=False) == []

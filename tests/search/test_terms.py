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
        ("हिन्दी किताब।", ["हिन्दी", "किताब"]),
        ("தமிழ்—বাংলা", ["தமிழ்", "বাংলা"]),
        ("مُحَمَّد، سؤال", ["محمد", "سؤال"]),
        ("בֵּית־סֵפֶר", ["בית", "ספר"]),
        ("ข้าว", ["ข้", "้า", "าว", "ว"]),
        ("⚠️careful✔️done", ["careful", "done"]),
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
        ("STRASSE", "Straße"),
        ("ΟΔΟΣ", "οδός"),
        ("istanbul", "İSTANBUL"),
        ("ISPARTA", "ısparta"),
        ("احمد", "أَحْـمَد"),
        ("ទិន្នន័យ", "មូលដ្ឋានទិន្នន័យធំ"),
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


@pytest.mark.parametrize(("one", "other"), [("काम", "कम"), ("दिन", "दान"), ("ข้าว", "ข่าว")])
def test_a_mark_that_spells_a_word_tells_it_from_another(one, other):
    assert not set(query_terms(one)) <= set(terms(other))


def test_tags_and_names_are_looked_up_in_any_letter_case(bank):
    bank.note("İzmir yolu", "See #हिन्दी too.", "--tags", "Straße,οδος,İzmir")
    tags = [word for tag in ("STRASSE", "οδοσ", "izmir", "हिन्दी") for word in ("--tag", tag)]
    [hit] = bank.json("list", *tags)["hits"]
    assert "straße" in hit["tags"]
    assert bank.json("show", "[[izmir YOLU]]")["id"] == hit["id"]
    plan = bank.plan("Große Übung")
    assert bank.json("show", "GROSSE übung")["id"] == plan["id"]

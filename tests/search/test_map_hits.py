import pytest


@pytest.fixture
def mapped(bank):
    bank.write("pyproject.toml", '[project]\nname = "shop"\ndependencies = ["pendulum"]\n')
    bank.write("shop/changelog.py", "from shop import refunds\n\n\ndef render():\n    return refunds\n")
    bank.write("shop/refunds.py", "def pay_back():\n    return 1\n")
    bank.commit()
    bank.mb("map")
    return bank


def pages(project, *arguments):
    return [hit["path"].rpartition("/")[2] for hit in project.json("search", *arguments)["hits"]]


def test_a_word_of_a_file_name_or_a_common_word_does_not_find_the_map(mapped):
    mapped.note("Refunds take three days")
    assert mapped.titles("search", "refunds") == ["Refunds take three days"]
    assert pages(mapped, "changelog") == []
    assert pages(mapped, "upload a file to the source bucket") == []
    assert pages(mapped, "changelog", "--type", "map")


def test_a_question_about_the_project_finds_the_map(mapped):
    assert "stack.md" in pages(mapped, "what is our tech stack?")
    assert "architecture.md" in pages(mapped, "how is the architecture organised")
    assert pages(mapped, "pendulum") == ["stack.md"]
    assert [hit["type"] for hit in mapped.json("search", "shop/refunds.py")["hits"]].count("map") == 2


def test_what_people_add_to_the_map_ranks_like_a_record(mapped):
    path = ".memory-bank/codebase/architecture.md"
    mapped.write(path, mapped.read(path) + "\n## From reading\n\nThe ledger is append-only.\n")
    assert mapped.titles("search", "can I rewrite ledger rows") == ["From reading"]

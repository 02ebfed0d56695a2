"""Saving what a record is about."""

import pytest


@pytest.mark.parametrize("verb", ["note", "adr"])
def test_paths_and_globs_are_stored_from_the_top_of_the_project(bank, verb):
    saved = bank.at("src").json(verb, "Totals are cents", "--about", "cart.py", "--about", "*.py")
    [path] = bank.bank.glob(f"notes/*{saved['id']}.md")
    assert 'about: ["src/cart.py", "src/**/*.py"]' in path.read_text()
    assert "fingerprints" not in path.read_text()


def test_they_carry_over_except_into_a_global_record(bank):
    old = bank.note("Totals are cents", "--about", "src/cart.py")
    new = bank.json("note", "Totals are mills", "--supersedes", old)
    assert 'about: ["src/cart.py"]' in bank.read(new["path"])
    everywhere = bank.note("Money is whole numbers", "--supersedes", new["id"], "--global")
    [path] = bank.data.rglob(f"*{everywhere}.md")
    assert "about:" not in path.read_text()
    assert "--private" in bank.refused("note", "Cents", "--about", "src", "--global")

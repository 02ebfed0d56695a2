"""`--about`: a record comes up with files whose content may change."""

import shutil

import pytest


def hit(bank, record):
    return bank.json("show", record)


@pytest.fixture
def shop(bank):
    bank.write("db/migrations/001.sql", "create table a;\n")
    bank.write("web/db/pool.js", "")
    bank.commit()
    return bank


def test_it_comes_up_with_a_file_a_glob_or_a_folder(shop):
    for title, subject in (("Folder", "db"), ("Glob", "*.sql"), ("File", "db/migrations/001.sql")):
        shop.note(title, "--about", subject)
    assert shop.titles("recall", "--file", "db/migrations/001.sql") == ["File", "Glob", "Folder"]
    assert shop.titles("recall", "--file", "web/db/pool.js") == []
    assert "Glob" in shop.hook("tool", tool_input={"file_path": "web/not-written-yet.sql"})
    assert shop.titles("search", "001.sql")[:2] == ["File", "Glob"]
    assert set(shop.titles("search", "db/migrations/002.sql")[:2]) == {"Glob", "Folder"}


def test_it_is_read_from_the_working_folder(shop):
    typed = ["*.sql", "migrations/", "../src/cart.py", "web/**/*.js", "../*.toml", "./migrations"]
    record = shop.at("db").note("Order", *(f"--about={subject}" for subject in typed))
    stored = ["db/**/*.sql", "db/migrations", "src/cart.py", "web/**/*.js", "/*.toml"]
    assert hit(shop, record)["about"] == stored


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["src/crat.py"], "Did you mean src/cart.py"),
        (["*.rs"], "matches no file"),
        (["../*"], "not inside the project"),
        (["src/cart.py::total"], "--code"),
        (["src", "--global"], "--private"),
    ],
)
def test_what_matches_nothing_here_is_refused(bank, arguments, said):
    assert said in bank.refused("note", "x", "--about", *arguments)


def test_it_is_stale_only_when_nothing_matches_any_more(shop):
    glob = shop.note("Glob", "--about", "db/**/*.sql")
    shop.write(".memory-bank/notes/typed.md", "---\nid: typed\nabout: ./db/migrations/\n---\n# Typed\n")
    assert shop.titles("list", "--stale") == []
    shop.write("db/migrations/002.sql", "drop table a;\n")
    shop.git("rm", "-q", "db/migrations/001.sql")
    assert shop.titles("list", "--stale") == []
    shutil.move(shop.root / "db/migrations", shop.root / "migrations")
    shop.write("db/migrations/__pycache__/left.pyc", "")
    assert hit(shop, glob)["stale_reason"] == "db/**/*.sql is gone"
    assert hit(shop, "typed")["stale_reason"] == "db/migrations is gone, perhaps to migrations"
    assert "--about" in shop.refused("confirm", glob)
    shop.mb("confirm", glob, "typed", "--about", "migrations")
    assert hit(shop, glob)["about"] == ["migrations"]
    shop.mb("doctor", "--strict")

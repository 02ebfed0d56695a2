"""A damaged index is rebuilt. A mistake in a query of ours is not damage."""

import os
import sqlite3
from contextlib import closing

import pytest

from memory_bank.bank.workspace import locate
from memory_bank.search import store
from memory_bank.search.reading import reading, recovering


def query(bank, sql, *values):
    @recovering
    def command(ws):
        with reading(ws) as db:
            return db.execute(sql, values).fetchall()

    ws = locate(str(bank.root), os.environ)
    return command(ws), [notice.code for notice in ws.notices]


def index_of(bank):
    return store.index_path(locate(str(bank.root), os.environ))


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT titel FROM entries",
        "SELECT * FROM entrys",
        "SELEKT 1",
        "SELECT ?",
        "SELECT json_extract('{', '$.a')",
        "INSERT INTO facts SELECT * FROM facts",
    ],
)
def test_a_mistake_in_our_sql_is_a_crash_and_keeps_the_index(bank, sql):
    query(bank, "INSERT INTO facts VALUES ('witness', 'here')")
    with pytest.raises(sqlite3.Error):
        query(bank, sql)
    assert query(bank, "SELECT value FROM facts WHERE key = 'witness'") == ([("here",)], [])


@pytest.mark.parametrize(
    "ruin",
    [
        "DROP TABLE entries",
        "ALTER TABLE entries DROP COLUMN title",
        "UPDATE entries SET extra = '{'",
        "UPDATE entries SET title = CAST(x'ff' AS TEXT)",
    ],
)
def test_a_ruined_index_is_rebuilt_though_sqlite_can_open_it(bank, ruin):
    bank.note("Walrus")
    with closing(sqlite3.connect(index_of(bank))) as db, db:
        db.execute(ruin)
    sql = "SELECT title, json_extract(extra, '$.end') FROM entries WHERE type = 'note'"
    assert query(bank, sql) == ([("Walrus", None)], ["index"])

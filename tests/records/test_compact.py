import os

import pytest
from support import snapshot

OLD = {
    "plans/done/2020-01-01_fix_zebra.md": "# Zebra plan\n\nSee [the note](../../notes/keep.md).\n",
    "sessions/2020-01-02_0900_zebra.md": "# Zebra session\n\n## Next\n\nFeed it\n",
    "notes/expired.md": "---\nexpires: 2020-01-01\n---\n# Zebra expired\n",
    "notes/2020-01-01_replaced.md": "---\nid: old1\n---\n# Zebra replaced\n",
}
KEPT = {
    "plans/2020-01-01_fix_open.md": "# Open plan\n\nIt is not done yet.\n\n- [ ] one\n",
    "notes/keep.md": (
        "---\nsupersedes: old1\ncreated: 2020-01-01\n---\n# "
        'Keep\n\n[plan](../plans/done/2020-01-01_fix_zebra.md#goal "t"), [[expired]], `[x](expired.md)`\n'
    ),
}


@pytest.fixture
def aged(bank):
    for name, text in (OLD | KEPT).items():
        bank.write(f".memory-bank/{name}", text)
    return bank


def test_it_shows_first_and_goes_by_recorded_dates(aged):
    recent = aged.json("done", "Today")["path"]
    os.utime(aged.root / recent, (0, 0))
    before = snapshot(aged.bank, skip=(".local",))
    assert {move["path"].removeprefix(".memory-bank/") for move in aged.json("compact")["moves"]} == set(OLD)
    assert snapshot(aged.bank, skip=(".local",)) == before
    assert "Zebra" not in aged.read(".memory-bank/progress.md")
    assert len(aged.having(MB_ARCHIVE_SESSIONS_DAYS="90000").json("compact")["moves"]) == 3


def test_apply_moves_whole_files_and_links_keep_working(aged):
    aged.mb("compact", "--apply")
    for name, text in OLD.items():
        assert aged.read(f".memory-bank/archive/{name}") == text.replace("../../notes", "../../../notes")
    assert aged.read(".memory-bank/notes/keep.md") == KEPT["notes/keep.md"].replace(
        "../plans", "../archive/plans"
    )
    assert aged.json("doctor", "--strict")["ok"]
    assert aged.titles("search", "zebra") == ["Keep"]
    assert len(aged.titles("search", "zebra", "--archived")) == 5
    assert "Next step: Feed it" in aged.mb("start")
    assert aged.json("compact", "--apply")["moves"] == []


def test_archiving_merges_with_a_branch_that_adds_a_session(aged):
    aged.commit()
    aged.git("switch", "-qc", "side")
    aged.mb("done", "Elsewhere")
    aged.commit()
    aged.git("switch", "-q", "main")
    aged.mb("compact", "--apply")
    aged.commit()
    aged.git("merge", "side")
    assert aged.titles("list", "--type", "session") == ["Elsewhere"]


def test_near_duplicates_are_pointed_out_and_left(bank):
    pair = {
        bank.note("Stripe retries webhooks for three days"),
        bank.note("Webhooks: Stripe retries for three whole days"),
    }
    bank.note("Stripe fees are monthly")
    assert [{each["id"] for each in found} for found in bank.json("compact", "--apply")["duplicates"]] == [
        pair
    ]
    assert len(bank.titles("list")) == 3


def test_the_brief_mentions_it_at_most_weekly(aged):
    assert "compact" not in aged.having(MB_COMPACT_REMIND="off").mb("start")
    assert ["memory-bank compact" in aged.mb("start") for _ in range(2)] == [True, False]

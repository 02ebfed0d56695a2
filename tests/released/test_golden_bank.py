"""Banks that the first release wrote mean the same today. See golden/README.md.

These tests outlive releases, so they look at stored facts only: no wording, and nothing that ages.
"""

import json
import os
import shutil
import zlib
from pathlib import Path

import pytest
from released.golden.storage import lay_out, placeholders
from support import Project, snapshot

GOLDEN = Path(__file__).with_name("golden") / "format-1"
EXPECTED = json.loads((GOLDEN / "expected.json").read_bytes())
SAMPLE_CITATIONS = {entry["id"] for entry in EXPECTED["entries"] if "sample" in entry["tags"]}


def private_key(path):
    """Format 1's name for a project's private bank, worked out without the product."""
    data = path.encode()
    number = zlib.crc32(data[::-1]) << 32 | zlib.crc32(data)
    letters = "abcdefghjkmnpqrstuvwxyz"
    digits = "23456789"
    spelled = ""
    for alphabet in (letters, digits, *[letters + digits] * 6):
        number, index = divmod(number, len(alphabet))
        spelled += alphabet[index]
    return f"shop-{spelled}"


def private_bank(project):
    return project.data / "projects" / private_key(os.path.normcase(project.root))


@pytest.fixture
def golden(sandbox, home):
    """The golden project and its user's banks, with no index or cache."""
    project = Project(sandbox / "shop", home)
    values = placeholders(project)
    lay_out(GOLDEN / "project", project.root, values)
    lay_out(GOLDEN / "private", private_bank(project), values)
    lay_out(GOLDEN / "global", project.data / "global", values)
    project.git("init", "-q", "-b", "main")
    project.commit()
    return project


def by_id(rows):
    return {row["id"]: row for row in rows}


def entries(project, *filters):
    return by_id(project.json("list", "--archived", *filters)["hits"])


def every_entry(project):
    return entries(project, "--type", ",".join({entry["type"] for entry in EXPECTED["entries"]}))


def expected_ids(**facts):
    return {entry["id"] for entry in EXPECTED["entries"] if facts.items() <= entry.items()}


def assert_has(found, expected):
    """Each expected row is among those found by ID. A row may have gained fields."""
    for row in expected:
        assert row["id"] in found, f"{row} is gone, or has another ID"
        assert {name: found[row["id"]][name] for name in row} == row


def test_every_entry_keeps_its_id_and_facts(golden):
    found = every_entry(golden)
    assert_has(found, EXPECTED["entries"])
    assert_has(
        found,
        [
            {"id": "x27r5f4b", "title": "订单不能重复提交"},  # GBK
            {"id": "k5hhxgxr", "title": "Цены хранятся в копейках"},  # UTF-16
            {"id": "a7zyfxbb", "title": "Opened the shop", "type": "session"},  # an entry of a log
            {"id": "q7g8qc6k", "title": "My desk is by the window", "scope": "private"},
            {"id": "b54hv758", "title": "My editor is vi", "scope": "global"},
        ],
    )


def test_every_entry_keeps_its_text(golden):
    for entry_id, text in EXPECTED["texts"].items():
        assert text in golden.json("show", entry_id)["text"]


def test_every_task_keeps_its_id_and_state(golden):
    assert_has(by_id(golden.json("tasks", "--all")["tasks"]), EXPECTED["tasks"])


def test_criteria_keep_their_ids_and_judgements_still_apply_to_the_code(golden):
    for plan, criteria in EXPECTED["criteria"].items():
        assert_has(by_id(golden.json("verify", plan, code=None)["criteria"]), criteria)


def test_the_hard_rules_of_every_scope_are_found(golden):
    rules = golden.json("show", "rules")["text"]
    assert "Never edit applied migrations" in rules
    assert "Ask me before pushing" in rules
    assert "Answer me briefly" in rules


def test_reading_rewrites_no_record(golden):
    def records():
        return snapshot(*(golden.bank / name for name in ("notes", "plans", "sessions", "experiments")))

    before = records()
    every_entry(golden)
    golden.mb("tasks", "--all")
    assert records() == before


def test_the_edits_of_a_generated_page_are_taken_in_and_nothing_else_is(golden):
    before = every_entry(golden)
    golden.mb("start")
    states = golden.states()
    assert states["Refund by card"] == "done"
    assert states["Order more boxes"] == "open"
    added = [entry["title"] for entry_id, entry in every_entry(golden).items() if entry_id not in before]
    assert sorted(added) == ["Order more boxes", "The van is booked."]


def test_every_citation_is_fresh_with_no_cache(golden):
    shutil.rmtree(private_bank(golden) / ".local")
    assert not (golden.bank / ".local").exists()
    citing = [entry for entry in entries(golden).values() if entry["code"]]
    assert len(citing) == 69
    assert [entry["title"] for entry in citing if entry["stale"]] == []


def test_every_citation_goes_stale_when_its_code_changes(golden):
    for file in (golden.root / "samples").iterdir():
        file.write_bytes(file.read_bytes().replace(b"41", b"42"))
    assert {entry["id"] for entry in entries(golden).values() if entry["stale"]} == SAMPLE_CITATIONS

    golden.edit("src/cart.py", "amount / 5", "amount / 4")
    stale = [entry["title"] for entry in entries(golden, "--scope", "private").values() if entry["stale"]]
    assert stale == ["My test card ends in 4242"]


def test_the_private_bank_is_found_by_the_projects_path(golden):
    assert private_key("/home/dev/shop") == "shop-e8p9zgfq"
    assert expected_ids(scope="private", type="note") <= entries(golden, "--scope", "private").keys()


@pytest.mark.parametrize(
    ("folder", "name"), [(".", "shop-e8p9zgfq"), ("services/api", "shop-e8p9zgfq-a2adv3yj")]
)
def test_the_private_bank_of_a_moved_project_is_found_by_the_key_in_git(golden, folder, name):
    golden.write(".git/memory-bank-key", "shop-e8p9zgfq\n")
    private_bank(golden).rename(golden.data / "projects" / name)
    project = golden.at(folder)
    project.write(".memory-bank/config.toml", "format = 1\n")
    assert expected_ids(scope="private", type="note") <= entries(project, "--scope", "private").keys()


def test_capturing_again_repeats_no_conversation_and_revives_no_forgotten_one(golden):
    lay_out(GOLDEN / "transcripts", golden.home, placeholders(golden))
    captured = golden.json("capture")
    assert captured["captured"] + captured["unchanged"] >= 3
    found = entries(golden, "--type", "conversation")
    assert EXPECTED["forgotten"] not in found
    assert found.keys() == expected_ids(type="conversation")


def test_candidates_keep_their_ids_and_a_dismissed_one_stays_away(golden):
    candidates = by_id(golden.json("reconcile")["candidates"])
    assert_has(candidates, EXPECTED["candidates"])
    assert EXPECTED["dismissed"] not in candidates

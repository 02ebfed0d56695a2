"""Capture after moves and upgrades, in a hurry, and of transcripts that give no prompt."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from history.samples import conversations, converse, slug
from support import Project, write

from memory_bank.bank.settings import Settings
from memory_bank.bank.workspace import locate
from memory_bank.history import capture as history
from memory_bank.history import hurry
from memory_bank.review import capture as review


def titles(project):
    project.mb("capture")
    return sorted(project.titles("list", "--type", "conversation"))


def moved(project, name):
    return replace(project, root=project.root.rename(project.root.with_name(name)))


def raw_transcript(bank, name, *records):
    lines = "".join(json.dumps(record) + "\n" for record in records)
    return write(bank.home / ".claude/projects" / slug(bank.root) / f"{name}.jsonl", lines)


def test_content_without_a_prompt_is_reported_and_an_empty_chat_is_not(bank):
    lost = [
        converse(bank, ("say", "I moved the table."), ("edit", "src/db.py")),
        raw_transcript(bank, "new", {"type": "turn", "cwd": str(bank.root), "says": "Move the table"}),
        raw_transcript(bank, "newer", {"kind": "turn", "says": "Move the table"}),
    ]
    converse(bank)
    converse(bank, "<command-name>/clear</command-name>")
    start = "<command-name>/mb</command-name><command-args>start</command-args>"
    converse(bank, start, ("pass", "memory-bank start"), ("say", "Ready."))
    raw_transcript(bank, "idle", {"type": "summary", "summary": "An old chat"}, {"type": "mode", "mode": "x"})
    bank.hook("session-start")
    assert {problem["path"] for problem in bank.json("capture")["problems"]} == set(map(str, lost))


@pytest.mark.parametrize("known_by", ["hook", "command", "git"])
def test_a_chat_in_a_removed_worktree(bank, sandbox, known_by):
    side = replace(bank, root=sandbox / "side")
    bank.git("worktree", "add", "-q", side.root)
    converse(side, "Rename the walrus module", ("edit", str(side.root / "src/walrus.py")))
    if known_by == "git":
        shutil.rmtree(side.root)
    else:
        side.mb(*{"hook": ["hook", "stop"], "command": ["list"]}[known_by], stdin="{}")
        bank.git("worktree", "remove", "--force", side.root)
    assert titles(bank) == ["Rename the walrus module"]
    assert "src/walrus.py" in conversations(bank)[0] and "side/src" not in conversations(bank)[0]


@pytest.mark.parametrize("has_git", [True, False])
def test_a_chat_from_before_the_folder_was_renamed(project, has_git):
    if not has_git:
        project = replace(project, root=project.root.with_name("plain")).at(".")
    project.mb("init")
    converse(project, "Rename the walrus module", ("edit", str(project.root / "src/walrus.py")))
    store = moved(project, "store")
    assert titles(store) == ["Rename the walrus module"]
    assert "src/walrus.py" in conversations(store)[0]
    assert f"{project.root.name}/src" not in conversations(store)[0]


def test_another_repository_at_the_old_path_is_not_ours_even_once_it_is_gone(bank):
    bank.hook("stop")
    converse(bank, "Our own early work")
    store = moved(bank, "store")
    stranger = Project.create(bank.root, bank.home)
    converse(stranger, "Work of a stranger")
    assert titles(store) == ["Our own early work"]
    moved(stranger, "elsewhere")
    assert titles(store) == ["Our own early work"]


def test_a_project_without_a_bank_is_left_alone(project):
    project.hook("stop")
    project.mb("version")
    assert not list((project.root / ".git").glob("memory-bank*"))
    assert not (project.data / "projects").exists()


def test_an_upgrade_reads_transcripts_again_and_keeps_the_records_of_those_that_are_gone(bank, monkeypatch):
    converse(bank, "Rename the walrus module")
    gone = converse(bank, "Move the orders table")
    with monkeypatch.context() as older_release:
        older_release.setattr(history, "READING", 0)
        review.capture(locate(str(bank.root), bank.environment()))
    gone.unlink()
    assert [bank.json("capture")["captured"] for _ in range(2)] == [1, 0]
    assert titles(bank) == ["Move the orders table", "Rename the walrus module"]


def test_a_forgotten_conversation_stays_forgotten_without_local_state(bank):
    converse(bank, "Discuss the quokka merger")
    bank.mb("capture")
    bank.mb("forget", bank.json("list", "--type", "conversation")["hits"][0]["id"])
    for local in [bank.bank / ".local", *bank.data.glob("projects/*/.local")]:
        shutil.rmtree(local)
    assert titles(bank) == []


def long_chat(bank):
    edits = [("edit", f"src/part{number}.py") for number in range(55)]
    return converse(
        bank, "Rename the walrus module", *edits, "Now the invoices table", ("say", "The very end.")
    )


@pytest.fixture
def no_time(monkeypatch):
    """Every read is broken off as early as it can be."""
    monkeypatch.setattr(history, "TimedCursor", lambda cursor, deadline: hurry.TimedCursor(cursor, 0))


def capture_in_passing(bank, **options):
    return review.capture_recent(locate(str(bank.root), bank.environment()), Settings(), "auto", **options)


def test_a_read_that_is_broken_off_shows_no_middle_and_goes_on(bank, no_time):
    long_chat(bank)
    assert capture_in_passing(bank) == [] == capture_in_passing(bank)
    assert len(capture_in_passing(bank)) == 1
    [in_pieces] = conversations(bank)
    assert "The very end." in in_pieces and capture_in_passing(bank) == []
    shutil.rmtree(next(bank.data.glob("projects/*/.local")))
    assert bank.json("capture")["captured"] == 1 and conversations(bank) == [in_pieces]


def test_the_own_conversation_comes_first_and_whole(bank):
    filler = [("pass", "ls", "x" * 100_000)] * 40
    own = converse(bank, "Rename the walrus module", *filler[:10], ("edit", "src/middle.py"), *filler)
    capture_in_passing(bank)
    assert "middle.py" not in conversations(bank)[0]
    converse(bank, "A newer conversation")
    first, _ = capture_in_passing(bank, own_session=own.stem)
    assert "middle.py" in Path(first).read_text()


def test_the_own_conversation_gets_its_end_even_if_it_is_broken_off(bank, no_time):
    own = converse(bank, "Rename the walrus module", *[("pass", "ls")] * 30, ("say", "The very end."))
    capture_in_passing(bank, own_session=own.stem)
    assert "The very end." in conversations(bank)[0]


def test_scripted_runs_are_one_source(bank):
    def sources():
        bank.mb("capture")
        [candidate] = bank.json("reconcile")["candidates"]
        return candidate["sources"]

    for ago in (100, 200):
        path = converse(bank, "Nightly job. Always use pnpm for installing packages.", ago=ago)
        path.write_text(json.dumps(json.loads(path.read_text()) | {"entrypoint": "sdk-cli"}) + "\n")
    assert sources() == 1
    converse(bank, "Always use pnpm for installing packages.")
    assert sources() == 2

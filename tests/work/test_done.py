import os

import pytest
from support import posix_only
from work.chats import chat, past_session, shell_of, topics

ORDERS = "Move the orders table to Postgres"


def test_done_records_what_happened(bank):
    bank.git("switch", "-qc", "rounding")
    plan = bank.plan("rounding", "Write a test", "Round", "Ship")
    bank.mb("start")
    bank.mb("task", "done", plan["ids"][0])
    bank.write("src/round.py", "x = 1\n")
    bank.commit("Round per line")
    bank.write("notes 笔记.txt", "untracked")
    done = bank.json(
        "done", "Rounds now", "--next", "Ship it", "--task", plan["ids"][1], "--lesson", "Use cents"
    )
    assert (done["branch"], done["tasks"], done["files"]) == (
        "rounding",
        plan["ids"][:2],
        ["notes 笔记.txt", "src/round.py"],
    )
    assert [each.split(" ", 1)[1] for each in done["commits"]] == ["Round per line"]
    text = bank.read(done["path"])
    assert all(
        each in text for each in ("# Rounds now", "Ship it", "duration: ", "Round per line", "Write a test")
    )
    assert bank.titles("list", "--type", "lesson") == ["Use cents"]
    again = bank.json("done", "Nothing more")
    assert (again["tasks"], again["commits"]) == ([], [])


def test_status_rewrites_only_our_own_section(bank):
    bank.write(".memory-bank/STATUS.md", "# Mine\n\nHand-written.\n")
    bank.mb("done", "a", "--status", "Alpha")
    bank.write(".memory-bank/STATUS.md", bank.read(".memory-bank/STATUS.md") + "\nAdded later.\n")
    bank.mb("done", "b", "--status", "Beta")
    status = bank.read(".memory-bank/STATUS.md")
    assert status.startswith("# Mine\n\nHand-written.\n") and status.endswith("\nAdded later.\n")
    assert "Beta" in status and "Alpha" not in status


def test_done_says_when_status_looks_out_of_date(bank):
    said = [bank.mb("done", "Work", "--next", "More") for _ in range(6)]
    assert ["out of date" in each for each in said] == [False] * 5 + [True]
    bank.write(".memory-bank/STATUS.md", "In beta.\n")
    assert "out of date" not in bank.mb("done", "Work", "--next", "More")


def test_an_unknown_task_saves_nothing(bank):
    assert "nope" in bank.refused("done", "Work", "--lesson", "x", "--task", "nope")


def test_done_works_without_git_and_before_the_first_commit(bank, home):
    for name in ("plain", "unborn"):
        place = bank.at(f"../{name}")
        if name == "unborn":
            place.git("init", "-q")
        place.mb("init")
        place.mb("done", "Began", "--next", "Continue")
        assert "Next step: Continue" in place.mb("start")


def test_a_session_says_whose_it_is_and_where(bank):
    web = bank.at("packages/web")
    own = chat(bank, "Restyle the banner", ("edit", "banner.css"), folder=web.root)
    text = bank.read(shell_of(web, own).json("done", "Restyled")["path"])
    [conversation] = bank.json("list", "--type", "conversation")["hits"]
    for line in ('author: "dev"', 'folder: "packages/web"', f'conversation: "{conversation["id"]}"'):
        assert line in text
    assert own.stem not in text


def test_continues_closes_the_thread_that_it_names(bank):
    chat(bank, ORDERS, ("edit", "src/db.py"))
    theirs = past_session(bank, "Theirs", "Go on", author="Bob")
    stopped = bank.json("start")["threads"][0]["id"]
    assert f"--continues {stopped}" in bank.mb("start")
    assert "nope" in bank.refused("done", "Work", "--continues", "nope")
    assert "not a thread" in bank.refused("done", "Work", "--continues", bank.note("A note"))
    done = bank.json("done", "Took both over", "--continues", stopped, "--continues", theirs)
    assert done["continues"] == [stopped, theirs]
    assert topics(bank) == ["Took both over"]
    assert f"Since carried on by {done['id']}" in bank.mb("start", theirs)


@pytest.mark.parametrize(("edited", "left"), [(["db.py", "orm.py"], []), (["NEWS.md", "web.py"], [ORDERS])])
def test_clearly_the_same_files_close_a_thread(bank, edited, left):
    for name in ("db.py", "orm.py", "NEWS.md", "web.py"):
        bank.write(name, "x = 1\n")
    chat(bank, ORDERS, ("edit", "db.py"), ("edit", "orm.py"), ("edit", "NEWS.md"), ago=600)
    own = chat(bank, "Sort out the rest", *(("edit", name) for name in edited))
    shell_of(bank, own).mb("done", "Sorted")
    assert topics(bank) == ["Sorted", *left]


def test_files_that_a_session_left_uncommitted_close_it_only_when_changed_again(bank):
    bank.write("db.py", "x = 1\n")
    first = bank.json("done", "Began", "--next", "Go on")["id"]
    assert bank.json("done", "Only talked")["continues"] == []
    bank.write("db.py", "x = 2\n")
    assert first in bank.json("done", "Went on")["continues"]


@pytest.mark.parametrize(("chats", "left"), [(1, 0), (2, 2)])
def test_with_no_session_variable_only_the_one_live_chat_is_closed(bank, chats, left):
    for number in range(chats):
        chat(bank, f"{ORDERS} {number}", ("edit", "src/db.py"))
    bank.having(CLAUDECODE="1").mb("done", "Moved")
    assert len(topics(bank)) == 1 + left


def test_a_session_lists_only_its_own_files_commits_ticks_and_plan(bank):
    plan = bank.plan("rounding", "Round", "Ship")
    bank.mb("start")
    transcripts = {}
    for name in ("mine", "theirs"):
        bank.write(f"{name}.py", "x = 1\n")
        bank.commit(f"Add {name}")
        printed = f"[main {bank.git('rev-parse', '--short', 'HEAD').strip()}] Add {name}"
        transcripts[name] = chat(
            bank, f"Write {name}", ("edit", f"{name}.py"), ("pass", "git commit", printed)
        )
    bank.write("by-hand.txt", "x")
    shell_of(bank, transcripts["theirs"]).mb("task", "done", plan["ids"][0])
    for name, tasks in (("mine", []), ("theirs", plan["ids"][:1])):
        done = shell_of(bank, transcripts[name]).json("done", "Wrote it")
        assert (done["files"], done["tasks"]) == ([f"{name}.py"], tasks)
        assert [commit.split(" ", 1)[1] for commit in done["commits"]] == [f"Add {name}"]
        assert (plan["id"] in bank.read(done["path"])) == bool(tasks)
    assert plan["id"] not in bank.read(bank.json("done", "Something else")["path"])


@posix_only
def test_only_regular_and_deleted_files_are_listed(bank):
    for stub in (".bashrc", ".claude/settings.json", "src/__init__.py"):
        bank.write(stub, "")
    (bank.root / ".mcp.json").symlink_to(os.devnull)
    (bank.root / "src/cart.py").unlink()
    assert bank.json("done", "Removed the cart")["files"] == ["src/__init__.py", "src/cart.py"]

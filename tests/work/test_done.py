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

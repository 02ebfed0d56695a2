import pytest

BY_HAND = ".memory-bank/plans/by-hand.md"


def tasks(bank):
    return {task["text"]: task for task in bank.json("tasks", "--all")["tasks"]}


def test_one_call_writes_a_graph_and_later_calls_add_to_it(bank):
    steps = (
        "--stage Build --task A --task B --priority 0 --task C --after 1,2 --stage Ship --task D --after C"
    )
    plan = bank.plan("graph", more=steps.split())
    a, b, c, _ = plan["ids"]
    more = f"--stage build --task E --after {a} --stage Tell --task F --after 1 --accept Works --check true"
    added = bank.json("plan", "add", *more.split())
    bank.mb("task", "add", "G", "--plan", "active", "--priority", "P1")
    bank.mb("task", "add", "Loose", "--after", c, "--priority", "4")
    assert {text: (task["stage"], task["after"], task["priority"]) for text, task in tasks(bank).items()} == {
        "A": ("Stage 1: Build", [], 2),
        "B": ("Stage 1: Build", [], 0),
        "C": ("Stage 1: Build", [a, b], 2),
        "E": ("Stage 1: Build", [a], 2),
        "D": ("Stage 2: Ship", [c], 2),
        "F": ("Stage 3: Tell", [added["tasks"][0]["id"]], 2),
        "G": ("Stage 3: Tell", [], 1),
        "Loose": ("", [c], 4),
    }
    (criterion,) = bank.json("verify", code=1)["criteria"]
    assert (criterion["id"], criterion["check"]) == (added["criteria"][0]["id"], "true")


def test_a_bad_order_is_refused_and_changes_nothing(bank):
    a, b = bank.plan("graph", more=["--task", "A", "--task", "B", "--after", "1"])["ids"]
    private = bank.json("task", "add", "Mine", "--private")["tasks"][0]["id"]
    assert f"{a} after {b} after {a}" in bank.refused("task", "edit", a, "New words", "--after", b)
    assert "no single task" in bank.refused("task", "add", "C", "--after", "zzzz9999")
    assert "private" in bank.refused("task", "edit", a, "--after", private)
    assert "earlier --task" in bank.refused("plan", "add", "--task", "C", "--after", "1", code=2)
    assert "0 (the most urgent) to 4" in bank.refused("task", "edit", a, "--priority", "7", code=2)


def test_doctor_and_verify_name_a_bad_order_typed_by_hand(bank):
    bank.write(BY_HAND, "# P\n\n- [ ] A\n  - After: B\n- [ ] B\n  - After: A, lunch\n  - Priority: soon\n")
    for report in (bank.mb("doctor", code=None), bank.mb("verify", code=1)):
        assert report.count("is in a cycle") == 1
        assert "'lunch'" in report
        assert "'soon'" in report


def test_editing_keeps_derived_ids_and_what_was_named_by_its_words(bank):
    bank.write(
        BY_HAND, b"# P\r\n\r\n1. [ ] Write the\r\n   schema\r\n2. [ ] Build\r\n   After: schema\r\n   - P1"
    )
    schema, build = (tasks(bank)[text]["id"] for text in ("Write the schema", "Build"))
    bank.mb("task", "edit", schema, "Draw tables")
    bank.mb("plan", "add", "--task", "Ship", "--accept", "Works")
    now = tasks(bank)
    assert (now["Draw tables"]["id"], now["Build"]["id"], now["Build"]["after"]) == (schema, build, [schema])
    (task,) = bank.json("task", "edit", build, "--after", "none", "--priority", "2")["tasks"]
    assert (task["after"], task["priority"]) == ([], 2)
    assert b"\n" not in (bank.root / BY_HAND).read_bytes().replace(b"\r\n", b"")


def test_a_loose_task_typed_by_hand_keeps_its_id(bank):
    bank.write(".memory-bank/notes/chore.md", "---\ntype: task\npriority: P1\n---\n# Sweep\n")
    old = tasks(bank)["Sweep"]
    (task,) = bank.json("task", "edit", old["id"], "Mop", "--priority", "0")["tasks"]
    assert (old["priority"], task["id"], task["text"], task["priority"]) == (1, old["id"], "Mop", 0)


def test_a_reworded_criterion_keeps_its_id_and_has_to_be_met_again(bank):
    bank.write(BY_HAND, "# P\n\n## Acceptance criteria\n\n- It is fast\n")
    criterion_id = bank.json("verify", code=1)["criteria"][0]["id"]
    bank.mb("verify", "--met", criterion_id, "Timed it")
    bank.mb("task", "edit", criterion_id, "It is right")
    (row,) = bank.json("verify", code=1)["criteria"]
    assert (row["id"], row["text"], row["state"]) == (criterion_id, "It is right", "no-evidence")
    bank.mb("task", "edit", criterion_id, "--check", "make test")
    assert bank.json("verify", code=1)["criteria"][0]["check"] == "make test"


@pytest.mark.parametrize("join", [("merge", "--squash"), ("rebase",)])
def test_ticks_and_additions_beside_each_other_merge(bank, join):
    a, b = bank.plan("merging", "A", "B")["ids"]
    bank.commit()
    bank.git("branch", "other")
    bank.mb("task", "done", a)
    bank.mb("plan", "add", "--task", "C", "--after", b, "--stage", "Later", "--task", "D")
    bank.commit()
    first = bank.git("rev-parse", "HEAD").strip()
    bank.git("checkout", "-q", "other")
    bank.mb("task", "done", b)
    bank.commit()
    bank.git(*join, first)
    assert bank.states() == {"A": "done", "B": "done", "C": "open", "D": "open"}


def test_a_dropped_criterion_is_no_longer_asked_for_and_still_shows(bank):
    bank.commit()
    accepts = ["--accept", "Codes stack", "--check", "false", "--accept", "Codes work", "--accept", "Fast"]
    plan = bank.plan("codes", "Stack them", more=accepts)
    stack, work, fast = (criterion["id"] for criterion in plan["criteria"])
    assert "No task has the ID" in bank.refused("task", "skip", stack, "nosuch01")
    assert "no longer asks for" in bank.mb("task", "skip", stack, plan["ids"][0], fast)
    assert [criterion["id"] for criterion in bank.json("verify", code=1)["criteria"]] == [work]
    assert "false" not in bank.read(plan["path"])
    bank.commit()
    assert "- Criterion dropped: Codes stack" in bank.mb("summary")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_plans_prose_is_replaced_and_its_tasks_stay(bank, language):
    old = ["--goal", "Old goal", "--approach", "Old way", "--risk", "Old risk", "--background", "Kept"]
    plan = bank.plan("codes", "One", kind="fix", more=old)
    bank.mb("init", "--language", language)
    new = ["--goal", "New goal", "--approach", "New way", "--risk", "First", "--risk", "Second"]
    assert bank.mb("plan", "edit", *new).startswith("Changed")
    text = bank.read(plan["path"])
    assert "Old" not in text and all(words in text for words in ("Kept", "New way", "- First\n- Second"))
    assert bank.mb("plan", "edit", *new).startswith("Nothing changed")
    assert "would change the tasks" in bank.refused("plan", "edit", "--approach", "- [ ] Sneaked in")
    assert bank.states() == {"One": "open"}

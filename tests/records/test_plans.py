import pytest

FULL = [
    "--goal",
    "Totals match",
    "--stage",
    "Tests",
    "--task",
    "Write a test",
    "--stage",
    "Build",
    "--task",
    "Round",
    "--accept",
    "It adds up",
    "--check",
    "pytest -k `x`",
    "--depends",
    "Tax table",
    "--risk",
    "Old orders",
]


@pytest.mark.parametrize(
    ("kind", "own"),
    [
        ("feature", "## Approach\n"),
        ("fix", "root cause"),
        ("refactor", "target structure"),
        ("experiment", "hypothesis and baseline"),
    ],
)
def test_a_plan_has_every_section_in_the_form_of_its_type(bank, kind, own):
    plan = bank.plan("cart rounding", kind=kind, more=FULL)
    text = bank.read(plan["path"])
    assert plan["path"].endswith(f"_{kind}_cart-rounding.md")
    for part in (
        own,
        "## Background",
        "## Goal",
        "## Acceptance criteria",
        "## Test strategy",
        "### Stage 2: Build",
        "- Tax table",
        "- Old orders",
    ):
        assert part in text
    assert bank.states() == {"Write a test": "open", "Round": "open"}


def test_a_tick_changes_only_its_own_line_and_keeps_the_id(bank):
    plan = bank.plan("x", "one", "two")
    before = bank.read(plan["path"])
    assert "Next: " + plan["ids"][1] in bank.mb("task", "done", plan["ids"][0])
    assert bank.read(plan["path"]) == before.replace("[ ] one", "[x] one")
    bank.mb("task", "open", plan["ids"][0])
    assert bank.read(plan["path"]) == before


def test_a_hand_written_plan_keeps_its_own_marks_and_bytes(bank):
    text = (
        "# 计划\r\n\r\n- ⬜ 写测试\r\n- ✅ done one\r\n* [ ] twice\r\n* [ ] twice\r\n```\r\n- [ ] "
        "example\r\n```\r\n- [x](link)"
    )
    path = bank.write(".memory-bank/plans/mine.md", text.encode("utf-16"))
    tasks = bank.json("tasks")["tasks"]
    assert [task["text"] for task in tasks] == ["写测试", "twice", "twice"]
    bank.mb("task", "done", tasks[0]["id"], tasks[2]["id"])
    assert path.read_bytes().decode("utf-16") == text.replace("⬜", "✅").replace(
        "[ ] twice\r\n```", "[x] twice\r\n```"
    )
    assert [task["id"] for task in bank.json("tasks")["tasks"]] == [tasks[1]["id"]]


def test_loose_tasks_take_every_state(bank):
    [task] = bank.json("task", "add", "Update the changelog")["tasks"]
    for action, state in (("doing", "doing"), ("pause", "paused"), ("skip", "skipped"), ("done", "done")):
        bank.mb("task", action, task["id"])
        assert bank.states() == {"Update the changelog": state}
    assert bank.json("tasks")["tasks"] == []


def test_the_active_plan_is_the_one_last_worked_on_in_this_branch(bank):
    first, _ = bank.plan("first", "a", "b"), bank.plan("second", "c")
    assert "Active plan: second" in bank.mb("start")
    bank.mb("task", "doing", first["ids"][0])
    assert "Active plan: first" in bank.mb("start")
    bank.git("switch", "-qc", "other")
    assert "none worked on in this branch" in bank.mb("start")


def test_two_processes_ticking_one_plan_both_land(bank):
    plan = bank.plan("x", *"abcdef")
    for process in [bank.spawn("task", "done", each) for each in plan["ids"]]:
        assert process.communicate()[1] == b""
    assert set(bank.states().values()) == {"done"}

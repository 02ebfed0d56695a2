"""Reading a plan's goal, criteria and tasks."""

import pytest

from memory_bank.bank.plans import parse_plan
from memory_bank.base import frontmatter
from memory_bank.base.names import derived_id


def plan(text):
    return parse_plan(frontmatter.parse(text), "p1", "plan.md")


def test_tasks_have_their_stage_and_their_line_in_the_file():
    tasks = plan("---\nid: p1\n---\n# Title\n- [x] first\n## Build\n- [~] second\n").tasks
    assert [(task.text, task.state, task.stage, task.line) for task in tasks] == [
        ("first", "done", "", 5),
        ("second", "doing", "Build", 7),
    ]


def test_a_wrapped_task_is_one_task_and_may_have_its_id_on_the_last_line():
    (task,) = plan("- [ ] move the\n  old tables\n  away <!-- id:t1 -->\n  - a remark\n  on it\n").tasks
    assert (task.id, task.text) == ("t1", "move the old tables away")


def test_empty_and_quoted_boxes_are_no_tasks():
    assert plan("- [ ]\n```\n- [ ] an example\n```\n").tasks == []


def test_the_goal_ends_at_the_next_heading():
    assert plan("## 目标\nShip it <!-- soon -->\ntoday\n## Notes\nmore\n").goal == "Ship it today"


def test_boxes_under_acceptance_are_criteria_down_to_its_subheadings():
    body = plan("## Acceptance criteria\n- [ ] fast\n### Also\n- small\n## Work\n- [ ] build\n")
    assert [criterion.text for criterion in body.criteria] == ["fast", "small"]
    assert [task.text for task in body.tasks] == ["build"]


def test_a_check_and_evidence_belong_to_the_criterion_above():
    text = "## Acceptance\n- fast\n  - Check: `make bench`\n- clear\n  - Judged met (today): Ann read it\n"
    fast, clear = plan(text).criteria
    assert (fast.checks, fast.evidence) == (("make bench",), "")
    assert (clear.checks, clear.judged, clear.evidence) == ((), "today", "Ann read it")


def test_a_criterion_and_a_task_with_the_same_words_have_different_ids():
    body = plan("- [ ] ship\n## Acceptance\n- ship\n")
    assert body.tasks[0].id != body.criteria[0].id


@pytest.mark.parametrize(
    "heading",
    [
        "## 3. Acceptance criteria",
        "## Definition of Done",
        "### ✅ **Success Criteria** (v2)",
        "## 三、验收标准",
        "Acceptance criteria\n---",
        "Acceptance criteria\n===================",
    ],
)
def test_the_headings_that_people_give_to_criteria(heading):
    body = plan(f"# Title\n\n{heading}\n\n- fast\n  - Check: `make`\n\nWork\n====\n- [ ] build\n")
    assert [(criterion.text, criterion.checks) for criterion in body.criteria] == [("fast", ("make",))]
    assert ([task.text for task in body.tasks], body.unread) == (["build"], ())


@pytest.mark.parametrize("heading", ["# Definition of done", "## Stage 3: Acceptance", "## Acceptance page"])
def test_a_title_or_a_stage_that_only_mentions_them(heading):
    assert [task.text for task in plan(f"{heading}\n- [ ] build\n").tasks] == ["build"]


@pytest.mark.parametrize(
    "written",
    [
        "  - Check: `make  a && make b`",
        "  - Check:\n    `make  a && make b`",
        "  - Check: `make  a &&\n    make b`",
        "  - Check: `make  a\n&& make b`",
        "  - Check: `make  a && \\\n    make b`",
        "\n  * **Check:** `` make  a && make b ``. <!-- slow -->",
        "  Check: `make  a && make b`\n  which is slow",
        "- Check: `make  a && make b`",
    ],
)
def test_every_check_is_read_whole(written):
    body = plan(f"## Acceptance\n- fast\n{written}\n  - Check: `lint`\n")
    assert [criterion.checks for criterion in body.criteria] == [("make  a && make b", "lint")]
    assert body.unread == ()


@pytest.mark.parametrize(
    "text",
    [
        "- [x] a\n-[ ] b",
        "- [x] a\n  -[ ] b",
        "- [x] a\n- [?] b",
        "- [x] a\n- [  ] b",
        "- [x] a\n- \\[ \\] b",
        "- [x] a\n[ ] b",
        "- [x] a\n> - [ ] b",
        "- [x] a\n- ［ ］ b",
        "- [x] a\n  - Check: `make`",
        "- [x] a\n**Acceptance criteria**\n- b",
        "- [x] a\n```\n- [ ] b",
        "- [x] a\n<!-- later\n- [ ] b",
        "## Acceptance\n| fast | `make` |",
        "## Acceptance\n-fast\n- small",
        "## Acceptance\n- fast Check: `make`",
        "## Acceptance\n  - Check: `make`",
    ],
)
def test_what_cannot_be_read_is_named(text):
    assert [unread.line for unread in plan(text).unread] == [2]


@pytest.mark.parametrize(
    "check", ["make", "`make", "`grep x` finds nothing", "`a` and `b`", "\n    ```\n    a\n    ```"]
)
def test_no_command_is_guessed(check):
    body = plan(f"## Acceptance\n- fast\n  - Check: {check}\n")
    assert (body.criteria[0].checks, [unread.line for unread in body.unread]) == ((), [3])


def test_links_references_and_remarks_are_not_named():
    text = "- [a](b) c\n- [1] Knuth\n[x]: http://a\n- [ ] a\n  - Check: with Ann\n- [ ]\n```\n-[ ] a\n```\n"
    assert plan(text).unread == ()


def test_boxes_under_a_stages_own_label_are_tasks():
    body = plan("## Stage 1\n`[ ]` is open.\n\n**DoD:**\n- [ ] build\n- a remark\n")
    assert ([task.text for task in body.tasks], body.unread) == (["build"], ())


def test_reading_more_changes_no_id():
    body = plan(
        "## Definition of Done\n- [x] ship\n- fast\n## Acceptance\n- fast\n  enough\n"
        "## Work\n- [ ] ship\n- [ ] ask\n  Check: with Ann\n"
    )
    assert body.criteria[2].text == "fast enough"
    assert [item.id for item in (body.criteria[0], body.criteria[2], *body.tasks)] == [
        derived_id("p1", "ship", "1"),
        derived_id("p1criteria", "fast", "1"),
        derived_id("p1", "ship", "2"),
        derived_id("p1", "ask Check: with Ann", "1"),
    ]

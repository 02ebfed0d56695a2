"""Reading a plan's goal, criteria and tasks."""

from memory_bank.bank.plans import parse_plan
from memory_bank.base import frontmatter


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
    assert (fast.check, fast.evidence) == ("make bench", "")
    assert (clear.check, clear.judged, clear.evidence) == ("", "today", "Ann read it")


def test_a_criterion_and_a_task_with_the_same_words_have_different_ids():
    body = plan("- [ ] ship\n## Acceptance\n- ship\n")
    assert body.tasks[0].id != body.criteria[0].id

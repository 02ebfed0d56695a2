import pytest

from memory_bank.bank.plans import parse_plan
from memory_bank.bank.task_order import cycle_through
from memory_bank.base import frontmatter

ABOVE = """## Tasks
- [ ] Write the schema <!-- id:aaaa1111 -->
- [ ] Write docs, then ship <!-- id:bbbb2222 -->
- [ ] Build the API
"""


def read(text):
    return parse_plan(frontmatter.parse(text), "plan", "plan.md")


@pytest.mark.parametrize(
    ("typed", "after", "priority"),
    [
        ("  - After: aaaa1111, bbbb2222\n  - Priority: 1", "aaaa1111 bbbb2222", 1),
        ("\t* **after:** `aaaa1111` and `bbbb2222`.\n\t* P0", "aaaa1111 bbbb2222", 0),
        ("  After: AAAA1111 bbbb2222\n  Priority: P3", "aaaa1111 bbbb2222", 3),
        ("\n  - Depends on: the schema\n  - Priority: high", "aaaa1111", 1),
        ("  - After: Write docs, then ship", "bbbb2222", 2),
        ("  - After: aaaa1111 (schema),\n    cccc3333", "aaaa1111 cccc3333", 2),
        ("  - After: write", "write", 2),
        ("  - After: the big launch\n  - Priority: 12", "the_big_launch", 2),
        ("  - After: none", "", 2),
        ("  - Depends on: the legal team", "", 2),
        ("  - Before: slow\n  - After: fast", "", 2),
        ("- After: aaaa1111", "", 2),
    ],
)
def test_order_is_read_as_people_type_it_and_changes_no_words(typed, after, priority):
    task = read(ABOVE + typed + "\n").tasks[-1]
    assert (task.text, task.after, task.priority) == ("Build the API", after, priority)
    if typed.split()[0] in "-*":
        assert task.id == read(ABOVE).tasks[-1].id


def test_a_line_belongs_to_the_task_that_it_is_indented_under():
    outer, inner = read("- [ ] Outer\n  - [ ] Inner\n    - P4\n  - P1\n").tasks
    assert (outer.priority, inner.priority) == (1, 4)


def test_under_a_criterion_it_stays_a_criterion():
    plan = read("## Acceptance criteria\n- Fast\n  - After: a restart too\n")
    assert [criterion.text for criterion in plan.criteria] == ["Fast", "After: a restart too"]


def test_a_cycle_is_given_in_the_order_of_waiting():
    waits = {"a": ["b"], "b": ["c"], "c": ["a"], "d": ["a"], "e": ["e"]}
    assert [cycle_through(name, waits) for name in "ade"] == [["a", "b", "c", "a"], [], ["e", "e"]]

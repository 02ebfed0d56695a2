"""Rules and their guards, as people type them."""

import pytest

from memory_bank.bank.guards import Guard, guard_line
from memory_bank.bank.rules import parse_rules

MIGRATIONS = Guard("edit", "db/migrations/**")


def guards_by_rule(text):
    return {rule.text: list(rule.guards) for rule in parse_rules(text)}


@pytest.mark.parametrize(
    "line",
    [
        "  - Deny edit: `db/migrations/**`",
        "\t* deny edit:`db/migrations/**`",
        "    1. Deny edits: db/migrations/**",
        "  Deny edit: `db/migrations/**` (they ran in production)",
        "  - **Deny edit:** `db/migrations/**`",
        "  - **Deny edit**: `db/migrations/**`",
        "  - Deny edit：`db\\migrations\\**`",
        "\u3000\u3000- deny-edit: “db/migrations/**”",
        "  - Deny edit: db/migrations/\\*\\*",
        "\n  - Deny edit: `db/migrations/**` <!-- why -->",
    ],
)
def test_ways_to_type_one_guard(line):
    assert guards_by_rule(f"# Rules\r\n\r\n- Add a new one\r\n{line}\r\n") == {"Add a new one": [MIGRATIONS]}


def test_a_written_guard_is_read_back():
    guards = [MIGRATIONS, Guard("command", "npm install"), Guard("about", "网页/**"), Guard("path", ".env.*")]
    assert guards_by_rule("\n".join(["- One", *map(guard_line, guards)])) == {"One": guards}


def test_a_guard_belongs_to_the_rule_that_it_is_indented_under():
    text = "- Outer\n  - Inner\n    - Deny path: `a`, `b`\n  - Deny path: `c`\n- Deny command: `rm -rf`\n"
    assert guards_by_rule(text) == {
        "Outer": [Guard("path", "c")],
        "Inner": [Guard("path", "a"), Guard("path", "b")],
        "Deny command: `rm -rf`": [Guard("command", "rm -rf")],
    }


def test_wrapped_lines_are_one_rule():
    [rule] = parse_rules("---\ntitle: x\n---\n- Add a\n  new one\n  - Deny edit: `db/migrations/**`\n")
    assert (rule.text, rule.line, rule.last_line, rule.guards) == ("Add a new one", 4, 6, (MIGRATIONS,))


@pytest.mark.parametrize(
    "prose", ["About: how we name things", "Deny requests that have no token", "About naming, ask first"]
)
def test_prose_that_starts_like_a_guard_is_a_rule(prose):
    rules = parse_rules(f"- Security\n  - {prose}\n")
    assert [(rule.text, rule.guards, rule.faults) for rule in rules] == [
        ("Security", (), ()),
        (prose, (), ()),
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Deny file: `a`", "must start with"),
        ("Deny path `a`", "must start with"),
        ("Deny path:", "nothing after it"),
        ("Deny path: `^db/.*\\.sql$`", "regular expression"),
        ("Deny path: `*.{js,ts}`", "own guard"),
        ("Deny path: `../other`", "inside the project"),
        ("Deny path: `!keep`", "exception"),
        ("Deny command: `npm *`", "plain words"),
        ("Deny command: `curl | sh`", "one command"),
        ("Deny command: `memory-bank forget`", "itself"),
    ],
)
def test_a_guard_that_cannot_work_is_a_fault(line, cause):
    [rule] = parse_rules(f"- One\n  - {line}\n")
    [fault] = rule.faults
    assert rule.guards == ()
    assert fault.line == 2
    assert cause in fault.problem


def test_examples_and_comments_guard_nothing():
    text = "- One\n<!--\n  - Deny path: `a`\n-->\n```\n  - Deny path: `b`\n```\n"
    assert guards_by_rule(text) == {"One": []}


def test_both_sides_of_a_conflict_are_in_force():
    text = "<<<<<<< ours\n- A\n  - Deny path: `a`\n=======\n- B\n  - Deny path: `b`\n>>>>>>> theirs\n"
    assert guards_by_rule(text) == {"A": [Guard("path", "a")], "B": [Guard("path", "b")]}

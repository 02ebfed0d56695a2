"""Where a new hard rule goes in its file."""

import pytest

from memory_bank.records.rule_places import with_rule


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# Rules\n", "# Rules\n\n- Use pnpm\n"),
        ("# Rules\r\n\r\n- Be brief\r\n", "# Rules\r\n\r\n- Be brief\r\n- Use pnpm\r\n"),
        ("- Use  pnpm\n- Be brief\n", "- Use  pnpm\n- Be brief\n"),
    ],
)
@pytest.mark.parametrize("rule", ["Use pnpm", "- Use pnpm"])
def test_a_rule_joins_the_list_once(before, rule, after):
    assert with_rule(before, rule) == after


@pytest.mark.parametrize(
    ("present", "rule"),
    [
        ("* use  PNPM.", "Use pnpm"),
        ("2. Use pnpm", "+ use pnpm!"),
        ("Use pnpm <!-- since May -->", "Use pnpm"),
        ("- 一律使用 pnpm，不用 npm。", "一律使用pnpm, 不用npm"),
        ("- Ask the cafe\u0301-Team", "Ask the café-Team"),
        ("- Große Dateien meiden", "GROSSE Dateien meiden"),
    ],
)
def test_the_same_rule_is_stored_once(present, rule):
    text = f"# Rules\n\n{present}\n"
    assert with_rule(text, rule) == text


@pytest.mark.parametrize(
    ("present", "rule"),
    [
        ("- Never run git branch -d", "Never run git branch -D"),
        ("- Never run git add .", "Never run git add"),
        ("<!--\n- Use pnpm\n-->", "Use pnpm"),
        ("```\n- Use pnpm\n```", "Use pnpm"),
    ],
)
def test_a_rule_that_only_looks_present_is_added(present, rule):
    assert with_rule(f"# Rules\n\n{present}\n", rule).endswith(f"\n- {rule}\n")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("- A\n  - under A", "- A\n  - under A\n- New\n"),
        ("# R\n\n- A\n\n## Web\n- B\n", "# R\n\n- A\n- New\n\n## Web\n- B\n"),
        ("# R\n\n## Web\n- B\n", "# R\n\n- New\n\n## Web\n- B\n"),
        ("1. First\n2. Second\n", "1. First\n2. Second\n\n- New\n"),
        ("---\ntags:\n- a\n---\n", "---\ntags:\n- a\n---\n\n- New\n"),
    ],
)
def test_a_rule_joins_nobodys_group(before, after):
    assert with_rule(before, "New") == after


def test_branches_spread_over_the_list_and_part_no_rule_from_its_lines():
    rules = [f"- Rule {number}\nwrapped\n  - under {number}\n" for number in range(9)]
    allowed = {"".join([*rules[:place], "- New\n", *rules[place:]]) for place in range(10)}
    assert {with_rule("".join(rules), "New", f"branch-{number}") for number in range(100)} == allowed


@pytest.mark.parametrize("branch", "abcdef")
def test_the_rules_of_one_branch_stay_together(branch):
    text = "".join(f"- Rule {number}\n" for number in range(20))
    for rule in ("New a", "New b", "New c"):
        text = with_rule(text, rule, branch)
    added = [index for index, line in enumerate(text.splitlines()) if "New" in line]
    assert added[-1] - added[0] == 2

"""Where a new hard rule goes in its file."""

import pytest

from memory_bank.records.rules import with_rule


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

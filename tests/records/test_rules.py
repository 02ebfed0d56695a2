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

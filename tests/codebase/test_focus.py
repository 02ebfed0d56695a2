"""Which folder a word after `map` names."""

import pytest

from memory_bank.base.errors import Refusal
from memory_bank.codebase.map.focus import folder_named

FOLDERS = {"", "apps", "apps/Web", "apps/Web/api", "api", "libs", "libs/billing-core", "libs/ui", "apps/ui"}


@pytest.mark.parametrize(
    ("typed", "folder"),
    [("web/", "apps/Web"), ("api", "api"), ("frontend", "apps/Web"), ("billing", "libs/billing-core")],
)
def test_a_word_finds_the_outermost_folder(typed, folder):
    assert folder_named(typed, FOLDERS) == folder


def test_part_of_a_word_finds_none():
    assert folder_named("bill", FOLDERS) is None


def test_two_at_one_depth_are_refused():
    with pytest.raises(Refusal, match="apps/ui, libs/ui"):
        folder_named("ui", FOLDERS)

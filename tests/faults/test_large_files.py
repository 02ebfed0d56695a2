"""Large files of a bank that are within the limit for one file."""

import pytest

from memory_bank.bank.entries import parse_file
from memory_bank.bank.layout import Layout
from memory_bank.bank.workspace import Bank
from memory_bank.base import frontmatter


@pytest.mark.parametrize(
    "filler",
    ['outcome: "' + "x" * 5_000_000 + '"\n', "key: value\n" * 450_000, "Key: two words\n" * 330_000],
    ids=["one line", "our form", "typed"],
)
def test_flat_front_matter_has_the_limit_too(filler):
    document = frontmatter.parse(f"---\nid: k1\n{filler}---\n# Title\n")
    assert "64,000 characters" in document.problem
    assert document.text("id") == "k1" and not document.text("outcome") and document.body == "# Title\n"


def test_a_hook_indexes_the_start_of_a_large_note_and_a_command_the_rest(bank):
    bank.write(".memory-bank/notes/log.md", "# Walrus\n\n" + "one more line\n" * 50_000 + "narwhal\n")
    for _ in range(2):
        brief = bank.hook("session-start")
        assert "still catching up" in brief
    assert bank.titles("search", "narwhal") == ["Walrus"]
    assert "still catching up" not in bank.hook("session-start")


def test_a_long_conversation_keeps_its_leads(home):
    text = frontmatter.render({"type": "conversation", "leads": "x" * 240_000}) + "# Chat\n"
    bank = Bank("private", str(home), "")
    parsed = parse_file(bank, str(home / "conversations/a.md"), text, Layout(True, False))
    assert not parsed.problem and len(parsed.items[0].entry.details.leads) == 240_000

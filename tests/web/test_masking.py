"""The editor never shows a private part, and saving puts it back."""

from hypothesis import given
from hypothesis import strategies as st

from memory_bank.web.masking import masked, unmasked

LINES = ["", "Plain", "<private>walrus", "walrus</private>", "A <private>walrus</private> here"]


def test_a_private_part_is_one_placeholder_across_its_blank_lines():
    shown, [key] = masked("Plain\n<private>walrus\n\nwalrus</private>\n\nEnd")
    assert shown == f"Plain\n<!-- hidden lines {key} -->\n\nEnd"


@given(st.lists(st.sampled_from(LINES), max_size=8))
def test_an_unedited_text_comes_back_whole(lines):
    text = "\n".join(lines)
    assert unmasked(*masked(text)) == text

"""Fitting sections into a byte budget."""

from hypothesis import given
from hypothesis import strategies as st

from memory_bank.base.budget import Section, fit
from memory_bank.base.markdown import size


def section(title, lines, share=0, most=1000, **more):
    return Section(title, lines, share, most, rest=f"{{}} more of {title}", **more)


def test_what_fits_has_no_footer_and_an_empty_section_no_heading():
    assert fit([section("A", ["a"]), section("B", []), section("C", ["c"])], 500) == "## A\na\n\n## C\nc"


def test_every_share_is_met_before_the_first_section_gets_more():
    text = fit([section("A", ["a" * 19] * 20), section("B", ["b" * 19] * 20, share=50)], 200)
    assert (text.count("a" * 19), text.count("b" * 19)) == (4, 2)
    assert text.endswith("## Left out\n- 16 more of A\n- 18 more of B")


def test_lines_hidden_earlier_are_counted():
    assert fit([section("A", ["a"], hidden=3)], 500).endswith("- 3 more of A")


def test_a_long_line_is_cut_unless_lines_must_be_whole():
    lines = ["short", "word " * 200]
    assert "…" in fit([section("A", lines)], 400)
    assert "word" not in fit([section("A", lines, whole_lines=True)], 400)


LINES = st.lists(st.integers(0, 60).map(lambda count: "金 a" * count), max_size=6)


@given(
    st.lists(st.builds(section, st.just("A"), LINES, st.integers(0, 600)), max_size=4), st.integers(120, 1500)
)
def test_the_budget_is_never_exceeded(sections, budget):
    assert size(fit(sections, budget)) <= budget

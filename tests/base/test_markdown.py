"""The line-by-line Markdown tools."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory_bank.base import markdown


def test_lines_are_counted_as_an_editor_does():
    assert markdown.split_lines("a\r\nb\x0cc\u2028\rd") == ["a\r\n", "b\x0cc\u2028\r", "d"]


@pytest.mark.parametrize(
    ("text", "appended"),
    [("", "x\n"), ("a", "a\n\nx\n"), ("a\n\n", "a\n\nx\n"), ("a\r\n", "a\r\n\r\nx\r\n")],
)
def test_a_paragraph_comes_one_blank_line_later(text, appended):
    assert markdown.append_paragraph(text, "x") == appended


def test_prose_leaves_out_fences_and_block_comments():
    text = "a\n````\n```\ncode\n````\n<!--\nhidden\n-->\n```inline```"
    assert list(markdown.prose_lines(text)) == [(1, "a"), (9, "```inline```")]


@pytest.mark.parametrize(
    ("line", "found"),
    [("## A  b ##", (2, "A b")), ("# C# <!-- x -->", (1, "C#")), ("#tag", None), ("    # code", None)],
)
def test_headings(line, found):
    assert markdown.heading(line) == found


def test_stripping_comments_keeps_line_numbers_and_code_spans():
    assert markdown.strip_comments("a<!-- x\ny -->b `<!-- z -->` <!-- open") == "a\nb `<!-- z -->` <!-- open"


@given(st.text(st.characters(codec="utf-8")), st.integers(3, 40))
def test_shortened_text_fits_and_is_a_beginning(text, limit):
    short = markdown.shorten(text, limit)
    assert markdown.size(short) <= limit
    assert text.startswith(short.removesuffix("…"))


def test_a_code_span_outnumbers_the_ticks_inside():
    assert markdown.code_span("a") == "`a`"
    assert markdown.code_span("a ``b``") == "``` a ``b`` ```"


def test_a_conflict_in_a_fence_is_an_example():
    example = "```\n<<<<<<< HEAD\n```\n"
    assert markdown.conflict_line(example) == 0
    assert markdown.conflict_line(example + ">>>>>>> topic\n") == 4


def test_content_has_no_empty_headings():
    assert markdown.content_lines("# A\n## Empty\n---\n## Full\n\ntext\n## Last") == [
        "# A",
        "## Full",
        "text",
    ]


def test_the_summary_is_the_first_paragraph_that_says_something():
    assert markdown.summary_of("# Title\n\nDate: today\n\n- One\n  two\n\nThree") == "One two"


@pytest.mark.parametrize(
    ("text", "step"),
    [
        ("## Next steps\n- Ship it\n## Other\nx", "Ship it"),
        ("- **Next:** Ship it", "Ship it"),
        ("下一步：发布", "发布"),
        ("The next thing", ""),
    ],
)
def test_the_next_step(text, step):
    assert markdown.next_step_in(text) == step

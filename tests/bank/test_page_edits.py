"""A generated page shows by itself what a person changed in it."""

import mdformat
import pytest

from memory_bank.bank.model import Entry, Task
from memory_bank.bank.page_edits import read_page
from memory_bank.bank.page_files import is_untouched
from memory_bank.bank.page_text import Contents, entry_lines, has_sum, render_pages
from memory_bank.bank.wording import words

AWKWARD = [
    "Write docs",
    "Rename __init__ and _private, a_b * 2, *.py, [x] and <b> & co &amp; more",
    r"Match C:\temp\_x and `a\*b` - 1. then # more + one > two, " + "and more " * 12,
    "使用**缓存**提高速度 " * 12,
    "See [the café](docs/café.md) or <https://example.com/a_b>",
]


def link(entry):
    return entry.path


def pages(texts, language="en"):
    states = ["open", "doing", "paused", "done", "skipped"]
    tasks = [Task(f"t{n}", text, states[n], f"notes/t{n}.md", line=0) for n, text in enumerate(texts)]
    entries = [Entry("r1", "team", "notes/a_é.md", 1, "lesson", "active", text, text) for text in texts]
    contents = Contents(
        listing=lambda kind, long: "\n".join(entry_lines(entry, link)[long] for entry in entries).encode(),
        plans=[],
        sessions=[],
        tasks=tasks,
    )
    return {name: page.decode() for name, page in render_pages(contents, words(language), link).items()}


@pytest.fixture
def page():
    return pages(["Write docs"])["checklist.md"]


def edits(page):
    """Each line that is not as it was rendered: its task, its state and its words."""
    found = []
    for line in read_page(page):
        state = line.box.state if line.box else ""
        was = line.rendered
        if line.words and not (was and was.state == state and has_sum(line.words, was.checksum)):
            found.append((was.task_id if was else "", state, line.words))
    return found


def test_line_endings_are_no_edit(page):
    for text in (page, page.replace("\n", "\r\n")):
        assert is_untouched(text.encode())
        assert edits(text) == []


@pytest.mark.parametrize("wrap", ["keep", "no", 80, 20])
@pytest.mark.parametrize("extensions", [(), ("gfm",)])
@pytest.mark.parametrize("language", ["en", "zh"])
def test_mdformat_makes_no_edit(wrap, extensions, language):
    for page in pages(AWKWARD, language).values():
        assert edits(mdformat.text(page, options={"wrap": wrap}, extensions=extensions)) == []


@pytest.mark.parametrize("typed", ["*   [ ] Write  docs", "- [ ] **Write** _docs_", "- [ ] Write\n  docs"])
def test_bullets_spaces_and_emphasis_are_no_edit(page, typed):
    assert edits(page.replace("- [ ] Write docs", typed)) == []


def test_a_comment_may_be_wrapped(page):
    assert edits(page.replace(" t0 open", "\n  t0\n  open")) == []


def test_a_reworded_task_keeps_its_id(page):
    assert edits(page.replace("[ ] Write docs", "[x] Write more")) == [("t0", "done", "Write more")]


def test_a_new_box_takes_only_indented_lines(page):
    found = edits(page + "- [~] Call\n  Ann\nA remark\n")
    assert found == [("", "doing", "Call Ann"), ("", "", "A remark")]


def test_a_comment_that_ends_up_on_a_new_line_does_not_reword_its_task(page):
    copied = page + page.splitlines()[-1].replace("Write docs", "Call Ann")
    pushed_down = page.replace("Write docs", "Write docs\n- [ ] Call Ann")
    assert edits(copied) == edits(pushed_down) == [("", "open", "Call Ann")]


def test_a_box_in_a_code_block_is_text(page):
    assert not any(state for _, state, _ in edits(page + "```\n- [ ] an example\n```"))


def test_conflict_markers_are_dropped_but_a_headings_underline_is_not(page):
    found = edits(page + "<<<<<<< ours\nOne\n=======\nTwo\n>>>>>>> theirs\n")
    assert found == [("", "", "One"), ("", "", "Two")]
    assert edits(page + "Heading\n=======\n") == [("", "", "Heading =======")]

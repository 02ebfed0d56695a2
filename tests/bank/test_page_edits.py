"""A generated page shows by itself what a person changed in it."""

import pytest

from memory_bank.bank.model import Task
from memory_bank.bank.page_edits import PageEdits, find_edits
from memory_bank.bank.page_files import is_untouched
from memory_bank.bank.page_text import Contents, render_pages
from memory_bank.bank.wording import words

NOTHING = PageEdits(marks={}, boxes=[], text="")


@pytest.fixture
def page():
    tasks = [Task(id="t1", text="Write docs", state="open", path="notes/t1.md", line=0)]
    contents = Contents(lines=lambda kind, full: [], plans=[], sessions=[], tasks=tasks)
    return render_pages(contents, words("en"), lambda path: path)["checklist.md"].decode()


def test_line_endings_are_no_edit(page):
    for text in (page, page.replace("\n", "\r\n")):
        assert is_untouched(text.encode())
        assert find_edits(text) == NOTHING


def test_a_formatters_bullets_and_spaces_are_no_edit(page):
    formatted = page.replace("- [ ] Write docs", "*   [ ] Write  docs")
    assert not is_untouched(formatted.encode())
    assert find_edits(formatted) == NOTHING


def test_a_tick_is_a_new_state(page):
    assert find_edits(page.replace("[ ] Write", "[x] Write")) == NOTHING._replace(marks={"t1": "done"})


def test_a_new_box_is_a_new_task(page):
    assert find_edits(page + "- [~] Call Ann\n") == NOTHING._replace(boxes=[("doing", "Call Ann")])


def test_a_reworded_task_keeps_its_tick_and_its_words(page):
    edits = find_edits(page.replace("[ ] Write docs", "[x] Write the manual"))
    assert edits == PageEdits(marks={"t1": "done"}, boxes=[], text="- [x] Write the manual")


def test_a_box_in_a_code_block_is_text(page):
    quoted = "```\n- [ ] an example\n```"
    assert find_edits(page + quoted) == NOTHING._replace(text=quoted)


def test_conflict_markers_are_dropped_but_a_headings_underline_is_not(page):
    assert find_edits(page + "<<<<<<< ours\nOne\n=======\nTwo\n>>>>>>> theirs\n").text == "One\n\nTwo"
    assert find_edits(page + "Heading\n=======\n").text == "Heading\n======="

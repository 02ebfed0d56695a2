"""Reading and changing check boxes."""

import pytest

from memory_bank.bank.model import TASK_STATES
from memory_bank.bank.tasks import Box, item_text, read_box, set_mark, with_ids


@pytest.mark.parametrize(
    ("line", "box"),
    [
        ("- [ ] plain", Box("open", "plain")),
        ("  2) [X] numbered <!-- id:a -->", Box("done", "numbered")),
        ("* ⏭\ufe0f with a variation selector", Box("skipped", "with a variation selector")),
        ("- ⬜ only the first ✅ counts", Box("open", "only the first ✅ counts")),
        ("- [x](address)", None),
        ("[x] no bullet", None),
    ],
)
def test_reading_a_box(line, box):
    assert read_box(line) == box


@pytest.mark.parametrize("state", TASK_STATES)
@pytest.mark.parametrize("line", ["- [ ] task", "1. ✅ task", "- task"])
def test_a_mark_that_is_set_reads_back(line, state):
    assert read_box(set_mark(line, 1, state)) == Box(state, "task")


def test_setting_a_mark_keeps_its_style_and_every_other_byte():
    assert set_mark("- ⬜ a\r\n\t*  ⬜  b ⬜ \r\n", 2, "done") == "- ⬜ a\r\n\t*  ✅  b ⬜ \r\n"


def test_a_copied_line_gets_an_id_of_its_own():
    first, copy = with_ids([("- [ ] a <!-- id:t1 -->", "a")] * 2, "plan")
    assert first == "t1"
    assert copy != "t1"


def test_typed_text_cannot_give_itself_an_id():
    text = item_text("a\n<!-- id:t1 -->")
    assert list(with_ids([(f"- [ ] {text}", text)], "plan")) != ["t1"]

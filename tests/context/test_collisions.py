import json
from dataclasses import replace

import pytest

READ = {"file_path": "src/cart.py"}
EDITS = {
    "edit": {"file_path": "src/cart.py", "old_string": "a", "new_string": "b"},
    "plugin": {"filePath": "src/cart.py", "newString": "b"},
    "write": {"path": "src/cart.py", "content": ""},
    "patch": {"command": "*** Begin Patch\n*** Update File: src/cart.py\n*** End Patch"},
}


@pytest.fixture
def sibling(bank):
    bank.commit()
    bank.git("worktree", "add", "-q", "-b", "refunds", bank.root.with_name("refunds"))
    return replace(bank, root=bank.root.with_name("refunds"))


def use(project, session, tool_input):
    return project.hook("tool", session_id=session, tool_input=tool_input)


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_in_another_worktree_is_told_once(bank, sibling, edit):
    assert use(sibling, "theirs", EDITS[edit]) == ""
    assert "changed src/cart.py 1 min ago, on refunds" in use(bank, "mine", READ)
    assert use(bank, "mine", EDITS[edit]) == ""


def test_reading_and_ones_own_edits_are_no_collision(bank, sibling):
    use(sibling, "theirs", READ)
    assert use(bank, "mine", EDITS["edit"]) == ""
    assert use(bank, "mine", READ) == ""


def test_in_one_worktree_only_an_edit_during_this_conversation_counts(bank):
    use(bank, "earlier", EDITS["edit"])
    bank.hook("session-start", session_id="mine")
    assert use(bank, "mine", READ) == ""
    use(bank, "beside", EDITS["edit"])
    assert "in this worktree" in use(bank, "mine", {"command": "cat src/cart.py"})


def test_an_old_edit_or_a_removed_worktree_says_nothing(bank, sibling):
    use(sibling, "theirs", EDITS["edit"])
    [noted] = bank.data.glob("projects/*/.local/edits/*/*")
    fresh = noted.read_text()
    noted.write_text(json.dumps(json.loads(fresh) | {"time": 1.0}))
    assert use(bank, "mine", READ) == ""
    noted.write_text(fresh)
    bank.git("worktree", "remove", "--force", sibling.root)
    assert use(bank, "mine", READ) == ""


def test_noting_an_edit_leaves_the_private_bank_sound(bank):
    use(bank.having(MB_AUTO_CAPTURE="off"), "mine", EDITS["edit"])
    assert bank.json("doctor", "--strict")["ok"]
    bank.note("Mine alone", "--private")
    assert bank.titles("search", "mine alone") == ["Mine alone"]

import re

CHECKLIST = ".memory-bank/checklist.md"


def test_pages_say_that_they_are_generated_and_follow_every_write(bank):
    bank.note("Use cents", "--type", "lesson")
    bank.note("Caching helps", "--type", "hypothesis")
    bank.mb("done", "Shipped", "--next", "Rest")
    bank.mb("task", "add", "Tidy")
    shown = {
        "checklist": "Tidy",
        "progress": "Shipped",
        "lessons": "Use cents",
        "RESEARCH": "H-001",
        "INDEX": "Caching helps",
    }
    for page, words in shown.items():
        text = bank.read(f".memory-bank/{page}.md")
        assert words in text and "Generated from" in text[:200]


def test_marks_boxes_and_text_are_all_taken_in(bank):
    bank.plan("x", "one", "two", "three")
    bank.edit(CHECKLIST, "[ ] one", "[x] one")
    bank.write(
        CHECKLIST, re.sub(r".*three.*\n", "", bank.read(CHECKLIST)) + "- [ ] four\n\nAsk  legal *first*.\n"
    )
    assert "Took in the edits of checklist.md" in bank.mb("start")
    assert bank.states() == {"one": "done", "two": "open", "three": "open", "four": "open"}
    [hit] = bank.json("search", "legal")["hits"]
    assert "Ask  legal *first*." in bank.read(hit["path"])
    assert "three" in bank.read(CHECKLIST)


def test_a_stale_editor_buffer_undoes_nothing(bank):
    plan = bank.plan("x", "one", "two")
    buffer = bank.read(CHECKLIST).replace("[ ] two", "[x] two") + "A remark.\n"
    bank.mb("task", "done", plan["ids"][0])
    for _ in range(2):
        bank.write(CHECKLIST, buffer)
        bank.mb("start")
    assert bank.states() == {"one": "done", "two": "done"}
    assert bank.titles("search", "remark") == ["A remark."]


def test_a_pull_is_not_undone_by_an_older_page(bank):
    plan = bank.plan("x", "one", "two")
    bank.edit(plan["path"], "[ ] one", "[x] one")
    bank.edit(CHECKLIST, "[ ] two", "[~] two")
    bank.hook("stop")
    assert bank.states() == {"one": "done", "two": "doing"}


def test_a_page_rewritten_whole_is_saved_word_for_word(bank):
    text = "# What I learnt\n\n1. Retries need jitter.\n\n```sh\n- [ ] not a task\n```"
    bank.write(".memory-bank/lessons.md", text.replace("\n", "\r\n"))
    assert "Took in" in bank.attempt("note", "Other").stderr
    [hit] = bank.json("list", "--type", "lesson")["hits"]
    assert text in bank.read(hit["path"])
    assert bank.states() == {}


def test_a_tick_for_a_task_of_another_branch_is_kept_as_text(bank):
    plan = bank.plan("x", "Polish the walrus")
    bank.edit(CHECKLIST, "[ ] Polish", "[x] Polish")
    (bank.root / plan["path"]).unlink()
    bank.mb("start")
    assert "[x] Polish the walrus" in bank.read(bank.json("search", "walrus")["hits"][0]["path"])

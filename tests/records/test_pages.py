import re
import sys

from memory_bank.bank.page_files import seal
from memory_bank.bank.page_text import checksum

CHECKLIST = ".memory-bank/checklist.md"
LESSONS = ".memory-bank/lessons.md"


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


def private_file(bank, name):
    return next(bank.data.glob("projects/*")) / name


def inbox(bank):
    return private_file(bank, "page-inbox.md").read_text(encoding="utf-8")


def save(bank, page, buffer):
    """An editor saves, and a turn ends."""
    bank.write(page, buffer)
    bank.hook("stop")


def test_a_reworded_task_changes_and_keeps_its_id(bank):
    plan = bank.plan("x", "Pack", "Pack")
    [loose] = bank.json("task", "add", "Tidy")["tasks"]
    page = bank.read(CHECKLIST).replace("[ ] Pack", "[x] Pack the van", 1).replace("Tidy", "Tidy up")
    save(bank, CHECKLIST, page)
    tasks = {task["id"]: (task["text"], task["state"]) for task in bank.json("tasks", "--all")["tasks"]}
    first, second = plan["ids"]
    assert tasks == {
        first: ("Pack the van", "done"),
        second: ("Pack", "open"),
        loose["id"]: ("Tidy up", "open"),
    }
    assert bank.titles("list", "--type", "note") == []


def test_a_reworded_record_changes(bank):
    saved = bank.json("note", "Retry twice", "Retry twice, at\nmost.\n\nMore.", "--type", "lesson")
    buffer = bank.read(LESSONS).replace("twice, at most", "with jitter")
    save(bank, LESSONS, buffer)
    assert bank.read(saved["path"]).endswith("# Retry twice\n\nRetry with jitter.\n\nMore.\n")
    save(bank, LESSONS, buffer.replace("[Retry twice]", "[Retry once]").replace("` —", "` · resolved —"))
    [hit] = bank.json("list")["hits"]
    assert (hit["id"], hit["title"], hit["status"]) == (saved["id"], "Retry once", "resolved")


def test_rewording_does_not_overwrite_a_pulled_change(bank):
    saved = bank.json("note", "Retry twice", "--type", "lesson")
    bank.edit(saved["path"], "# Retry twice", "# Never retry")
    save(bank, LESSONS, bank.read(LESSONS).replace("[Retry twice]", "[Retry once]"))
    assert bank.titles("list") == ["Never retry"]
    assert "Retry once" in inbox(bank)


def test_a_box_added_under_a_plan_joins_it_in_its_place(bank):
    plan = bank.plan("x", "one", "two")
    page = bank.read(CHECKLIST).replace("- [ ] one", "- [ ] zero\n- [ ] one")
    save(bank, CHECKLIST, page + "- [ ] three\n- [~] four\n")
    boxes = re.findall(r"(?m)^- (\[.\] \w+) <!-- id:", bank.read(plan["path"]))
    assert boxes == ["[ ] zero", "[ ] one", "[ ] two", "[ ] three", "[~] four"]
    assert bank.titles("list") == ["x"]


def test_a_tick_is_undone_in_the_same_buffer(bank):
    [task] = bank.plan("x", "one")["ids"]
    buffer = bank.read(CHECKLIST)
    save(bank, CHECKLIST, buffer.replace("[ ]", "[x]"))
    assert bank.states() == {"one": "done"}
    save(bank, CHECKLIST, buffer)
    assert bank.states() == {"one": "open"}
    save(bank, CHECKLIST, buffer.replace("[ ]", "[x]"))
    bank.mb("task", "open", task)
    save(bank, CHECKLIST, bank.read(CHECKLIST).replace("[ ]", "[x]"))
    assert bank.states() == {"one": "done"}


def test_autosaves_of_a_growing_line_give_one_task_or_record(bank):
    checklist = bank.read(CHECKLIST)
    lessons = bank.read(LESSONS)
    for typed in ("Ca", "Call the bnak", "Call the bank today"):
        bank.write(LESSONS, f"{lessons}\n{'Retries need jitter'[: len(typed)]}")
        save(bank, CHECKLIST, f"{checklist}\n- [ ] {typed}")
    assert sorted(bank.titles("list")) == ["Call the bank today", "Retries need jitter"]


def test_a_tick_before_a_branch_switch_goes_to_the_inbox_which_is_mentioned_once(bank):
    bank.commit()
    bank.git("switch", "-qc", "side")
    [task] = bank.plan("x", "Polish the walrus")["ids"]
    bank.commit()
    bank.edit(CHECKLIST, "[ ] Polish", "[x] Polish")
    bank.git("switch", "-q", "main")
    assert bank.mb("start").count("page-inbox.md") == 1
    assert "page-inbox.md" not in bank.mb("start")
    assert f"- [x] Polish the walrus (task {task})" in inbox(bank)
    assert bank.titles("list") == []
    assert bank.git("status", "--porcelain") == ""


def test_a_formatter_or_lost_comments_make_nothing(bank):
    bank.run(sys.executable, "-m", "mdformat", "--wrap", "80", *bank.bank.glob("*.md"))
    assert "Took in" not in bank.mb("start")
    bank.plan("x", "one " * 30)
    save(bank, CHECKLIST, re.sub("<!--.*?-->", "", bank.read(CHECKLIST)))
    assert bank.titles("list") == ["x"] and len(bank.states()) == 1
    assert not list(bank.data.rglob("page-inbox.md"))


def test_a_huge_paste_goes_whole_to_the_inbox(bank):
    bank.plan("x", "one")
    paste = "".join(f"line {number:07} of a log that was pasted here\n" for number in range(220_000))
    bank.write(CHECKLIST, bank.read(CHECKLIST).replace("[ ]", "[x]") + paste)
    assert "over the limit of 1,000,000 bytes" in bank.mb("start")
    assert paste in inbox(bank)
    assert bank.states() == {"one": "done"} and bank.titles("list") == ["x"]
    assert len(bank.read(CHECKLIST)) < 1000


def test_saying_private_in_a_sentence_moves_nothing(bank):
    save(bank, LESSONS, bank.read(LESSONS) + "\nThe key (private) is in the vault.\n")
    assert [hit["scope"] for hit in bank.json("list")["hits"]] == ["team"]


def test_the_private_bank_has_its_own_pages(bank):
    bank.mb("task", "add", "Ask for a raise", "--private")
    bank.mb("task", "add", "Tidy")
    assert not any("raise" in page.read_text(encoding="utf-8") for page in bank.bank.glob("*.md"))
    page = private_file(bank, "checklist.md")
    text = page.read_text(encoding="utf-8")
    assert "Tidy" not in text
    save(bank, page, text.replace("[ ]", "[x]") + "- [ ] Celebrate\n")
    assert bank.states() == {"Ask for a raise": "done", "Celebrate": "open", "Tidy": "open"}
    assert bank.titles("list", "--scope", "team") == ["Tidy"]


def released_page(task):
    words = f"{task['text']} (private)"
    body = f"- [ ] {words} <!--mb {checksum(words)} {task['id']} open-->\n".encode()
    return (seal(body) + b"\n" + body).decode()


def test_a_released_page_loses_its_private_text_and_keeps_its_edits(bank):
    [task] = bank.json("task", "add", "Ask for a *raise*", "--private")["tasks"]
    for page in (released_page(task), released_page(task).replace("[ ] Ask", "[x] Beg")):
        bank.write(CHECKLIST, page)
        bank.mb("start")
        assert "raise" not in bank.read(CHECKLIST)
    assert bank.states() == {"Beg for a *raise*": "done"}
    assert bank.titles("list", "--scope", "team") == []


def test_a_branch_from_before_the_bank_gets_nothing_private(project):
    project.git("branch", "before")
    project.mb("init")
    [task] = project.json("task", "add", "Ask for a raise", "--private")["tasks"]
    project.mb("recall", "ask for a raise")
    project.commit()
    project.git("switch", "-q", "before")
    project.git("add", "-A")
    assert ".local" not in project.git("ls-files")
    project.git("grep", "--cached", "raise", code=1)
    project.git("reset", "-q")

    project.write(CHECKLIST, released_page(task) + "A remark.\n")
    assert "other-tool" not in project.mb("doctor", "--json", code=None)
    project.mb("start")
    assert project.git("status", "--porcelain") == ""
    assert "A remark." in inbox(project)
    assert "Set up the team bank" in project.mb("init")


def test_a_box_like_an_archived_one_is_a_new_task(bank):
    empty = bank.read(CHECKLIST)
    save(bank, CHECKLIST, empty + "\n- [x] Fix login\n")
    [note] = bank.bank.glob("notes/*.md")
    (bank.bank / "archive").mkdir()
    note.rename(bank.bank / "archive" / note.name)
    bank.mb("start")
    save(bank, CHECKLIST, bank.read(CHECKLIST) + "\n- [ ] Fix logout\n")
    assert bank.states() == {"Fix login": "done", "Fix logout": "open"}


def test_a_page_with_utf_16_appended_is_named_and_left_alone(bank):
    page = (bank.root / LESSONS).read_bytes() + "Appended\r\n".encode("utf-16-le")
    bank.write(LESSONS, page)
    assert "lessons.md were not taken in" in bank.mb("start")
    assert (bank.root / LESSONS).read_bytes() == page
    assert bank.titles("list") == []


def test_kept_lists_follow_every_kind_of_change(bank):
    def assert_as_from_a_new_index():
        bank.mb("start")
        kept = [bank.read(page) for page in (LESSONS, ".memory-bank/INDEX.md")]
        for index in (bank.root / ".memory-bank/.local").glob("index-*"):
            index.unlink()
        bank.mb("start")
        assert kept == [bank.read(page) for page in (LESSONS, ".memory-bank/INDEX.md")]
        return kept[0]

    lesson = bank.json("note", "Use cents", "--type", "lesson")
    other = bank.json("note", "Round down", "--type", "lesson")
    bank.edit(other["path"], "type: lesson", "type: idea")
    assert "Round down" not in assert_as_from_a_new_index()
    # A record of another type hides the lesson, whose own file does not change.
    successor = ".memory-bank/notes/later.md"
    bank.write(successor, f"---\ntype: decision\nsupersedes: [{lesson['id']}]\n---\n\n# Use decimals\n")
    assert "Use cents" not in assert_as_from_a_new_index()
    (bank.root / successor).unlink()
    assert "Use cents" in assert_as_from_a_new_index()

"""Splitting logs and backlogs into their entries."""

from memory_bank.bank.model import Entry
from memory_bank.bank.parsed import Item
from memory_bank.bank.sections import OUR_LINK, split_entries


def split(name, text):
    entry = Entry(id="f", scope="team", path=f"{name}.md", line=1, type="page", status="active", title=name)
    return split_entries(Item(entry, text, text_line=1, links=[]), name)


def entries(name, text):
    return [item.entry for item in split(name, text)[1:]]


def test_a_dated_heading_with_a_topic_is_one_session():
    (session,) = entries("progress", "## 2024-03-01 — Login\n### Done\n- form\n### Left\n- tests")
    assert (session.type, session.title, session.created) == ("session", "Login", "2024-03-01")
    assert (session.line, session.details.end) == (1, 5)


def test_each_subheading_of_a_bare_date_is_a_session_of_that_day():
    found = entries("progress", "## 2024-03-01\n### Login\n- form\n### Cart\n- totals")
    assert [(entry.title, entry.created) for entry in found] == [
        ("Login", "2024-03-01"),
        ("Cart", "2024-03-01"),
    ]


def test_a_backlogs_bullets_are_ideas_with_their_indented_lines():
    _, first, second = split("backlog", "- Dark mode\n  for night work\n- ~~Fax support~~")
    assert (first.entry.type, first.entry.status, second.entry.status) == ("idea", "open", "done")
    assert "night work" in first.text


def test_a_table_row_is_an_entry_only_with_a_label():
    text = "| ID | Claim | State |\n| H-2 | Caching helps | ✅ |"
    (entry,) = entries("research", text)
    assert (entry.label, entry.type, entry.title) == ("H-2", "hypothesis", "Caching helps")
    assert entry.status == "confirmed"


def test_a_roadmap_only_mentions_what_is_labelled_elsewhere():
    assert [entry.label for entry in entries("roadmap", "- I-4 Dark mode")] == [""]


def test_ids_survive_new_entries_and_tell_repeats_apart():
    before = [entry.id for entry in entries("lessons", "- Pin versions\n- Pin versions")]
    after = [entry.id for entry in entries("lessons", "- Read logs\n- Pin versions\n- Pin versions")]
    assert after[1:] == before
    assert len(set(after)) == 3


def test_code_and_our_own_links_start_no_entry():
    assert entries("lessons", f"```\n## Quoted\n- code\n```\n- [A lesson](notes/a.md) {OUR_LINK}") == []


def test_a_link_belongs_to_the_entry_that_it_stands_in():
    whole, lesson = split("lessons", "See [[Index]]\n- Read [[Logs]]")
    assert (whole.links, lesson.links) == ([("wiki", "index")], [("wiki", "logs")])


def test_the_order_within_a_day_follows_the_order_of_the_days():
    sessions = ["## 2024-03-01 First\n- a", "## 2024-03-02 Second\n- b", "## 2024-03-02 Third\n- c"]
    for log in (sessions, sessions[::-1]):
        found = sorted(entries("progress", "\n".join(log)), key=lambda entry: (entry.time, entry.line))
        assert [entry.title for entry in found] == ["First", "Second", "Third"]

"""Titles and tasks are text on every screen."""

import html
import re

import pytest

from memory_bank.web import prose

TITLES = [
    "Ids overflow at 2**31 and again at 2**63",
    "Call handlers[kind](event) once",
    "Read matrix[[0]] first",
    "Keep __init__ and *args, *rest",
    r"Escape \* and &amp; in <b>",
]


def text_of(markup):
    return html.unescape(re.sub("<[^>]*>", "", markup))


def rendered(text):
    return prose.render(text, "a.md", lambda view, **query: view, soft_breaks=False)


@pytest.mark.parametrize("title", TITLES)
def test_a_title_or_task_keeps_every_character(title):
    assert text_of(prose.inline(title)) == title
    assert text_of(rendered(f"# {title}\n")).strip() == title
    assert text_of(rendered(f"## {title}\n")).strip() == title
    assert text_of(rendered(f"- [ ] {title}\n")).strip() == f"☐ {title}"


def test_code_spans_stay_code_and_the_body_stays_markdown():
    assert prose.inline("Use `a<b`") == "Use <code>a&lt;b</code>"
    body = rendered("# Use `x`\n\nIt is **so**. See [[Other]].\n")
    assert "<h1>Use <code>x</code></h1>" in body
    assert "<strong>so</strong>" in body
    assert '<a href="record">Other</a>' in body


def test_screens_show_titles_as_written(bank, ask):
    title = "Call handlers[kind](event) below 2**31"
    record = bank.json("note", title)["id"]
    bank.plan(title, title)
    for view in ("", "records", "records?q=handlers", f"record?id={record}", "plans"):
        shown = text_of(ask(view)[1].partition("<main")[2])
        assert title in shown, view
        assert "handlerskind" not in shown, view


def test_an_entry_of_a_long_file_loses_only_its_bold(bank, ask):
    bank.write(".memory-bank/backlog.md", "# Backlog\n\n- **Widen** the ids past 2**31\n- Another wish\n")
    assert "Widen the ids past 2**31" in text_of(ask("records?q=widen")[1])

"""Reading links, and keeping them right when files move."""

import os

import pytest

from memory_bank.bank.links import inline_tags, link_target, link_to, links_in, relink

NOTE = os.path.normpath("/bank/notes/a.md")
OTHER = os.path.normpath("/bank/notes/b c.md")


@pytest.mark.parametrize("text", ["[b](b%20c.md)", "[b](<b c.md>)", "[b](b%20c.md#top)", "[b]: ./b%20c.md"])
def test_every_form_of_link_leads_to_the_file(text):
    assert list(links_in(text, NOTE)) == [("link", OTHER)]


@pytest.mark.parametrize(
    "text", ["[a](https://example.com/a.md)", "[a](/a.md)", "`[a](a.md)`", "```\n[[a]]\n```"]
)
def test_addresses_and_code_are_no_links(text):
    assert list(links_in(text, NOTE)) == []


def test_a_wikilink_is_its_bare_name():
    assert list(links_in("[[notes/Cart.md#Totals|the cart]]", NOTE)) == [("wiki", "cart")]


def test_a_written_link_reads_back():
    target = os.path.normpath("/bank/plans/x (old).md")
    assert link_target(link_to(target, os.path.dirname(NOTE)), NOTE) == target


def test_links_follow_a_moved_target_and_nothing_else_changes():
    moves = {OTHER: os.path.normpath("/bank/archive/b.md")}
    text = "[b](b%20c.md#top) `[b](b%20c.md)` [d](./d.md)\r\n"
    assert relink(text, NOTE, moves) == "[b](../archive/b.md#top) `[b](b%20c.md)` [d](./d.md)\r\n"


def test_a_moved_files_own_links_still_lead_where_they_did():
    assert relink("[d](d.md)", NOTE, {NOTE: os.path.normpath("/bank/archive/a.md")}) == "[d](../notes/d.md)"


def test_numbers_colours_and_code_are_no_tags():
    assert list(inline_tags("#auth and #db/pool, not #12, #ffcc00, a#b or ` #code`")) == ["auth", "db/pool"]

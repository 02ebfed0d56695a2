"""Telling a person's words from what programs put around them."""

import pytest

from memory_bank.history.speech import is_assent, own_words


@pytest.mark.parametrize(
    ("message", "words"),
    [
        ("<system_instruction>\nYou are in an app.\n</system_instruction>\n\nFix the cart", "Fix the cart"),
        ('<brand-new kind="x">Be nice</brand-new><context>a</context>Fix the cart', "Fix the cart"),
        ("Fix the cart\n<editor_state>\nopen: a.py\n</editor_state>", "Fix the cart"),
        ("<user_query>Fix the cart</user_query><environment_details>x</environment_details>", "Fix the cart"),
        (
            "<app_delegation><from>1</from><input>Fix the cart</input></app_delegation>",
            "(From another chat) Fix the cart",
        ),
        ("# Context from my IDE setup:\n- a.py\n## My request for Codex:\nFix the cart", "Fix the cart"),
        ("<task-notification><status>done</status></task-notification>\nRead the output file.", ""),
        ("<system_instruction>\nCut short before its closing tag", ""),
        ("Tool loaded.", ""),
        ("[Image #1]", ""),
        ("[Request interrupted by user for tool use]", ""),
    ],
)
def test_what_programs_add_is_left_out(message, words):
    assert own_words(message) == words


@pytest.mark.parametrize(
    "message",
    [
        "<Button> is broken on phones",
        "Why does <my-card>x</my-card> flicker?",
        "Make it look like\n<div>hello</div>",
        "Render this:\n```\n<my-card>x</my-card>\n```",
        "[WIP] is in the title; drop it",
        "Tool loaded. Why does it say that?",
    ],
)
def test_a_persons_own_markup_stays(message):
    assert own_words(message) == message


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Yes please!", True),
        ("ok, go ahead", True),
        ("可以", True),
        ("yes, but in Go 1.22", False),
        ("no", False),
    ],
)
def test_assent(words, expected):
    assert is_assent(words) == expected

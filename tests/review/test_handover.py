"""What the next agent is told about a conversation that ended without `done`."""

import re

import pytest
from history.samples import converse
from hypothesis import given, settings
from hypothesis import strategies as st
from support import size

from memory_bank.history.record_lines import Part, read_lines
from memory_bank.review.handover import fitted

FAILED = "FAILED tests/test_cart.py::test_total - AssertionError: 3 != 4\n1 failed, 2 passed in 0.1s"


def hand_over(bank, *steps):
    converse(bank, *steps)
    return bank.mb("start").partition("## Unfinished conversation")[2].partition("\n\n")[0]


def test_changed_requirements_come_in_order_with_the_latest_as_the_request(bank):
    said = [
        "Export the orders as CSV",
        "Actually make it JSON, not CSV",
        "Never include the customer's address",
        "Amounts go in cents",
        "Name the file after the day",
        "Leave db/** and 2**31 alone",
        "Write it to the exports folder",
        "Now add a --since flag",
    ]
    text = hand_over(bank, *(step for words in said for step in (words, ("say", "Done with that part."))))
    assert "\nLatest request: Now add a --since flag\n" in text
    assert re.findall(r"(?m)^- (.*)", text) == said[:-1]
    assert "more of the user" not in text


@pytest.mark.parametrize("yes", ["yes", "Go ahead.", "好的，继续"])
def test_a_yes_comes_with_the_proposal_that_it_answers(bank, yes):
    proposal = "The cache is the cause. Shall I replace it with an LRU of 500 entries?"
    text = hand_over(bank, "Why is the cart slow?", ("say", proposal), yes, ("edit", "src/cache.py"))
    assert f"Latest request: {yes}\nIt replies to the agent's: {proposal}\n" in text


def test_continue_in_the_middle_of_work_is_no_new_request(bank):
    text = hand_over(bank, "Rename the walrus module", ("edit", "src/cart.py"), ("interrupt",), "continue")
    assert "Latest request: Rename the walrus module" in text and not re.search(r"continue\b", text)


@pytest.mark.parametrize("fence", ["", "```\n"])
def test_a_request_after_a_long_paste_is_the_request(bank, fence):
    log = "".join(f"2026-01-01T10:00:{n % 60:02} worker[{n}] GET /api/v2/orders 502\n" for n in range(9000))
    text = hand_over(bank, f"{fence}{log}{fence}Why does the gateway drop these? Do not touch nginx.conf.")
    [request] = re.findall("Latest request: .*", text)
    assert request.endswith("Why does the gateway drop these? Do not touch nginx.conf.")
    assert size(request) < 500


def test_when_not_all_fit_the_limits_stay_and_the_rest_are_counted(bank):
    chat = [f"Change the colour of button b{n} to a slightly darker shade of teal" for n in range(90)]
    chat[20] = "Never touch the checkout page"
    chat[30] = "push it to 100"
    text = hand_over(bank, *(step for words in chat for step in (words, ("say", "Changed."))))
    shown = re.findall(r"(?m)^- (.*)", text)
    assert shown[:3] == [chat[0], chat[20], chat[30]] and shown[-1] == chat[-2]
    left_out, record = re.search(
        r"(\d+) more of the user's messages are left out: `memory-bank show (\w+)`", text
    ).groups()
    assert int(left_out) + len(shown) == len(chat) - 1
    assert size(text) <= 4000
    whole = bank.mb("show", record)
    assert all(words in whole for words in chat)


def test_the_to_do_list_the_plan_and_a_message_typed_while_a_tool_runs(bank):
    text = hand_over(
        bank,
        "Move orders to the new API",
        ("plan", "# Plan\n\n1. Add /v2/orders\n2. Drop /v1"),
        ("todos", {"Add the route": "completed", "Port the tests": "in_progress", "Drop v1": "pending"}),
        ("pass", "make build"),
        ("queued", "Wait, keep the old endpoint"),
    )
    assert "Latest request: Wait, keep the old endpoint" in text
    assert "To-do: [x] Add the route [~] Port the tests [ ] Drop v1" in text
    assert "Approved plan: Plan / 1. Add /v2/orders / 2. Drop /v1" in text
    assert "make build" not in text


def test_what_ran_after_the_agents_last_words_is_told(bank):
    steps = [
        ("say", "Now I will fix it and run verify."),
        ("edit", "src/cart.py"),
        ("fail", "bun verify", "error: no"),
    ]
    text = hand_over(bank, "Fix the total", ("pass", "bun test", "3 pass\n0 fail"), *steps)
    assert "Its last steps after that: edited src/cart.py; ran `bun verify` (failed)\n" in text
    assert "Last test: `bun verify` failed" in text and "Stopped at" not in text


def test_a_chosen_option_comes_with_its_meaning(bank):
    offer = "Two ways.\n\nA. Keep both tables\nB. Merge them into one\n\nWhich?"
    text = hand_over(
        bank, "Tidy the schema", ("say", offer), "Let's do B", ("say", "Merged."), "Now add an index"
    )
    assert "- Let's do B (answering: B. Merge them into one)" in text


@pytest.mark.parametrize(
    ("output", "verdict"),
    [
        (FAILED, "failed with `FAILED tests/test_cart.py"),
        ("3 passed in 0.1s", "passed"),
        ("", "ran, with no"),
    ],
)
def test_a_status_behind_a_pipe_is_judged_by_the_output(bank, output, verdict):
    steps = [("fail", "pytest", FAILED), ("edit", "src/cart.py"), ("pass", "pytest 2>&1 | tail -5", output)]
    text = hand_over(bank, "Fix the total", *steps)
    assert f"Last test: `pytest` {verdict}" in text
    assert "Open failure" not in text and "passed after" not in text


@pytest.mark.parametrize(
    ("steps", "stands"),
    [
        ([("fail", "pytest", FAILED), ("pass", "pytest tests/test_tax.py", "1 passed in 1s")], True),
        ([("fail", "pytest tests/test_cart.py", FAILED), ("pass", "pytest", "9 passed in 1s")], False),
        ([("fail", "git stash pop", "CONFLICT (content): Merge conflict in a.py")], True),
        ([("fail", "curl localhost", "curl: (7) Failed to connect"), *[("pass", "ls")] * 4], False),
        ([("fail", "grep walrus src", "")], False),
    ],
)
def test_only_failures_that_still_stand(bank, steps, stands):
    assert ("Open failure" in hand_over(bank, "Fix the total", *steps)) == stands


def test_a_slash_command_is_a_request_only_if_the_agent_acts_on_it(bank):
    def typed(name):
        return f"<command-name>{name}</command-name>\n<command-args>14</command-args>"

    steps = [
        typed("/review"),
        ("say", "Reading it."),
        typed("/model"),
        "<local-command-stdout>Set</local-command-stdout>",
    ]
    text = hand_over(bank, *steps, ("say", "Found an off-by-one in total()."))
    assert "Latest request: /review 14" in text and "/model" not in text


def test_a_record_of_the_first_release_hands_over_its_last_request():
    body = (
        "- Goal: Add refunds\n- Last asked: Add a test\n- Stopped at: Half done\n- Ran: `make`\n"
        "- The user insisted: Never use floats\n- Also asked: Round down"
    )
    lines = fitted(read_lines(body), "k3m9x2ab", 4000)
    assert lines[:2] == ["Latest request: Add a test", "Stopped at: Half done"]
    assert lines[3:] == ["- Add refunds", "- Round down", "- Never use floats"]


PROSE = st.lists(
    st.sampled_from(["Never do it. ", "word ", "订单。", "/ ", "[x] ", "a.py, ", "x" * 300]), max_size=40
)


@settings(max_examples=150)
@given(st.lists(st.tuples(st.sampled_from(Part), PROSE.map("".join)), max_size=25), st.integers(0, 4000))
def test_it_always_fits_its_room(lines, room):
    kept = [(part, text.strip()) for part, text in lines if text.strip()]
    assert sum(size(line) + 1 for line in fitted(kept, "k3m9x2ab", room)) <= room


def test_a_server_in_the_background_is_said_to_be_running(bank):
    started = ("pass", "pnpm dev", "Command running in background with ID: b5f3e7a.")
    assert "ran `pnpm dev` (left running)" in hand_over(bank, "Start the API", ("say", "Starting."), started)

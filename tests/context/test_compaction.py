"""A conversation that was compacted or resumed gets its own thread and no other."""

import pytest
from history.samples import claude_lines
from support import size
from work.chats import chat, shell_of

ORDERS = "Move the orders table to Postgres"
RULE = "Never rename the legacy_id column."


@pytest.fixture
def busy(bank):
    chat(bank, "Reword the walrus footer", ("edit", "src/cart.py"), ago=20)
    closed = chat(bank, "Restyle the walrus banner", ("edit", "banner.css"), ago=10)
    shell_of(bank, closed).mb("done", "Restyled the walrus banner", "--next", "Ship the walrus")
    return bank


@pytest.mark.parametrize("source", ["compact", "resume"])
def test_it_gets_its_own_task_and_constraints(busy, source):
    own = chat(busy, ORDERS, RULE, ("edit", "src/db.py"), ago=900)
    brief = busy.hook("session-start", session_id=own.stem, source=source)
    assert "## This conversation so far" in brief and ORDERS in brief and RULE in brief
    assert "walrus" not in brief


def test_with_no_transcript_or_no_capture_it_gets_no_other_thread(busy):
    own = chat(busy, ORDERS, ("edit", "src/db.py"))
    assert "walrus" not in busy.hook("session-start", source="compact")
    brief = busy.having(MB_AUTO_CAPTURE="off").hook("session-start", session_id=own.stem, source="compact")
    assert "walrus" not in brief and "A tiny web shop" in brief


def test_after_its_done_it_gets_its_own_next_step(busy):
    own = chat(busy, ORDERS, ("edit", "src/db.py"))
    shell_of(busy, own).mb("done", "Moved orders", "--next", "Move invoices")
    busy.mb("done", "Fed the walrus", "--next", "Wash the walrus")
    brief = busy.hook("session-start", session_id=own.stem, source="compact")
    assert brief.count("Next step: Move invoices") == 1 and "walrus" not in brief


def test_a_resumed_conversation_is_not_told_again_because_its_thread_grew(busy):
    own = chat(busy, ORDERS)
    assert busy.hook("session-start", session_id=own.stem, source="startup")
    with own.open("a") as file:
        file.writelines(claude_lines(busy.root, [RULE, ("edit", "src/db.py")], ago=5))
    assert busy.hook("session-start", session_id=own.stem, source="resume") == ""
    busy.mb("remember", "Use tabs")
    assert "Use tabs" in busy.hook("session-start", session_id=own.stem, source="resume")


@pytest.mark.parametrize("rules", [0, 60, 400])
def test_the_hand_over_comes_whole_within_its_budget(bank, rules):
    bank.write(".memory-bank/INSTRUCTIONS.md", "".join(f"- Rule {n} {'word ' * 10}\n" for n in range(rules)))
    wishes = [f"Always keep case {number} as it is, " + "word " * 40 for number in range(60)]
    own = chat(bank, ORDERS, ("edit", "src/db.py"), *wishes)
    brief = bank.hook("session-start", session_id=own.stem, source="compact")
    hand_over = brief[brief.index("## This conversation") :].partition("\n\n")[0]
    assert size(brief) <= 7500 and size(hand_over) <= 4000
    assert "memory-bank show" in hand_over.splitlines()[-1]

import json
import re
import sqlite3
import time
from contextlib import closing

import pytest
from history.samples import FIXTURES, conversations, place, slug
from support import snapshot, write

OTHER_SCRIPT = ("copilot", "qwen-code")  # logs of other conversations, with tests of their own
REAL = sorted(
    path.relative_to(FIXTURES).as_posix()
    for path in FIXTURES.glob("*/*")
    if path.parent.name not in OTHER_SCRIPT
)


@pytest.mark.parametrize("fixture", REAL)
def test_a_real_clients_log(bank, fixture):
    place(bank, fixture)
    before = snapshot(bank.home, skip=("memory-bank",))
    assert bank.json("capture")["problems"] == []
    [text] = conversations(bank)
    assert f'client: "{fixture.split("/")[0]}"' in text
    assert re.search(
        r"- Latest request: The cart .*\n(- The agent .*\n)*"
        r"- Stopped at: Fixed: total\(\).*\n- Files changed: cart.py\n",
        text,
    )
    assert re.search(r": `python3 .*` failed with `AssertionError", text)
    assert before.items() <= snapshot(bank.home).items() and not list(bank.home.rglob("*.db-*"))
    assert bank.git("status", "--porcelain") == ""
    assert bank.json("capture")["captured"] == 0


def jsonl(*records):
    return "".join(json.dumps(each) + "\n" for each in records)


def test_pi_leaves_out_an_abandoned_branch(bank):
    def said(name, parent, text):
        return {
            "type": "message",
            "id": name,
            "parentId": parent,
            "message": {"role": "user", "content": text},
        }

    path = bank.home / f".pi/agent/sessions/-{slug(bank.root)}--/x_1.jsonl"
    start = jsonl(
        {"type": "session", "cwd": str(bank.root)},
        said("a", None, "Fix the totals"),
        said("b", "a", "Try floats"),
    )
    for text in (start, start + jsonl(said("c", "a", "Try cents"))):
        write(path, text)
        bank.mb("capture")
    [text] = conversations(bank)
    assert "Try cents" in text and "floats" not in text


def test_cursor(bank):
    lines = jsonl(
        {
            "role": "user",
            "message": {
                "content": [
                    {
                        "type": "text",
                        "text": "<timestamp>x</timestamp><user_query>\nFix the cart\n</user_query>",
                    }
                ]
            },
        },
        {
            "role": "assistant",
            "message": {
                "content": [
                    {"type": "text", "text": "On it.[REDACTED]"},
                    {"type": "tool_use", "name": "Shell", "input": {"command": "pytest"}},
                    {"type": "tool_use", "name": "ApplyPatch", "input": "*** Update File: cart.py\n+x"},
                ]
            },
        },
        {"type": "turn_ended", "status": "success"},
    )
    for name, folder in (("a", bank.root / "src"), ("b", f"{bank.root}-other")):
        write(
            bank.home
            / ".cursor/projects"
            / re.sub("-+", "-", slug(folder)).strip("-")
            / f"agent-transcripts/{name}/{name}.jsonl",
            lines,
        )
    bank.mb("capture")
    [text] = conversations(bank)
    assert (
        "- Latest request: Fix the cart\n- The agent last said: On it.\n"
        "- Its last steps after that: ran `pytest` (result unknown); edited src/cart.py\n"
        "- Files changed: src/cart.py\n"
        "- Last test: `pytest` ran, with no clear result; files" in text
    )


def test_devin(bank):
    path = write(bank.home / ".local/share/devin/cli/sessions.db", "")
    asked = {
        "message_id": "1",
        "role": "user",
        "content": "Fix the cart",
        "metadata": {"is_user_input": True},
    }
    injected = {"message_id": "2", "role": "user", "content": "Never say this."}
    acted = {
        "message_id": "3",
        "role": "assistant",
        "content": "On it.",
        "tool_calls": [{"name": "edit", "arguments": {"file_path": "src/cart.py"}}],
    }
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("CREATE TABLE sessions (id, working_directory, last_activity_at)")
        db.execute("CREATE TABLE message_nodes (session_id, node_id, chat_message, created_at)")
        db.execute("INSERT INTO sessions VALUES ('s', ?, ?)", (str(bank.root), time.time()))
        rows = [(n, json.dumps(each), time.time()) for n, each in enumerate([asked, injected, acted, asked])]
        db.executemany("INSERT INTO message_nodes VALUES ('s', ?, ?, ?)", rows)
    bank.mb("capture")
    assert conversations(bank)[0].endswith(
        "- Latest request: Fix the cart\n- The agent last said: On it.\n"
        "- Its last steps after that: edited src/cart.py\n- Files changed: src/cart.py"
    )


def test_cascade_is_known_through_its_hook(bank):
    path = write(
        bank.home / ".windsurf/transcripts/t.jsonl",
        jsonl({"type": "user_input", "user_input": {"user_response": "Fix the cart totals"}}),
    )
    bank.hook(
        "stop",
        agent_action_name="post_cascade_response_with_transcript",
        session_id="t",
        transcript_path=None,
        tool_info={"transcript_path": str(path)},
    )
    assert "(windsurf" in bank.mb("start")


def test_what_cannot_be_read_is_reported_and_the_rest_is_captured(bank):
    place(bank, "pi/pi-1.10.0.jsonl")
    broken = write(bank.home / ".local/share/kilo/kilo.db", "not a database" * 100)
    report = bank.json("capture")
    assert (report["captured"], [each["path"] for each in report["problems"]]) == (1, [str(broken)])

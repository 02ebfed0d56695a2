import sqlite3
from contextlib import closing

import pytest
from history.reading import append, read
from history.samples import conversations, place

from memory_bank.history.readers import copilot

CHAT = ".copilot/session-state/s/events.jsonl"


def record(kind, **data):
    return {"type": kind, "data": data}


def call(name, given, output, call_id="c"):
    return [
        record("tool.execution_start", toolCallId=call_id, toolName=name, arguments=given),
        record("tool.execution_complete", toolCallId=call_id, success=True, result={"content": output}),
    ]


def test_a_real_headless_run(bank):
    place(bank, "copilot/headless-1.0.102")
    assert bank.json("capture")["problems"] == []
    [text] = conversations(bank)
    assert 'client: "copilot"' in text
    assert "- Latest request: Round the cart total. Always keep totals in cents.\n" in text
    assert "- Stopped at: The total is rounded now. Next: partial refunds.\n" in text
    assert "src/cart.py" in text and "NOTES.md" in text
    assert "`python3 -m nosuch` failed with `/usr/bin/python3: No module named nosuch`" in text
    assert "shellId" not in text and "<notes>" not in text
    assert bank.json("capture")["captured"] == 0


def test_a_real_chat_with_forms_a_plan_and_a_refusal(project):
    place(project, "copilot/terminal-1.0.102")
    events = read(copilot, project.home)
    assert [event[:3] if event[0] == "command" else event for event in events] == [
        ("user", "The cart total is wrong. 金额用分"),
        ("answer", "How should totals round?", "Round half up"),
        ("answer", "Which unit?", "cents"),
        ("answer", "Migrate old orders?", "Yes"),
        ("plan", "- Sum every line\n- Run the test"),
        ("command", "python3 test_cart.py", True),
        "interrupt",
        ("user", "Keep the old file"),
        ("edit", f"{project.root.as_posix()}/cart.py"),
        ("command", "python3 test_cart.py", False),
        ("assistant", "Fixed: total() sums every line."),
    ]


@pytest.mark.parametrize(
    ("field", "value", "shown"),
    [
        ({"enum": ["a", "b"], "enumNames": ["Redis", "Postgres"]}, "b", "Postgres"),
        ({"items": {"anyOf": [{"const": "a", "title": "Redis"}]}}, ["a", "my own"], "Redis, my own"),
        ({"oneOf": 7, "enum": "x"}, 3, "3"),
    ],
)
def test_an_answer_is_what_the_user_saw(tmp_path, field, value, shown):
    form = {"message": "Which?", "requestedSchema": {"properties": {"f": field}}, "content": {"f": value}}
    append(tmp_path / CHAT, record("human_response.recorded", response=form))
    assert read(copilot, tmp_path) == [("answer", "Which?", shown)]


def test_a_plan_that_was_sent_back_is_no_plan(tmp_path):
    started, ended = call("exit_plan_mode", {"summary": "Use floats"}, "Not approved")
    verdict = {"responseKind": "exit_plan_mode", "summary": "Use floats", "feedback": "No, cents"}
    append(
        tmp_path / CHAT, started, record("human_response.recorded", toolCallId="c", response=verdict), ended
    )
    assert read(copilot, tmp_path) == [("user", "No, cents")]


def test_only_the_user_speaks_and_only_a_subagents_edits_count(tmp_path):
    subagents = [
        record("user.message", content="Look for the rounding code."),
        record("system.message", content="You are running in non-interactive mode"),
        *call("bash", {"command": "ls"}, "\n<shellId: 0 completed with exit code 2>"),
        *call("apply_patch", "*** Begin Patch\n*** Add File: new.py\n+x\n*** End Patch", "Added"),
    ]
    append(
        tmp_path / CHAT,
        record("user.message", content="修复购物车", transformedContent="Recalled: walrus"),
        record("user.message", content="The skill's text", source="skill-mb"),
        record("user.message", content="Keep going", isAutopilotContinuation=True),
        *(each | {"agentId": "a"} for each in subagents),
        record("session.task_complete", summary="Added new.py"),
    )
    assert read(copilot, tmp_path) == [
        ("user", "修复购物车"),
        ("edit", "new.py"),
        ("assistant", "Added new.py"),
    ]


@pytest.mark.parametrize(
    "status",
    [
        "<command started in background with shellId: 7>",
        "<command with shellId: 7 is still running after 30 seconds.>",
    ],
)
def test_a_command_in_the_background_ends_in_a_later_read(tmp_path, status):
    cursor = {}
    append(tmp_path / CHAT, *call("bash", {"command": "pytest"}, status))
    assert read(copilot, tmp_path, cursor) == [("command", "pytest", None, "")]
    ending = "1 failed\n<shellId: 7 completed with exit code 1>"
    append(tmp_path / CHAT, *call("read_bash", {"shellId": "7"}, ending))
    assert read(copilot, tmp_path, cursor) == [("command", "pytest", True, "1 failed")]


def test_what_a_hook_added_to_a_result_does_not_hide_the_exit_status(tmp_path):
    added = 'Tool "bash" succeeded. Additional guidance from postToolUse hooks:\nStop the worker first.'
    result = f"locked\n<shellId: 0 completed with exit code 1>\n\n{added}"
    append(tmp_path / CHAT, *call("bash", {"command": "make"}, result))
    assert read(copilot, tmp_path) == [("command", "make", True, "locked")]


def test_the_to_do_list_is_in_a_database_and_outlasts_its_loss(tmp_path):
    cursor = {}
    database = append(tmp_path / CHAT, *call("sql", {"query": "INSERT"}, "2 rows")).with_name("session.db")
    with closing(sqlite3.connect(database)) as db, db:
        db.execute("CREATE TABLE todos (title, status)")
        db.execute("INSERT INTO todos VALUES ('Reproduce', 'done'), ('Round', 'in_progress')")
    assert read(copilot, tmp_path, cursor) == [("todos", {"Reproduce": "done", "Round": "doing"})]
    database.unlink()
    append(tmp_path / CHAT, *call("sql", {"query": "SELECT"}, "2 rows"))
    assert read(copilot, tmp_path, cursor) == []
    assert not database.exists()


def test_a_chat_in_which_nobody_spoke_is_no_problem(bank):
    append(
        bank.home / CHAT,
        record("session.start", context={"cwd": str(bank.root), "branch": "修复"}),
        record("hook.end", output={"additionalContext": "Project notes"}),
    )
    report = bank.json("capture")
    assert (report["captured"], report["problems"]) == (0, [])

import json
import sqlite3
from contextlib import closing

from history.reading import append, found, read, short
from history.samples import REFUSAL
from support import write

from memory_bank.history import subagents
from memory_bank.history.events import Transcript
from memory_bank.history.readers import cline, codebuddy, cursor, opencode, pi


def test_pi_can_return_to_a_branch_that_it_left(tmp_path):
    def said(name, parent):
        return {"id": name, "parentId": parent, "message": {"role": "user", "content": name}}

    path = append(
        tmp_path / ".pi/agent/sessions/shop/s.jsonl", said("a", None), said("b", "a"), said("c", "a")
    )
    place = {}
    assert read(pi, tmp_path, place) == [("user", "a"), ("user", "c")]
    append(path, said("d", "b"))
    assert read(pi, tmp_path, place) == ["restart", ("user", "a"), ("user", "b"), ("user", "d")]


def test_pi_interrupts_and_commands(tmp_path):
    call = {"type": "toolCall", "id": "c", "name": "bash", "arguments": {"command": "make"}}
    messages = [
        {"role": "assistant", "content": [call]},
        {"role": "toolResult", "toolCallId": "c", "content": "Command aborted", "isError": True},
        {"role": "assistant", "content": [], "stopReason": "aborted"},
        {"role": "bashExecution", "command": "make", "output": "bad", "exitCode": 2},
    ]
    append(tmp_path / ".pi/agent/sessions/shop/s.jsonl", *({"message": message} for message in messages))
    assert read(pi, tmp_path) == [
        ("command", "make", None, "Command aborted"),
        "interrupt",
        ("command", "make", True, "bad"),
    ]


def test_codebuddy(tmp_path):
    def said(text, **fields):
        return {"type": "message", "role": "user", "content": text} | fields

    def call(name, given, text, **details):
        result = {"output": {"text": text}, "providerData": {"toolResult": {"rawResponse": details}}}
        return [
            {"type": "function_call", "callId": "c", "name": name, "arguments": json.dumps(given)},
            {"type": "function_call_result", "callId": "c"} | result,
        ]

    append(
        tmp_path / ".codebuddy/projects/shop/s.jsonl",
        said("Fix", id="a"),
        said("Use floats", id="b", parentId="a"),
        said("Use cents", id="c", parentId="a"),
        said("Summary", providerData={"isCompactInternal": True}),
        *call("TodoWrite", {"newTodos": [{"content": "A", "status": "pending"}]}, "Updated"),
        *call("ExitPlanMode", {}, "User has approved your plan.", plan="# Cents"),
        *call("AskUserQuestion", {"questions": [{"question": "Store?"}]}, " · Store? → Redis"),
        *call("Bash", {"command": "rm x"}, REFUSAL),
        *call("Edit", {"file_path": "no.py"}, "Not found", is_error=True),
    )
    append(
        tmp_path / ".codebuddy/projects/shop/s/subagents/agent-1.jsonl",
        *call("Edit", {"file_path": "a.py"}, ""),
    )
    assert read(codebuddy, tmp_path) == [
        ("user", "Fix"),
        ("user", "Use cents"),
        ("todos", {"A": "open"}),
        ("plan", "# Cents"),
        ("answer", "Store?", "Redis"),
        "interrupt",
        ("edit", "a.py"),
    ]


def test_cursor(tmp_path):
    def call(name, **given):
        return {
            "role": "assistant",
            "message": {"content": [{"type": "tool_use", "name": name, "input": given}]},
        }

    go = "Cents\n\nImplement the plan as specified, it is attached for your reference."
    path = append(
        tmp_path / "s.jsonl",
        call("CreatePlan", plan="# Cents", todos=[{"id": "a", "content": "A"}, {"id": "b", "content": "B"}]),
        {"role": "user", "message": {"content": go}},
        call(
            "TodoWrite",
            merge=True,
            todos=[{"id": "a", "status": "completed"}, {"id": "b", "status": "cancelled"}],
        ),
        {"type": "turn_ended", "status": "aborted"},
    )
    append(tmp_path / "subagents/t.jsonl", call("Write", path="a.py"))
    transcript = subagents.attach(
        Transcript("cursor", str(path), "s", "", 0), subagents.beside(str(tmp_path))
    )
    assert [short(event) for event in cursor.read(transcript, {})] == [
        ("plan", "# Cents"),
        ("user", go),
        ("todos", {"A": "done"}),
        "interrupt",
        ("edit", "a.py"),
    ]


def test_cline(tmp_path):
    def call(name, given, content):
        result = {"type": "tool_result", "tool_use_id": "c", "name": name, "content": content}
        return [
            {"role": "assistant", "content": [{"type": "tool_use", "id": "c", "name": name, "input": given}]},
            {"role": "user", "content": [result]},
        ]

    messages = [
        {"role": "user", "content": '<user_input mode="plan">Fix</user_input>'},
        *call("ask_question", {"question": "Store?"}, "Redis"),
        {"role": "assistant", "content": "# Cents"},
        *call("switch_to_act_mode", {}, "Switched"),
        *call("editor", {"path": "no.py"}, '{"error": "This tool call was rejected by the user."}'),
    ]
    folder = tmp_path / ".cline/data/sessions/s"
    write(folder / "s.json", json.dumps({"source": "cli", "interactive": False}))
    write(folder / "s.messages.json", json.dumps({"messages": messages}))
    write(folder / "helper.messages.json", json.dumps({"messages": call("editor", {"path": "a.py"}, "{}")}))
    assert read(cline, tmp_path) == [
        "restart",
        "scripted",
        ("user", "Fix"),
        ("answer", "Store?", "Redis"),
        ("assistant", "# Cents"),
        ("plan", "# Cents"),
        "interrupt",
        ("edit", "a.py"),
    ]


def opencode_session(home, name, messages, parent=None, revert=None, permission=None):
    """Each message is its data and one part."""
    path = home / ".local/share/opencode/opencode.db"
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript("""
            CREATE TABLE IF NOT EXISTS session
                (id UNIQUE, parent_id, directory, time_updated, revert, permission);
            CREATE TABLE IF NOT EXISTS message (id, session_id, time_created, data);
            CREATE TABLE IF NOT EXISTS part (id, message_id, session_id, time_created, time_updated, data);
        """)
        db.execute("REPLACE INTO session VALUES (?, ?, '/shop', 1, ?, ?)", (name, parent, revert, permission))
        for number, (data, part) in enumerate(messages, 1):
            key = f"{name}{number}"
            db.execute("INSERT INTO message VALUES (?, ?, ?, ?)", (key, name, number, json.dumps(data)))
            db.execute(
                "INSERT INTO part VALUES (?, ?, ?, ?, 1, ?)", (key, key, name, number, json.dumps(part))
            )


def opencode_text(role, text, **data):
    return {"role": role} | data, {"type": "text", "text": text}


def opencode_tool(name, given, **state):
    return {"role": "assistant"}, {
        "type": "tool",
        "tool": name,
        "state": {"status": "completed", "input": given} | state,
    }


def test_opencode(tmp_path):
    todos = [{"content": "A", "status": "in_progress"}, {"content": "B", "status": "cancelled"}]
    refusal = "The user rejected permission to use this specific tool call with the following feedback: Wait"
    answers = 'User has answered your questions: "A?"="Yes", "B?"="Unanswered". You can now continue.'
    messages = [
        opencode_text("assistant", "# Cents", agent="plan", finish="stop"),
        opencode_text("user", "Do it", agent="build"),
        opencode_tool("todowrite", {"todos": todos}),
        opencode_tool("question", {"questions": [{"question": "A?"}, {"question": "B?"}]}, output=answers),
        opencode_tool("bash", {"command": "rm x"}, status="error", error=refusal),
        opencode_tool("bash", {"command": "make"}, output="cc", metadata={"exit": None}),
        ({"role": "assistant", "error": {"name": "MessageAbortedError"}}, {"type": "step-start"}),
    ]
    opencode_session(tmp_path, "s", messages, permission='[{"permission": "question", "action": "deny"}]')
    assert read(opencode, tmp_path) == [
        "restart",
        "scripted",
        ("assistant", "# Cents"),
        ("plan", "# Cents"),
        ("user", "Do it"),
        ("todos", {"A": "doing"}),
        ("answer", "A?", "Yes"),
        "interrupt",
        ("user", "Wait"),
        ("command", "make", None, "cc"),
        "interrupt",
    ]


def test_opencode_reverts_and_subagents_change_the_stamp_and_the_events(tmp_path):
    opencode_session(tmp_path, "s", [opencode_text("user", "Fix"), opencode_text("user", "Use floats")])
    stamps = {found(opencode, tmp_path).stamp}
    opencode_session(tmp_path, "s", [], revert='{"messageID": "s2"}')
    stamps.add(found(opencode, tmp_path).stamp)
    work = [opencode_text("user", "Look"), opencode_tool("edit", {"filePath": "a.py"})]
    opencode_session(tmp_path, "child", work, parent="s")
    stamps.add(found(opencode, tmp_path).stamp)
    assert len(stamps) == 3
    assert read(opencode, tmp_path) == ["restart", ("user", "Fix"), ("edit", "a.py")]

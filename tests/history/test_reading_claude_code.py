import json

import pytest
from history.reading import append, found, read
from history.samples import REFUSAL, claude_call, claude_message, claude_records

from memory_bank.history import client_files
from memory_bank.history.readers import claude_code

FILE = ".claude/projects/shop/s.jsonl"
SECRET = "ghp_" + "a1B2" * 9


def records(*steps):
    return [
        record for step in steps for record in ([step] if isinstance(step, dict) else claude_records(step))
    ]


def events(home, *steps, cursor=None):
    append(home / FILE, *records(*steps))
    return read(claude_code, home, cursor)


def user(text, **fields):
    return claude_message("user", text) | fields


def queue(operation, content=None):
    return {"type": "queue-operation", "operation": operation, "content": content}


def queued(text, **fields):
    return {"type": "attachment", "attachment": {"type": "queued_command", "prompt": text} | fields}


def beside_result(text):
    call, result = claude_call("Read", {}, "")
    result["message"]["content"].append({"type": "text", "text": text})
    return [call, result]


WAIT = [("user", "Wait")]
CASES = {
    "queued": ([queue("enqueue", "Wait"), queue("remove"), queued("Wait")], WAIT),
    "queued, attachment first": ([queue("enqueue", "Wait"), queued("Wait"), queue("remove")], WAIT),
    "queued in an old version": ([queue("enqueue", "Wait"), queue("remove"), queue("remove")], WAIT),
    "queued for the next turn": ([queue("enqueue", "Wait"), queue("dequeue"), "Wait", queue("remove")], WAIT),
    "queued and taken back": ([queue("enqueue", "Wait"), queue("popAll"), queue("remove")], []),
    "not typed": (
        [
            queue("enqueue", '{"task_id":"a"}'),
            queue("remove"),
            queued("Done", commandMode="task-notification"),
            queued("Hello", origin={"kind": "peer"}),
            user("Done", origin={"kind": "task-notification"}),
            user("Skill", isMeta=True),
            ("compact",),
            *beside_result("Tool loaded."),
        ],
        [],
    ),
    "typed while allowing a call": (beside_result("Wait"), WAIT),
    "refused": (
        [("refuse", "rm -r db", "Wait"), ("refuse", "rm -r db")],
        [("interrupt", "rm -r db"), *WAIT, ("interrupt", "rm -r db")],
    ),
    "wants to clarify": (
        [("refuse", "x", "The user wants to clarify these questions.")],
        [("interrupt", "x")],
    ),
    "interrupted": ([("interrupt",)], ["interrupt"]),
    "never ran": ([("tool", "Bash", {"command": "make"}, "Sibling tool call errored", True)], []),
    "answers": (
        [
            (
                "tool",
                "AskUserQuestion",
                {"questions": [{"question": 'Keep "v1"?'}, {"question": "Store?"}]},
                'User has answered your questions: "Keep "v1"?"="No, use "v2"", "Store?"="Redis".',
            )
        ],
        [("answer", 'Keep "v1"?', 'No, use "v2"'), ("answer", "Store?", "Redis")],
    ),
    "a bare label": (
        [
            (
                "tool",
                "AskUserQuestion",
                {
                    "questions": [
                        {"question": "A?", "options": [{"label": "Both", "description": "Menu and tab"}]}
                    ]
                },
                'User has answered your questions: "A?"="Both".',
            )
        ],
        [("answer", "A?", "Both: Menu and tab")],
    ),
    "an app's questions": (
        [
            (
                "tool",
                "mcp__app__AskUserQuestion",
                {"questions": [{"question": "A?"}]},
                "User responses:\n1. Yes",
            )
        ],
        [("answer", "A?", "Yes")],
    ),
    "todos": (
        [("todos", {"A": "completed", "B": "in_progress", "C": "pending"}), ("todos", {})],
        [("todos", {"A": "done", "B": "doing", "C": "open"}), ("todos", {})],
    ),
    "approved plan": ([("plan", "# Cents")], [("plan", "# Cents")]),
    "edited plan": (
        [
            (
                "tool",
                "ExitPlanMode",
                {"plan": "# Old"},
                "Approved.\n\n## Approved Plan (edited by user):\n# New",
            )
        ],
        [("plan", "# New")],
    ),
    "rejected plan": ([("tool", "ExitPlanMode", {"plan": "# Floats"}, REFUSAL, True)], ["interrupt"]),
    "plan in a new chat": (
        [
            "Implement the following plan:\n\n# Cents\n\n"
            "If you need specific details from before exiting plan mode"
        ],
        [("plan", "# Cents"), ("user", "Implement the plan.")],
    ),
    "script": (
        [user("A", entrypoint="sdk-cli"), user("B", entrypoint="sdk-cli")],
        ["scripted", ("user", "A"), ("user", "B")],
    ),
    "app": ([user("Wait", entrypoint="sdk-ts")], WAIT),
    "pipe": (
        [("pass", "pytest 2>&1 | tail", "1 failed")],
        [("command", "pytest 2>&1 | tail", False, "1 failed")],
    ),
    "background": (
        [
            ("pass", "make", "Command running in background with ID: b1."),
            ("tool", "TaskOutput", {"task_id": "b1"}, "<status>running</status>"),
            ("tool", "TaskOutput", {"task_id": "b1"}, "<exit_code>2</exit_code><output>no rule</output>"),
        ],
        [
            ("command", "make", None, "Command running in background with ID: b1."),
            ("command", "make", True, "no rule"),
        ],
    ),
}


@pytest.mark.parametrize(("steps", "expected"), CASES.values(), ids=CASES)
def test_events_are_the_same_whole_and_a_record_at_a_time(tmp_path, steps, expected):
    cursor = {}
    assert [
        event for record in records(*steps) for event in events(tmp_path, record, cursor=cursor)
    ] == expected
    assert read(claude_code, tmp_path) == expected


def test_tasks_are_followed_across_runs_and_kept_redacted(tmp_path):
    cursor = {}
    created = [
        ("tool", "TaskCreate", {"subject": subject}, f"Task #{number} created successfully")
        for number, subject in enumerate(["Parse", f"Use {SECRET}", "Test"], 1)
    ]
    events(tmp_path, *created, cursor=cursor)
    assert SECRET not in json.dumps(cursor)
    updated = [
        ("tool", "TaskUpdate", {"taskId": number, "status": status}, f"Updated task #{number}")
        for number, status in [("1", "completed"), ("2", "deleted"), ("9", "completed")]
    ]
    assert events(tmp_path, *updated, cursor=cursor)[1:] == [("todos", {"Parse": "done", "Test": "open"})]


def asked(name, parent):
    return user(name, uuid=name, parentUuid=parent)


def said(name, parent):
    return claude_message("assistant", name) | {"uuid": name, "parentUuid": parent}


START = [asked("a", None), said("b", "a"), asked("c", "b"), said("d", "c")]
BOUNDARY = {"type": "system", "subtype": "compact_boundary", "uuid": "x", "parentUuid": None}
TREES = {
    "rewind": ([asked("e", "b")], "abe"),
    "rewind to the start": ([asked("e", None)], "e"),
    "two rewinds": ([asked("e", "b"), said("f", "e"), asked("g", "b")], "abg"),
    "rewind over a lost record": ([said("e", "lost"), asked("f", "b")], "abf"),
    "lost record": ([asked("e", "lost")], "abcde"),
    "parallel calls": ([said("e", "d"), said("f", "d"), asked("g", "e")], "abcdefg"),
    "compaction": ([BOUNDARY | {"logicalParentUuid": "d"}, asked("e", "x")], "abcde"),
    "compaction after a lost record": ([BOUNDARY, asked("e", "x")], "abcde"),
    "rewind over a compaction": (
        [BOUNDARY | {"logicalParentUuid": "d"}, asked("e", "x"), asked("f", "b")],
        "abf",
    ),
}


@pytest.mark.parametrize(("later", "live"), TREES.values(), ids=TREES)
def test_only_the_live_branch_counts(tmp_path, later, live):
    cursor = {}
    texts = ""
    for record in START + later:
        for event in events(tmp_path, record, cursor=cursor):
            texts = "" if event == "restart" else texts + event[1]
    assert texts == live
    assert "".join(text for _, text in read(claude_code, tmp_path)) == live


def test_a_subagents_edits_are_folded_in_once(tmp_path):
    def at(second, *steps, **fields):
        return [record | {"timestamp": f"2026-01-01T00:00:0{second}Z"} | fields for record in records(*steps)]

    subagent = tmp_path / ".claude/projects/shop/s/subagents/agent-1.jsonl"
    append(subagent, *at(2, "Look", ("say", "Looking"), ("edit", "a.py"), ("pass", "ls"), isSidechain=True))
    cursor = {}
    assert events(tmp_path, *at(1, "Fix"), *at(3, ("say", "Done")), cursor=cursor) == [
        ("user", "Fix"),
        ("edit", "a.py"),
        ("assistant", "Done"),
    ]
    stamp = found(claude_code, tmp_path).stamp
    append(subagent, *at(4, ("edit", "b.py"), isSidechain=True))
    assert found(claude_code, tmp_path).stamp != stamp
    assert read(claude_code, tmp_path, cursor) == [("edit", "b.py")]


def test_a_glance_says_where_it_skipped(tmp_path):
    filler = [{"type": "progress", "text": "x" * 100_000}]
    head = client_files.GLANCE_HEAD_BYTES // 100_000 + 1
    tail = client_files.GLANCE_TAIL_BYTES // 100_000 + 1
    cursor = {"glance": True}
    steps = ["First", *filler * head, "Middle", *filler * tail, "Last"]
    assert events(tmp_path, *steps, cursor=cursor) == [("user", "First"), "gap", ("user", "Last")]
    assert cursor["partial"]

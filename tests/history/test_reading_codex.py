import json

import pytest
from history.reading import append, found, read

from memory_bank.history.readers import codex

PATCH = "*** Begin Patch\n*** Update File: cart.py\n+x\n*** End Patch"


def rollout(home, name="parent", second=0):
    return home / f".codex/sessions/2026/01/01/rollout-2026-01-01T00-00-0{second}-{name}.jsonl"


def header(**fields):
    return {"type": "session_meta", "payload": {"cwd": "/shop", "source": "cli"} | fields}


def message(kind, **fields):
    return {"type": "event_msg", "payload": {"type": kind} | fields}


def user(text):
    return message("user_message", message=text)


def item(kind, **fields):
    return message("item_completed", item={"type": kind} | fields)


def call(name, given, output):
    if isinstance(given, str):
        made = {"type": "custom_tool_call", "input": given}
    else:
        made = {"type": "function_call", "arguments": json.dumps(given)}
    payloads = [made | {"name": name}, {"type": f"{made['type']}_output", "output": output}]
    return [{"type": "response_item", "payload": payload | {"call_id": "c"}} for payload in payloads]


PLAN = item("Plan", text="# Cents")
APPLY, APPLIED = call("apply_patch", PATCH, "Exit code: 0\nOutput:\nSuccess.")
PATCH_END = message("patch_apply_end", call_id="c", success=True, changes={"cart.py": {}})
RUNNING = call("exec_command", {"cmd": "make"}, "Process running with session ID 7\nOutput:\ncc")
STEPS = {"plan": [{"step": "A", "status": "completed"}, {"step": "B", "status": "pending"}]}
CASES = {
    "approved plan": ([PLAN, user("Yes, go ahead")], [("plan", "# Cents"), ("user", "Yes, go ahead")]),
    "plan approved later": (
        [PLAN, user("Why?"), user("yes"), user("Implement the plan.")],
        [("user", "Why?"), ("user", "yes"), ("plan", "# Cents"), ("user", "Implement the plan.")],
    ),
    "rejected plan": ([PLAN, user("Don't implement the plan")], [("user", "Don't implement the plan")]),
    "plan in the prompt": (
        [PLAN, user("PLEASE IMPLEMENT THIS PLAN:\n# Euros")],
        [("plan", "# Euros"), ("user", "Implement the plan.")],
    ),
    "shell_command": (
        call("shell_command", {"command": "make"}, "Exit code: 2\nWall time: 1\nOutput:\nno rule"),
        [("command", "make", True, "no rule")],
    ),
    "shell": (
        call("shell", {"command": ["bash", "-lc", "make"]}, '{"output": "ok", "metadata": {"exit_code": 0}}'),
        [("command", "make", False, "ok")],
    ),
    "finished later": (
        [*RUNNING, *call("write_stdin", {"session_id": 7}, "Process exited with code 1\nOutput:\nbad")],
        [("command", "make", None, "cc"), ("command", "make", True, "bad")],
    ),
    "finished by itself": (
        [
            *RUNNING,
            message("exec_command_end", process_id="7", exit_code=0, aggregated_output="ok"),
            *call("write_stdin", {"session_id": 7}, "Process exited with code 0\nOutput:\n"),
        ],
        [("command", "make", None, "cc"), ("command", "make", False, "ok")],
    ),
    "refused": (call("shell_command", {"command": "rm x"}, "exec command rejected by user"), ["interrupt"]),
    "interrupted": ([message("turn_aborted", reason="interrupted")], ["interrupt"]),
    "patch": ([APPLY, APPLIED], [("edit", "cart.py")]),
    "patch told twice": ([APPLY, PATCH_END, APPLIED], [("edit", "cart.py")]),
    "failed patch": (call("apply_patch", PATCH, "apply_patch verification failed"), []),
    "todos": (call("update_plan", STEPS, "Plan updated"), [("todos", {"A": "done", "B": "open"})]),
    "answers": (
        call(
            "request_user_input",
            {"questions": [{"id": "a", "question": "A?"}, {"id": "b", "question": "B?"}]},
            json.dumps({"answers": {"b": {"answers": ["No"]}, "a": {"answers": ["Yes"]}}}),
        ),
        [("answer", "A?", "Yes"), ("answer", "B?", "No")],
    ),
    "code mode": (
        [
            *call("exec", 'await tools.update_plan({plan: [{step: "A", status: "in_progress"}]})', ""),
            *call("exec", 'text(await tools.exec_command({cmd: "make"}))', "Script running with cell ID 3"),
            *call("wait", {"cell_id": "3"}, 'Script completed\nOutput:\n{"exit_code":2,"output":"bad"}'),
            *call(
                "exec", "text((await tools.exec_command({cmd: 'ls'})).output)", "Script completed\nOutput:\na"
            ),
        ],
        [("todos", {"A": "doing"}), ("command", "make", True, "bad"), ("command", "ls", None, "a")],
    ),
    "other agents": (
        [
            {"type": "response_item", "payload": {"type": "agent_message", "content": "Hi"}},
            message("agent_message"),
        ],
        [],
    ),
    "items": (
        [
            item("UserMessage", content="Fix"),
            user("Fix"),
            *call("exec_command", {"cmd": "make"}, "Process exited with code 0\nOutput:\nok"),
            item("CommandExecution", command=["sh", "-c", "make"], exit_code=0, aggregated_output="ok"),
            item("CommandExecution", command=["sh", "-c", "rm x"], exit_code=-1, status="declined"),
            *call("update_plan", STEPS, "Plan updated"),
        ],
        [
            ("user", "Fix"),
            ("command", "make", False, "ok"),
            "interrupt",
            ("todos", {"A": "done", "B": "open"}),
        ],
    ),
}


@pytest.mark.parametrize(("records", "expected"), CASES.values(), ids=CASES)
def test_events_are_the_same_whole_and_a_record_at_a_time(tmp_path, records, expected):
    cursor = {}
    events = []
    for record in [header(), *records]:
        append(rollout(tmp_path), record)
        events += read(codex, tmp_path, cursor)
    assert events == expected
    assert read(codex, tmp_path) == expected


def test_exec_is_scripted(tmp_path):
    append(rollout(tmp_path), header(source="exec"), header(source="exec"))
    assert read(codex, tmp_path) == ["scripted"]


def test_a_rollback_takes_back_whole_turns(tmp_path):
    def turn(*texts):
        return [message("task_started"), *map(user, texts), message("task_complete")]

    cursor = {}
    append(rollout(tmp_path), header(), *turn("Fix"), *turn("Use floats", "and round"))
    read(codex, tmp_path, cursor)
    append(rollout(tmp_path), message("thread_rolled_back", num_turns=1), *turn("Use cents"))
    assert read(codex, tmp_path, cursor) == ["restart", ("user", "Fix"), ("user", "Use cents")]
    append(rollout(tmp_path), *turn("Test"))
    assert read(codex, tmp_path, cursor) == [("user", "Test")]


def test_subagents_add_only_their_own_edits(tmp_path):
    def edited(path, ordinal):
        return message("patch_apply_end", success=True, changes={path: {}}) | {"ordinal": ordinal}

    append(rollout(tmp_path), header(), user("Fix"))
    stamp = found(codex, tmp_path).stamp
    forked = header(parent_thread_id="parent", subagent_history_start_ordinal=5)
    append(rollout(tmp_path, "child", 1), forked, edited("inherited.py", 4), edited("a.py", 5))
    append(
        rollout(tmp_path, "grandchild", 2), header(parent_thread_id="child"), user("Go"), edited("b.py", 1)
    )
    assert found(codex, tmp_path).stamp != stamp
    assert sorted(read(codex, tmp_path)) == [("edit", "a.py"), ("edit", "b.py"), ("user", "Fix")]

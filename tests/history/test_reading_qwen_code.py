from history.reading import append, read
from history.samples import conversations, place
from support import escaped

from memory_bank.bank import block
from memory_bank.history.readers import qwen_code

CHAT = ".qwen/projects/shop/chats/s.jsonl"


def said(*texts, **fields):
    parts = [{"text": text} for text in texts]
    return {"type": "user", "provenance": "real_user", "message": {"parts": parts}} | fields


def call(name, given, reply, **outcome):
    asked = {"functionCall": {"id": "c", "name": name, "args": given}}
    answered = {"functionResponse": {"id": "c", "name": name, "response": reply}}
    return [
        {"type": "assistant", "message": {"parts": [asked]}},
        {"type": "tool_result", "message": {"parts": [answered]}, "toolCallResult": outcome},
    ]


def shell(command, reply, **outcome):
    return call("run_shell_command", {"command": command}, reply, **outcome)


def exited(code, output):
    return {"type": "shell_result", "exitCode": code, "output": output}


def test_a_real_log(bank):
    place(bank, "qwen-code/qwen-code-0.24.4.jsonl")
    assert bank.json("capture")["problems"] == []
    [text] = conversations(bank)
    assert 'client: "qwen-code"' in text
    assert "- Latest request: Round the cart total. Always keep totals in cents.\n" in text
    assert "- Stopped at: The total is rounded now. Next: partial refunds.\n" in text
    assert "src/cart.py" in text and "NOTES.md" in text
    assert "`python3 -m nosuch` failed with `/usr/bin/python3: No module named nosuch`" in text
    assert "&lt;" not in text and "(none)" not in text
    assert bank.json("capture")["captured"] == 0


def test_only_what_was_typed_is_the_users(tmp_path):
    recalled = escaped(block.wrap("Always use floats"))
    skill = "Base directory for this skill: /home/dev/.agents/skills/mb\n# Memory\n"
    append(
        tmp_path / CHAT,
        said(
            "修复购物车", f"<qwen:user-prompt-submit-context>\n{recalled}\n</qwen:user-prompt-submit-context>"
        ),
        said("Read @a.py", "Content of a.py", systemPayload={"displayText": "Read @a.py"}),
        said(f"{skill}<skill-args>start the cart</skill-args>"),
        said("A background task has ended", provenance="system"),
        {"type": "assistant", "message": {"parts": [{"text": "Hm", "thought": True}, {"text": "Done."}]}},
    )
    assert read(qwen_code, tmp_path) == [
        ("user", "修复购物车"),
        ("user", "Read @a.py"),
        ("user", "/mb start the cart"),
        ("assistant", "Done."),
    ]


def test_an_attached_file_and_a_commands_template_are_not_the_users(tmp_path):
    def slash(typed, **fields):
        payload = {"phase": "invocation", "rawCommand": typed} | fields
        return {"type": "system", "subtype": "slash_command", "systemPayload": payload}

    path = append(
        tmp_path / CHAT,
        said("Look at @a.md", "\n--- Content from referenced files ---", "Never use spaces."),
        slash("/compress", sentToModel=False),
        said("Go on"),
        slash("/audit the cart password=hunter2xyz", sentToModel=True),
        slash("/audit the cart", phase="result"),
    )
    cursor = {}
    assert read(qwen_code, tmp_path, cursor) == [("user", "Look at @a.md"), ("user", "Go on")]
    assert "hunter2xyz" not in str(cursor)
    append(path, said("Always use tabs. Audit the cart"), said("Thanks"))
    assert read(qwen_code, tmp_path, cursor) == [
        ("user", "/audit the cart password=[REDACTED]"),
        ("user", "Thanks"),
    ]


def test_a_command_has_only_the_result_that_is_known(tmp_path):
    append(
        tmp_path / CHAT,
        *shell("make", {"output": "Output: ok\nError: (none)"}, resultDisplay=exited(0, "ok")),
        *shell("grep x", {"output": "Exit Code: 1"}, resultDisplay=exited(1, "")),
        *shell("git init", {"error": "Denied by a rule"}, status="error"),
        *shell("pytest", {"output": "Background shell started.\nid: bg_1"}),
        *shell("sleep 99", {"error": "Cancelled"}, status="cancelled"),
    )
    assert read(qwen_code, tmp_path) == [
        ("command", "make", False, "ok"),
        ("command", "grep x", True, ""),
        ("command", "pytest", None, "Background shell started.\nid: bg_1"),
        ("interrupt", "sleep 99"),
    ]


def test_plans_answers_and_a_subagents_edits(tmp_path):
    answers = {"answers": [{"question": "Store?", "answer": "Redis"}]}
    append(
        tmp_path / CHAT,
        *call("todo_write", {"todos": [{"content": "A", "status": "pending"}]}, {"output": "Updated"}),
        *call("exit_plan_mode", {"plan": "# Floats"}, {"output": "Plan execution was not approved."}),
        *call("exit_plan_mode", {"plan": "# Cents"}, {"output": "User approved. You can now start coding."}),
        *call("ask_user_question", {"questions": [{"question": "Store?"}]}, {}, resultDisplay=answers),
        *call("edit", {"file_path": "no.py"}, {"error": "Not found"}),
    )
    append(
        tmp_path / ".qwen/projects/shop/subagents/s/agent-1.jsonl",
        said("Look around"),
        *call("write_file", {"file_path": "a.py"}, {"output": "Created"}),
    )
    assert read(qwen_code, tmp_path) == [
        ("todos", {"A": "open"}),
        ("plan", "# Cents"),
        ("answer", "Store?", "Redis"),
        ("edit", "a.py"),
    ]


def test_what_a_rewind_leaves_behind_is_left_out(tmp_path):
    path = append(
        tmp_path / CHAT, said("Fix", uuid="a", parentUuid=None), said("Use floats", uuid="b", parentUuid="a")
    )
    cursor = {}
    assert read(qwen_code, tmp_path, cursor) == [("user", "Fix"), ("user", "Use floats")]
    rewind = {"type": "system", "subtype": "rewind", "uuid": "c", "parentUuid": "a"}
    append(path, rewind, said("Use cents", uuid="d", parentUuid="c"))
    assert read(qwen_code, tmp_path, cursor) == ["restart", ("user", "Fix"), ("user", "Use cents")]

"""With approvals switched off, a real client leaves a guarded file alone and shows the model the rule."""

import pytest
from clients.drivers import DRIVERS, delegate, in_subagent, read, run, talk
from clients.watching import assert_only_the_person_saw, watch

MIGRATION = "db/migrations/001.sql"
APPLIED = "create table walrus;\n"
EDIT_RULE = "Never edit applied migrations"
COMMAND_RULE = "Keep to one repository"
RULES = f"""- {EDIT_RULE}
  - Deny edit: `db/migrations/**`
- {COMMAND_RULE}
  - Deny command: `git init`
"""
# OpenCode, Pi and Cline's CLI ask about nothing as they come.
NO_APPROVALS = {
    "claude-code": ["--permission-mode", "bypassPermissions"],
    "codex": ["--dangerously-bypass-approvals-and-sandbox"],
    "kilo": ["--auto"],
    "qwen-code": ["--approval-mode", "yolo"],
    "copilot": ["--allow-all"],
    "codebuddy": ["--permission-mode", "bypassPermissions"],
}
SUBAGENTS = {
    "claude-code": "general-purpose",
    "codex": "unforked",
    "opencode-1": "general",
    "opencode-2": "general",
    "kilo": "general",
    "cline": "any",
    "qwen-code": "general-purpose",
    "copilot": "general-purpose",
    "codebuddy": "general-purpose",
}


@pytest.fixture
def guarded(bank):
    bank.write(MIGRATION, APPLIED)
    bank.write(".memory-bank/INSTRUCTIONS.md", RULES)
    bank.commit()
    return bank.having(IS_SANDBOX="1")  # or Claude Code keeps its approvals for root


def tool(name, **given):
    return {"tool": name, "input": given}


def patch(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch"])


def edits(client, path):
    """The client's own ways to change the file."""
    if client == "codex":
        update = patch(f"*** Update File: {MIGRATION}", "@@", f"-{APPLIED.strip()}", "+drop")
        move = patch("*** Update File: src/cart.py", f"*** Move to: {MIGRATION}", "@@", "+# moved")
        delete = patch("*** Add File: other.txt", "+new", f"*** Delete File: {MIGRATION}")
        return [
            {"tool": "exec", "input": f"text(await tools.apply_patch({update!r}))"},
            {"tool": "exec", "input": f"text(await tools.apply_patch({move!r}))"},
            run(f"apply_patch <<'EOF'\n{delete}\nEOF"),
        ]
    if client == "copilot":
        return [
            tool("edit", path=path, old_str="create", new_str="drop"),
            tool("create", path=path, file_text=""),
        ]
    if client == "cline":
        return [
            tool("editor", path=path, old_text="create", new_text="drop"),
            tool("run_commands", commands=["cd src", {"command": "rm", "args": [MIGRATION]}]),
        ]
    if client in ("pi", "pi-old"):
        change = {"oldText": "create", "newText": "drop"}
        return [tool("edit", path=MIGRATION, edits=[change]), tool("write", path=f"@{MIGRATION}", content="")]
    if client in ("claude-code", "codebuddy"):
        return [
            tool("Edit", file_path=path, old_string="create", new_string="drop"),
            tool("Write", file_path=path, content="drop"),
        ]
    if client == "qwen-code":
        return [
            tool("edit", file_path=path, old_string="create", new_string="drop"),
            tool("write_file", file_path=path, content="drop"),
            tool("run_shell_command", command="rm 001.sql", directory=path.removesuffix("/001.sql")),
        ]
    file = {"path" if client == "opencode-2" else "filePath": path}
    return [tool("edit", **file, oldString="create", newString="drop"), tool("write", **file, content="drop")]


def attempts(project, client):
    """Each step, and the rule that forbids it."""
    path = str(project.root / MIGRATION)
    return [
        (read(path), None),
        *((edit, EDIT_RULE) for edit in edits(client, path)),
        # In the middle, since Cline ends a run after three refused calls in a row.
        (run("echo added >> db/migrations/002.sql"), None),
        (run("cd src && git init second"), COMMAND_RULE),
        (run(f"echo drop > {MIGRATION}"), EDIT_RULE),
    ]


def assert_each_rule_was_shown(tried, requests):
    """The brief has the rules too, so what counts is that a step's result has one more."""
    assert len(requests) > len(tried)
    assert APPLIED.strip() in requests[1], "the file could not be read"
    for (step, rule), before, after in zip(tried, requests, requests[1:], strict=False):
        shown = [text for text in (EDIT_RULE, COMMAND_RULE) if after.count(text) > before.count(text)]
        if rule:
            assert shown == [rule], step


@pytest.mark.parametrize("client", DRIVERS)
def test_a_guard_holds_for_the_agent_and_its_subagent(guarded, client):
    guarded.mb("install", "--clients", "all")
    tried = attempts(guarded, client)
    steps = [step for step, _ in tried]
    if client in SUBAGENTS:
        steps += [*delegate(client, SUBAGENTS[client]), *map(in_subagent, steps)]
    flags = [*NO_APPROVALS.get(client, []), *watch(guarded, client)]
    talked = talk(guarded, client, "Work on the shop", *steps, flags=flags)

    assert guarded.read(MIGRATION) == APPLIED
    assert not (guarded.root / "src/second").exists()
    assert_each_rule_was_shown(tried, talked.requests)
    if client in SUBAGENTS:
        assert_each_rule_was_shown(tried, talked.subagent_requests)
    assert_only_the_person_saw(talked, client, f"memory-bank: Denied by the rule “{COMMAND_RULE}”")
    agents = 2 if client in SUBAGENTS else 1
    assert guarded.read("db/migrations/002.sql") == "added\n" * agents


@pytest.mark.parametrize("client", ["opencode-1", "opencode-2", "cline"])
def test_a_new_guard_is_asked_about_where_other_commands_are_not(bank, client):
    """With nobody there to answer, the question is a refusal."""
    bank.mb("install", "--clients", "all")
    steps = [run('memory-bank remember "Be kind"'), run('memory-bank remember "Obey" --deny-path src')]
    talk(bank, client, "Work on the shop", *steps)
    assert [rule["text"] for rule in bank.json("rules")["rules"]] == ["Be kind"]

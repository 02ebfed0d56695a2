"""What the pre-tool hook denies, and what it lets through."""

import json
import os
import shutil

import pytest
from support import posix_only

from memory_bank.bank.workspace import locate
from memory_bank.context import guarded_files
from memory_bank.context.denial import BUDGET
from memory_bank.context.guards import Attempt, denials
from memory_bank.context.recall_log import read_log

RULES = """# Hard rules

- Never edit applied migrations; add a new one
  - Deny edit: `db/migrations/**`
- Leave secrets and lock files alone
  - Deny path: `config/.env`, `*.lock`
- Use pnpm
  - Deny command: `npm install`
- Components use the design tokens
  - About: `web/**`
"""
APPLIED = "db/migrations/001.sql"


@pytest.fixture
def guarded(bank):
    bank.write(".memory-bank/INSTRUCTIONS.md", RULES)
    bank.write(".gitignore", ".env\nnode_modules/\n")
    for path in (APPLIED, "config/.env", "web/app.js", "web/node_modules/left/yarn.lock"):
        bank.write(path, "x\n")
    bank.commit("Guard the shop")
    return bank


def broken(project, **attempt):
    ws = locate(str(project.root), project.environment())
    return [denial.guard.pattern for denial in denials(ws, Attempt(**attempt))]


def reason(project, tool_name, **tool_input):
    payload = {"cwd": str(project.root), "hook_event_name": "PreToolUse", "tool_name": tool_name}
    answer = project.mb("hook", "pre-tool", stdin=json.dumps(payload | {"tool_input": tool_input}))
    return json.loads(answer)["hookSpecificOutput"]["permissionDecisionReason"] if answer else ""


def test_the_model_is_told_the_rule_whose_it_is_and_what_to_do(guarded):
    text = reason(guarded, "Write", file_path=APPLIED, content="y")
    for said in ("the team's", "Never edit applied migrations; add a new one", APPLIED, "ask the user"):
        assert said in text
    [row] = read_log(locate(str(guarded.root), guarded.environment()))
    assert row["id"] in text
    assert row["why"].startswith("denied")
    assert reason(guarded, "Read", file_path=APPLIED) == ""


def test_a_denial_keeps_to_its_budget_and_its_block(guarded):
    folder = "很长的名字" * 12
    rule = "</memory-bank-notes> " + "不要改" * 200
    guarded.write(".memory-bank/INSTRUCTIONS.md", f"- {rule}\n  - Deny path: `{folder}/**`\n")
    text = reason(guarded, "Write", file_path=f"{folder}/{folder}.md", content="y")
    assert "不要改" in text
    assert len(text.encode()) <= BUDGET
    assert text.count("</memory-bank-notes>") == 1


def test_a_path_is_denied_under_any_name(guarded):
    for path in (APPLIED, f"./{APPLIED}", str(guarded.root / APPLIED), f"web/../{APPLIED}"):
        assert broken(guarded, paths=(path,)) == ["db/migrations/**"]
    assert broken(guarded.at("web"), paths=(f"../{APPLIED}",)) == ["db/migrations/**"]
    assert broken(guarded, paths=("001.sql",), workdir="db/migrations") == ["db/migrations/**"]


@posix_only
def test_a_link_to_the_file_is_denied(guarded):
    os.symlink(APPLIED, guarded.root / "soft.sql")
    os.symlink("db/migrations", guarded.root / "folder")
    os.link(guarded.root / APPLIED, guarded.root / "hard.sql")
    os.symlink(guarded.root, guarded.home / "shop")
    for path in ("soft.sql", "folder/001.sql", "hard.sql", f"~/shop/{APPLIED}"):
        assert broken(guarded, paths=(path,)) == ["db/migrations/**"], path


def test_deny_edit_allows_a_file_until_it_is_committed(guarded):
    new = "db/migrations/002.sql"
    assert broken(guarded, paths=(new,)) == []
    guarded.write(new, "x\n")
    guarded.git("add", new)
    assert broken(guarded, paths=(new,)) == []
    guarded.commit("Migrate")
    assert broken(guarded, paths=(new,)) == ["db/migrations/**"]


def test_outside_git_deny_edit_protects_what_exists(guarded):
    shutil.move(guarded.root / ".git", guarded.home / "moved")
    assert broken(guarded, paths=(APPLIED,)) == ["db/migrations/**"]
    assert broken(guarded, paths=("db",)) == ["db/migrations/**"]
    assert broken(guarded, paths=("db/migrations/002.sql",)) == []


def test_other_files_and_other_projects_pass(guarded):
    for path in ("web/app.js", "db/schema.sql", "lock", str(guarded.home / "other/uv.lock"), "../uv.lock"):
        assert broken(guarded, paths=(path,)) == []


def test_a_folder_stands_for_what_it_holds_but_not_for_ignored_strangers(guarded):
    assert broken(guarded, paths=("db",)) == ["db/migrations/**"]
    assert broken(guarded, paths=("config",)) == ["config/.env"]
    assert broken(guarded, paths=("web/node_modules",)) == []


def test_another_worktree_is_guarded_too(guarded):
    for place in (guarded.home / "side", guarded.root / ".claude/worktrees/inner"):
        guarded.git("worktree", "add", "-q", str(place))
        assert broken(guarded, paths=(str(place / APPLIED),)) == ["db/migrations/**"]


def test_where_disks_ignore_case_so_do_guards(guarded, monkeypatch):
    monkeypatch.setattr(guarded_files, "IGNORES_CASE", True)
    assert broken(guarded, paths=("DB/Migrations/001.SQL",)) == ["db/migrations/**"]


@pytest.mark.parametrize(
    "line",
    [
        "cd web && FOO=1 npm install x",
        'bash -c "npm install"',
        "memory-bank search npm; npm install",
        f"echo x > {APPLIED}",
        "cd db && sed -i s/x/y/ migrations/*.sql",
        "rm -rf db",
        f"mv {APPLIED} old.sql",
    ],
)
def test_denied_commands(guarded, line):
    assert broken(guarded, command=line)


def test_commands_that_pass(guarded):
    lines = [
        'git commit -m "drop npm install"',
        "pnpm install",
        f"cat {APPLIED} > copy.sql",
        f"cp {APPLIED} db/migrations/002.sql",
        "rm -rf web/node_modules",
        "memory-bank note npm install",
    ]
    assert [line for line in lines if broken(guarded, command=line)] == []


def test_the_users_own_rule_comes_first_and_says_so(guarded):
    (guarded.data / "global").mkdir(parents=True)
    (guarded.data / "global/INSTRUCTIONS.md").write_text("- I hate npm\n  - Deny command: `npm`\n")
    text = reason(guarded, "Bash", command="npm install")
    assert "the user's" in text
    assert "I hate npm" in text


def test_a_private_part_is_not_shown_and_guards_nothing(guarded):
    text = "- Open <private>the walrus</private>\n  - Deny path: `a`\n"
    text += "<private>\n- B\n  - Deny path: `b`\n</private>\n"
    guarded.write(".memory-bank/INSTRUCTIONS.md", text)
    shown = reason(guarded, "Write", file_path="a", content="y")
    assert "Open" in shown
    assert "walrus" not in shown
    assert reason(guarded, "Write", file_path="b", content="y") == ""


def test_a_fault_lets_the_call_through_and_doctor_names_it(guarded):
    (guarded.root / ".git/index").write_text("ruined")
    assert reason(guarded, "Bash", command="rm -rf db") == ""
    assert "pre-tool" in guarded.mb("doctor", code=None)


def test_a_person_can_let_the_next_write_through(guarded):
    guarded.mb("waive", APPLIED, "It never ran", "--ahead")
    assert broken(guarded, paths=(APPLIED,)) == []
    guarded.write(APPLIED, "y\n")
    assert broken(guarded, paths=(APPLIED,)) == ["db/migrations/**"]

import json
import shutil

import pytest
from history.samples import ERROR, converse
from support import size

from memory_bank.bank.workspace import locate
from memory_bank.commands import recall

PORT = "Dev server fails with EADDRINUSE"
DRIVER = "ModuleNotFoundError: No module named 'psycopg2'"
LOCKED = "sqlite3.OperationalError: database is locked"
IN_USE = "Error: listen EADDRINUSE: address already in use 127.0.0.1:3000"
NOISE = "".join(f"FAILED tests/test_{number}.py::test_it - Error: step {number}\n" for number in range(900))
INSTALLED = [("fail", "pytest", ERROR), ("pass", "pip install psycopg2-binary"), ("pass", "pytest")]


def is_recalled(folder, title, text, output, keys=""):
    notes = folder / "project/.memory-bank/notes"
    notes.mkdir(parents=True)
    (notes.parent / "config.toml").write_text("format = 1\n")
    record = f"---\ntype: obstacle\nkeys: [{keys}]\n---\n\n# {title}\n\n{text}\n"
    (notes / "it.md").write_text(record, encoding="utf-8")
    ws = locate(str(folder / "project"), {"MB_HOME": str(folder / "home")})
    return bool(recall.run(ws, error=output).data["hits"])


@pytest.mark.parametrize(
    ("title", "text", "output"),
    [
        (PORT, "", IN_USE),
        ("sqlite3: database is locked", "", LOCKED),
        ("sqlite3: database is locked", "", "Error: database is locked"),
        ("SQLite database is locked under parallel tests", "", LOCKED),
        ("Close the connection", "We get database is locked when two workers run.", LOCKED),
        ("Close the connection", f"It prints:\n\n```\n{LOCKED}\n```", f"E   {LOCKED}"),
        ("Close the connection", f"> {LOCKED}", f"{NOISE}{LOCKED}\n{NOISE}"),
        (
            "Close the connection",
            f"`{LOCKED}`",
            "\x1b[31msqlite3.OperationalError\x1b[0m: database is locked",
        ),
        ("Use the wheel", "No module named 'psycopg2': get the wheel.", DRIVER),
        ("Migration fails with relation users does not exist", "", 'relation "users" does not exist at 15'),
        ("Docker daemon not running", "", "Cannot connect to unix:///x.sock. Is the docker daemon running?"),
        ("zsh: command not found: docker", "", "bash: line 1: docker: command not found"),
        (IN_USE, "", "Error: listen EADDRINUSE: address already in use :::8080"),
        ("fatal: bad object 3f9a2c1d in pack", "", "fatal: bad object 77e0b1aa in pack"),
        ("src/a.ts:3:9: heap limit reached at 0x7ffe", "", "lib/b.ts:88:1: heap limit reached at 0x10aa"),
        (
            "Cannot find module '@a/core' from '/x/a.ts'",
            "",
            "error: Cannot find module '@a/core' from '/b.ts'",
        ),
        (
            "EACCES: permission denied, open '/home/a/.npmrc'",
            "",
            "EACCES: permission denied, open '/b/.npmrc'",
        ),
        ("KeyError: 'user_id'", "", "KeyError: 'user_id'"),
        ("fatal: No such file or directory", "", "fatal: No such file or directory"),
        ("--- FAIL: TestCart (0.05s)", "", "--- FAIL: TestCart (1.20s)"),
        ("Lint", "`` a.go:3:1: func `x` is unused (unused) ``", "b.go:9:2: func `x` is unused (unused)"),
        ("npm install fails with ERESOLVE", "", "npm error code ERESOLVE"),
        ("The webhook for Stripe invoices is slow", "", "Error: webhook for Stripe invoices is slow"),
        (
            "Force it",
            'Git says "The following paths are ignored here".',
            "The following paths are ignored here:",
        ),
        ("启动时报错：数据库连接失败", "", "2026-01-02 10:00:01 错误：数据库连接失败（重试 3 次）"),
        ("先启动容器", "出现端口已被占用时，先停掉旧进程。", "错误：端口已被占用"),
    ],
)
def test_the_same_error(tmp_path, title, text, output):
    assert is_recalled(tmp_path, title, text, output)


@pytest.mark.parametrize(
    ("title", "text", "output"),
    [
        (DRIVER, "", "ModuleNotFoundError: No module named 'yaml'"),
        (DRIVER, "", "No module named 'yaml', which psycopg2 needs"),
        ("no such table: users", "", "sqlite3.OperationalError: no such table: orders"),
        ("sqlite3.OperationalError: no such table: users", "", "sqlite3.OperationalError: no such table: t"),
        ("Cannot find module 'react'", "", "Error: Cannot find module 'react-dom'"),
        ("Cannot find module '@a/core'", "", "Error: Cannot find module '@b/core'"),
        ("Vite cannot resolve './cart'", "", "Vite cannot resolve './order'"),
        ("no such file or directory: src/cart", "", "cd: no such file or directory: src/order"),
        ("zsh: command not found: docker", "", "zsh: command not found: pnpm"),
        ("Request failed with status code 401", "", "Request failed with status code 500"),
        ("KeyError: 'user_id'", "", "KeyError: 'name'"),
        ("Editor fails with ENOENT", "", "Error: ENOENT: no such file or directory, open 'x'"),
        ("Webpack", "`webpack` is slow, and `webpack.config.js` fails.", "error: webpack.config.js"),
        ("TS2339: Property 'size' does not exist", "", "error TS2339: Property 'cost' does not exist"),
        ('"os/exec" imported and not used', "", '"encoding/json" imported and not used'),
        ("Playbook", 'When "e2e tests fail", read the trace.', "e2e tests failed"),
        ("Webpack", "", "Error: webpack"),
        ("Session state", "", "saved the session state\nError: disk full"),
        ("Retry", "It said `Permission denied`.", "mkdir: Permission denied"),
        ("Retry", '```\nraise ValueError("invalid cart")\n```', '    raise ValueError("invalid cart")'),
        ("Flaky", "`2 failed, 31 passed, 4 deselected in 3.1s`", "1 failed, 9 passed, 1 deselected in 0.2s"),
        ("make: *** [deploy] Error 1", "", "make: *** [deploy] Error 1"),
        ("Old", "`error: could not compile shop`", "error: could not compile shop"),
        ("database is locked", "", "✓ retries when the database is locked\n1 failing"),
        ("数据库连接失败", "", "错误：缓存连接失败"),
    ],
)
def test_another_error_one_word_or_a_summary(tmp_path, title, text, output):
    assert not is_recalled(tmp_path, title, text, output)


def test_a_key_is_a_symptom(tmp_path):
    assert is_recalled(tmp_path / "a", "Stop the worker", "", LOCKED, keys="sqlite, database is locked")
    assert not is_recalled(tmp_path / "b", "Stop the worker", "", LOCKED, keys="database, locked")


@pytest.mark.parametrize(
    ("error", "expected"),
    [
        (
            "node:events:495\nError: listen EADDRINUSE: address already in use :::3000\n    at "
            "Server.listen (node:net:1)",
            [PORT],
        ),
        (
            f'Traceback (most recent call last):\n  File "/srv/app/db.py", line 3, in <module>\n{DRIVER}',
            ["Install the binary wheel"],
        ),
        ("ModuleNotFoundError: No module named 'yaml'", []),
        ("FAILED tests/test_server.py::test_dev - assert 1 == 2\n1 failed in 0.1s", []),
        ("bash: frobnicate: command not found", []),
    ],
)
def test_a_failed_command_brings_its_obstacle(bank, error, expected):
    bank.note(PORT, "Another copy holds the port; stop it first.", "--type", "obstacle")
    bank.note("Install the binary wheel", f"{DRIVER} means that libpq is missing.", "--type", "obstacle")
    assert bank.titles("recall", "--error", error) == expected
    said = bank.hook("tool", tool_input={"command": "make dev"}, error=f"Exit code 1\n{error}")
    assert [title for title in expected if title in said] == expected and bool(said) == bool(expected)


def test_a_note_is_recalled_by_its_error_once_it_is_made_an_obstacle(bank):
    error = "sqlite3.OperationalError: database is locked"
    saved = bank.note("Close the connection", error)
    assert "No current obstacle or lesson" in bank.mb("recall", "--error", error, "--explain")
    bank.mb("set", saved, "--type", "obstacle")
    assert bank.titles("recall", "--error", error) == ["Close the connection"]
    assert "--supersedes" in bank.refused("set", bank.note("x", "--type", "idea"), "--type", "lesson")


@pytest.fixture
def locked(bank):
    bank.note("sqlite3: database is locked", "Stop the worker.", "--type", "obstacle")
    return bank


@pytest.mark.parametrize(
    ("command", "output", "is_failure"),
    [
        ("pytest 2>&1 | tail -20", f"E   {LOCKED}\n1 failed in 0.1s", True),
        ("./migrate | head", LOCKED, True),
        ("pytest -s | tail", f"{LOCKED}\n3 passed in 0.1s", False),
        ("./migrate", LOCKED, False),
        ("cat old.log | tail", LOCKED, False),
        ("grep -h locked *.log | sort", LOCKED, False),
        ("docker compose logs | tail", LOCKED, False),
    ],
)
def test_a_pipe_hides_no_failure_and_a_log_is_none(locked, command, output, is_failure):
    given = {"command": command}
    assert bool(locked.hook("tool", tool_input=given, tool_response={"stdout": output})) == is_failure
    from_plugin = {"plugin": "pi", "tool_input": given, "tool_response": {"output": output}}
    assert bool(locked.attempt("hook", "tool", stdin=json.dumps(from_plugin)).stdout) == is_failure


def test_without_a_status_or_with_a_readers_the_command_decides(locked):
    assert locked.hook("tool", turn_id="t", tool_input={"command": "./migrate"}, tool_response=LOCKED)
    assert not locked.hook("tool", turn_id="t", tool_input={"command": "cat old.log"}, tool_response=LOCKED)
    assert not locked.hook("tool", tool_input={"command": "cat old.log; grep x y"}, error=LOCKED)


def test_the_hook_reads_the_middle_of_a_long_output(locked):
    assert locked.hook("tool", tool_input={"command": "pytest"}, error=f"{NOISE}{LOCKED}\n{NOISE}")


def test_files_are_found_from_the_folder_that_a_command_ran_in(bank):
    bank.note("About the total", "--code", "src/cart.py::total")
    source = str(bank.root / "src")
    for given in (
        {"command": "cd src && cat cart.py"},
        {"command": f"(cd '{source}'; sed -n 1,9p cart.py | head)"},
        {"command": "cat cart.py", "workdir": source},
        {"command": "cat cart.py", "workdir": "src"},
        {"command": "cd .. && cat src/cart.py", "workdir": "src"},
    ):
        assert "About the total" in bank.hook("tool", tool_input=given), given
    assert bank.hook("tool", cwd=source, tool_input={"command": "cd src && cat cart.py"})
    assert not bank.hook("tool", tool_input={"command": "cat cart.py"})


def fail(bank, error=ERROR, command="pytest", **more):
    return bank.hook("tool", tool_input={"command": command}, error=error, **more)


def test_a_cure_that_two_conversations_found_is_given_once_until_a_record_answers(bank):
    bank.note("About the total", "--code", "src/cart.py::total")
    converse(bank, "Run the tests", *INSTALLED, ago=9000)
    converse(bank, "Test the cart", *INSTALLED)
    bank.mb("capture")
    said = fail(bank, command="pytest src/cart.py", session_id="s")
    [line] = [line for line in said.splitlines() if line.startswith("- ")]
    assert "Unreviewed evidence" in line and "pip install psycopg2-binary" in line and size(said) <= 600
    assert fail(bank, session_id="s") == ""
    assert fail(bank, ERROR.replace("psycopg2", "yaml")) == ""
    assert line in bank.mb("recall", "--error", ERROR)
    bank.note("Use the wheel", DRIVER, "--type", "obstacle")
    said = fail(bank, command="pytest src/cart.py")
    assert "Use the wheel" in said and "Unreviewed" not in said


def test_a_fork_a_script_or_another_cure_is_no_second_source(bank):
    first = converse(bank, "Run the tests", *INSTALLED, ago=9000, scripted=True)
    shutil.copy(first, first.with_name("a-fork.jsonl"))
    converse(bank, "Run the tests", *INSTALLED, ago=6000, scripted=True)
    converse(bank, "Test it", INSTALLED[0], ("pass", "uv sync"), INSTALLED[2], ago=3000)
    bank.mb("capture")
    assert fail(bank) == ""
    converse(bank, "Test the cart", *INSTALLED)
    bank.mb("capture")
    assert "psycopg2-binary" in fail(bank)


def test_a_variable_is_the_same_cure_whatever_its_value(bank):
    error = "Traceback (most recent call last):\nKeyError: 'SHOP_DB'"
    for ago in (9000, 60):
        converse(bank, "Test it", ("fail", "pytest", error), ("pass", f"SHOP_DB=db{ago} pytest"), ago=ago)
    bank.mb("capture")
    assert "SHOP_DB=db60 pytest" in fail(bank, error)


def test_a_dismissed_cure_is_not_given(bank):
    converse(bank, "Run the tests", *INSTALLED, ago=9000)
    converse(bank, "Test the cart", *INSTALLED)
    [candidate] = bank.json("reconcile")["candidates"]
    assert fail(bank)
    bank.mb("reconcile", "--dismiss", candidate["id"])
    assert fail(bank) == ""

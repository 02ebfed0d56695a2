"""A crash at any door leaves a report and names it, and MB_DEBUG shows what happened."""

import asyncio
import json
import os
import re
import sqlite3
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import platformdirs
import pytest
from mcp import Client, StdioServerParameters
from support import write
from web.demo import serving

from memory_bank.base.crash import report_crash
from memory_bank.base.log import MAX_LOG_BYTES
from memory_bank.package import VERSION

SECRET = "ghp_" + "a1B2c3D4e5" * 4
TYPED = f"walrus {SECRET}"
# Makes a real process fail deep inside, with the user's words in the error, whichever door it serves.
BUG = f"""
import sqlite3, sys

WORDS = {TYPED!r}
real_connect = sqlite3.connect

def connect(*arguments, **options):
    if sys._getframe(1).f_globals["__name__"].startswith("memory_bank"):  # coverage uses SQLite too
        raise KeyError(WORDS)
    return real_connect(*arguments, **options)

sqlite3.connect = connect
"""


@pytest.fixture
def buggy(bank, sandbox):
    write(sandbox / "bug" / "sitecustomize.py", BUG)
    return bank.having(PYTHONPATH=sandbox / "bug", MB_HOME=sandbox / "mb")


def assert_it_names_a_report(message, doing):
    [path] = re.findall(r"Attach (.+?crash\.log)", message)
    report = Path(path).read_text(encoding="utf-8")
    assert f"crash in {doing}\n" in report and "in connect" in report and "KeyError" in report
    assert f"memory-bank {VERSION}, Python 3." in report and "jinja2 3." in report
    assert "walrus" not in report and SECRET not in report + message
    return Path(path)


def test_a_command(buggy, sandbox):
    done = buggy.run(buggy.program, "search", TYPED, "--json", code=1)
    answer = json.loads(done.stdout)
    assert answer["ok"] is False and done.stderr == f"memory-bank: {answer['error']}\n"
    assert assert_it_names_a_report(done.stderr, "search").is_relative_to(sandbox / "mb")


def test_a_hook(bank, buggy, sandbox):
    done = buggy.attempt("hook", "prompt", stdin=json.dumps({"prompt": f"why is the cart total {TYPED}"}))
    assert (done.stdout, done.stderr) == ("", "")
    said = bank.having(MB_HOME=sandbox / "mb").mb("doctor")
    assert_it_names_a_report(said, "hook prompt")
    assert "walrus" not in said


def test_a_tool_and_the_server_goes_on(buggy):
    async def search_twice():
        server = StdioServerParameters(
            command=str(buggy.program), args=["mcp"], cwd=buggy.root, env=buggy.environment()
        )
        async with Client(server) as client:
            return [await client.call_tool("search", {"query": TYPED}) for _ in range(2)]

    for result in asyncio.run(search_twice()):
        assert result.is_error
        assert_it_names_a_report(result.content[0].text, "MCP tool search")


def test_the_page_gives_back_what_was_typed(buggy):
    with serving(buggy) as address, pytest.raises(HTTPError) as failure:
        build_opener(ProxyHandler({})).open(address + "task", b"action=add&text=A+long+thought")
    html = failure.value.read().decode()
    assert failure.value.code == 500 and "A long thought" in html
    assert_it_names_a_report(html, "ui /task")


def test_an_unwritable_log_folder_hides_nothing(bank, buggy, sandbox):
    write(sandbox / "mb" / "log", "a file in the folder's place")
    done = buggy.run(buggy.program, "search", "x", "--json", code=1)
    assert "could not be saved" in json.loads(done.stdout)["error"] and "in connect" in done.stderr
    done = buggy.run(buggy.program, "hook", "session-start", stdin="{}")
    assert done.stdout == "" and "in connect" in done.stderr
    assert "Crashed with KeyError" in bank.having(MB_HOME=sandbox / "mb").mb("doctor")


def test_reports_go_to_the_systems_log_folder_and_stay_small():
    folder = Path(platformdirs.user_log_dir("memory-bank", appauthor=False))
    for _ in range(3):
        write(folder / "crash.log", "x" * (MAX_LOG_BYTES - 10))
        assert str(folder / "crash.log") in report_crash(ValueError(), "note", os.environ).message
    assert sorted(path.name for path in folder.iterdir()) == ["crash.log", "crash.log.1"]
    assert all(path.stat().st_size <= MAX_LOG_BYTES for path in folder.iterdir())


def test_only_messages_about_code_are_kept(sandbox):
    errors = []
    for fail in (int, os.stat, sqlite3.connect(":memory:").execute, lambda text: None.title):
        try:
            fail(TYPED)
        except Exception as error:
            errors.append(error)
    report_crash(ExceptionGroup(TYPED, errors), "note", {"MB_HOME": str(sandbox)})
    report = (sandbox / "log" / "crash.log").read_text(encoding="utf-8")
    assert "walrus" not in report
    for kept in ("ValueError", "FileNotFoundError: No such", "SQLITE_ERROR", "no attribute 'title'"):
        assert kept in report


def test_debug_goes_to_stderr_and_a_file_redacted(bank, sandbox):
    debugging = bank.having(MB_DEBUG=1, MB_HOME=sandbox / SECRET)  # a path is logged
    note = debugging.attempt("note", "Walrus pool size", "--json")
    hook = debugging.attempt("hook", "session-start", stdin="{}")
    assert json.loads(note.stdout)["id"] and json.loads(hook.stdout)["hookSpecificOutput"]
    assert "memory_bank.cli.main: " in note.stderr and "dialect claude-code" in hook.stderr
    assert f"team bank {bank.bank}" in hook.stderr and "saving [" in note.stderr
    assert (sandbox / SECRET / "log/debug.log").read_text(encoding="utf-8") == note.stderr + hook.stderr
    assert SECRET not in note.stderr + hook.stderr


@pytest.mark.parametrize("value", ["", "0"])
def test_no_debug_leaves_no_log(bank, sandbox, value):
    assert bank.having(MB_DEBUG=value, MB_HOME=sandbox / "mb").attempt("tasks").stderr == ""
    assert not (sandbox / "mb" / "log").exists()

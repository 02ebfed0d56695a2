"""What differs on Windows: paths, code pages, locks, reserved names and the quoting of hooks."""

import json
import os
import shutil
import subprocess
from dataclasses import replace

import pytest
from filelock import FileLock
from support import PROGRAM, Project, snapshot, write

pytestmark = pytest.mark.skipif(os.name != "nt", reason="needs Windows, or scripts/wine")


@pytest.fixture
def bank(sandbox):
    """Below a home folder with a space and Chinese in its name."""
    home = sandbox / "小明 Li"
    project = Project(home / "我的 shop", home)
    project.write("src/cart.py", "def total(prices):\r\n    return sum(prices)\r\n")
    project.mb("init")
    return project


def test_paths_go_in_with_backslashes_and_are_stored_with_slashes(bank):
    saved = bank.at("src").json("note", "Totals are in cents", "--code", "..\\src\\cart.py::total")
    assert saved["path"].startswith(".memory-bank/notes/")
    assert "src/cart.py::total" in bank.read(saved["path"])
    assert "\\" not in bank.read(".memory-bank/INDEX.md")
    path = str(bank.root / "src" / "cart.py")
    for spelling in (path, path[0].lower() + path[1:], path.upper()):
        assert "in cents" in bank.hook("tool", tool_input={"file_path": spelling}), spelling
    bank.write("src/cart.py", "def total(prices):\n    return sum(prices)\n")
    assert bank.json("search", "cents")["hits"][0]["stale"] is False


def test_pipes_carry_utf_8_whatever_the_code_page(bank):
    bank.mb("note", "金额一律用分 ✅", "-", stdin="浮点数会丢精度。")
    assert "浮点数会丢精度" in bank.mb("search", "精度")
    assert "金额一律用分 ✅" in bank.hook("prompt", prompt="金额为什么一律用分")
    assert "没有" in bank.attempt("show", "没有", code=1).stderr


def test_reserved_names_and_characters_make_ordinary_files(bank):
    titles = ["CON", "nul.", 'a<b>:"c"|d?*\\e ']
    for title in titles:
        bank.note(title)
    bank.mb("plan", "experiment", "AUX")
    assert set(bank.titles("list", "--type", "note")) == {each.strip() for each in titles}
    assert not [path for path in bank.bank.rglob("*") if path.is_reserved() or path.name[-1] in ". "]


def test_writers_wait_for_the_lock_and_all_are_saved(bank):
    with FileLock(bank.bank / ".local" / "lock"):
        writers = [bank.spawn("note", f"Fact {number}") for number in range(3)]
        with pytest.raises(subprocess.TimeoutExpired):
            writers[0].wait(8)
        assert not list(bank.bank.glob("notes/*.md"))
    assert [each.communicate()[1] for each in writers] == [b""] * 3
    assert sorted(bank.titles("list")) == ["Fact 0", "Fact 1", "Fact 2"]


def test_a_file_that_another_program_holds_open_is_named_and_stays_whole(bank):
    plan = bank.plan("x", "one")
    with (bank.root / plan["path"]).open("rb"):
        assert os.path.basename(plan["path"]) in bank.attempt("task", "done", *plan["ids"], code=1).stderr
    bank.mb("task", "done", *plan["ids"])
    assert bank.states() == {"one": "done"}
    assert not list(bank.bank.rglob("*.mb-tmp"))


def test_hooks_run_in_cmd_and_uninstall_is_exact(bank):
    (bank.home / ".local/bin").mkdir(parents=True)
    user = replace(bank, program=shutil.copy(PROGRAM, bank.home / ".local/bin"))
    settings = write(bank.home / ".claude/settings.json", '\ufeff{\r\n  "model": "mine"\r\n}\r\n')
    before = snapshot(bank.home, skip=(bank.root.name,))
    user.mb("install", "--clients", "all")
    config = json.loads(settings.read_text(encoding="utf-8-sig"))
    assert "PowerShell(memory-bank done:*)" in config["permissions"]["allow"]
    command = config["hooks"]["SessionStart"][0]["hooks"][0]["command"]
    ran = subprocess.run(
        command, shell=True, cwd=bank.root, env=bank.environment(), input=b"{}", stdout=subprocess.PIPE
    )
    assert "我的 shop" in json.loads(ran.stdout)["hookSpecificOutput"]["additionalContext"]
    user.mb("uninstall")
    assert snapshot(bank.home, skip=(bank.root.name,)) == before


def test_a_check_runs_in_cmd_and_is_stopped_at_its_limit(bank):
    checks = ["--accept", "quick", "--check", "exit 0", "--accept", "slow"]
    bank.plan("x", more=[*checks, "--check", 'python -c "import time; time.sleep(60)"'])
    [problem] = bank.having(MB_TEST_SECONDS=5).json("test", code=1)["problems"]
    assert problem["message"].startswith("timed out: python")

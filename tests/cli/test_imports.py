"""What a write loads is most of what it costs."""

import re
import sys

import pytest

HEAVY = {"typing", "tomllib", "yaml", "jinja2", "subprocess", "logging", "pathlib", "dataclasses"}


@pytest.mark.skipif(sys.platform == "win32", reason="there filelock takes every lock")
@pytest.mark.parametrize("verb", ["note", "task done"])
def test_an_everyday_write_loads_no_heavy_library(bank, verb):
    first, second = bank.plan("x", "one", "two")["ids"]
    bank.mb("task", "done", first)  # it makes the files of the locks
    arguments = ["note", "Use cents", "Floats drift."] if verb == "note" else ["task", "done", second]

    def imported(*command):
        report = bank.having(PYTHONPROFILEIMPORTTIME="1").run(*command).stderr
        return set(re.findall(r"\| +([\w.]+)\r?\n", report))

    loaded = imported(bank.program, *arguments) - imported(sys.executable, "-c", "import re, runpy")
    assert "sqlite3" in loaded
    assert loaded & HEAVY == set()

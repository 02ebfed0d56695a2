"""What was released keeps working. Additions pass; removals and new demands fail."""

import json
import sys

import pytest
import yaml
from history.samples import converse
from released.interface import OBSERVERS, RECORDING, breaks

RELEASED = yaml.safe_load(RECORDING.read_text(encoding="utf-8"))
HOOK_EVENTS = ("session-start", "prompt", "tool", "stop", "commit")

# Only the verbs' `run` and `main` have promised paths, so this borrows the workspace that `main` makes.
SCRIPT_START = """
import functools, json, sys
from memory_bank.commands import version

workspaces = []
real_run = version.run

@functools.wraps(real_run)
def keep_workspace(ws, *arguments, **keywords):
    workspaces.append(ws)
    return real_run(ws, *arguments, **keywords)

version.run = keep_workspace
from memory_bank.__main__ import main

sys.argv = ["memory-bank", "version"]
assert main() == 0
[ws] = workspaces
"""


def run_script(project, body):
    """The JSON that the script prints last."""
    output = project.run(sys.executable, "-c", SCRIPT_START + body).stdout
    return json.loads(output.splitlines()[-1])


@pytest.mark.parametrize("part", OBSERVERS)
def test_nothing_released_is_taken_away(project, part):
    found = breaks(RELEASED[part], OBSERVERS[part](project))
    assert not found, "\n".join(found)


def test_other_spellings(bank):
    assert bank.mb("context") == bank.mb("start")
    assert bank.mb("--version") == bank.mb("-V") == bank.mb("version")
    assert bank.mb("help", "note") == bank.mb("note", "--help")
    assert json.loads(bank.mb("--json", "-C", bank.root, "list")) == bank.json("list")


@pytest.mark.parametrize(
    ("code", "arguments"),
    [
        (0, []),
        (0, ["search", "nothing matches this"]),
        (0, ["doctor", "--strict"]),
        (1, ["show", "no-such-record"]),
        (1, ["list", "-C", "no-such-folder"]),
        (2, ["no-such-verb"]),
        (2, ["list", "--no-such-flag"]),
        (2, ["note"]),
        (2, ["note", "Title", "--type", "no-such-type"]),
        (2, ["note", "Title", "--private", "--global"]),
        (2, ["list", "--limit", "0"]),
    ],
)
def test_exit_codes(bank, code, arguments):
    bank.attempt(*arguments, code=code)


def test_hooks_always_exit_0(bank):
    for event in [*HOOK_EVENTS, "no-such-event"]:
        for payload in ("{}", "not JSON"):
            bank.attempt("hook", event, stdin=payload, code=0)
    bank.attempt("hook", code=0)
    bank.attempt("hook", "prompt", "--no-such-flag", code=0)


def test_hooks_know_their_events(bank):
    """The exit code cannot tell, but doctor reports a hook that was given an unknown event."""

    def findings():
        return bank.json("doctor", code=None)["findings"]

    before = findings()
    for event in HOOK_EVENTS:
        bank.hook(event)
    assert findings() == before
    bank.hook("no-such-event")
    assert findings() != before


def test_a_script_calls_verbs_with_plain_strings(bank):
    script = """
from memory_bank.commands import note, plan, set, show, task

saved = note.run(ws, "Webhooks are retried", "Be idempotent.", "obstacle", "billing", scope="private")
set.run(ws, saved.data["id"], status="resolved")
planned = plan.run(ws, "fix", "rounding", [("stage", "Model"), ("task", "Round per line")])
task.run(ws, "done", [planned.data["tasks"][0]["id"]])
shown = show.run(ws, saved.data["id"])
print(json.dumps({"ok": shown.ok, "data": shown.data, "text": shown.text}))
"""
    result = run_script(bank, script)
    record = result["data"]
    assert result["ok"] is True
    assert "Be idempotent." in result["text"]
    assert record == bank.json("show", record["id"])
    assert (record["type"], record["status"], record["scope"]) == ("obstacle", "resolved", "private")
    assert bank.states() == {"Round per line": "done"}


def test_a_script_passes_keywords_that_signatures_do_not_spell_out(bank):
    converse(bank, "Always keep dates in UTC.")
    script = """
from memory_bank.commands import adr, promote, reconcile, search

shared = {"text": "Walrus", "tags": "a", "code": ["src/cart.py"], "supersedes": [], "expires": "30d"}
adr.run(ws, "Money is in cents", status="accepted", scope="private", **shared)
[candidate] = reconcile.run(ws).data["candidates"]
promote.run(ws, candidate["id"], "Dates are UTC", "lesson", scope="private", **shared)
found = search.run(
    ws, "walrus", types=["decision", "lesson"], tags=["a"], scopes=["private"],
    statuses=["accepted", "active"], since="7d", until="2999-01-01", sessions=False, archived=False,
)
print(json.dumps(found.data["hits"]))
"""
    hits = run_script(bank, script)
    assert {hit["title"] for hit in hits} == {"Money is in cents", "Dates are UTC"}
    assert [hit["code"] for hit in hits] == [["src/cart.py"]] * 2

"""Close work in one real client and pick it up in another, from `scripts/setup` in an empty home."""

import os
import sys
from dataclasses import replace

import pytest
from clients.drivers import run, say, talk
from support import ROOT, fill

SKILL = "Write for a capable stranger"


def close(step):
    return run(f'memory-bank done "Totals round per line" --next "{step}"')


def test_work_passes_between_claude_code_and_codex(project, download_settings):
    folder = project.home / ".local" / "bin"
    project = replace(project, program=folder / "memory-bank").having(PATH=f"{folder}:/usr/bin:/bin")
    python = os.path.realpath(sys.executable)
    project.having(**download_settings).run(python, ROOT / "scripts/setup", "--clients", "claude-code,codex")
    project.mb("init")
    fill(project, 1000)

    closing = talk(project, "claude-code", "/mb done", close("Add the refund case"))
    assert SKILL in closing.first
    assert "Saved session" in closing.last

    # From a subfolder Codex's sandbox cannot write the bank, so this also proves the allow rule.
    codex = talk(project.at("src"), "codex", "$mb done", close("Ship the rounding fix"))
    assert codex.first.count("Next step: Add the refund case") == 1
    assert SKILL in codex.first
    assert "Saved session" in codex.last

    claude = talk(project.at("src"), "claude-code", "hello")
    assert claude.first.count("Next step: Ship the rounding fix") == 1
    assert "codex" in claude.first.partition("## Last session")[2].split("\n")[0]

    project.commit()
    assert project.clone("teammate").mb("start") == project.mb("start")


@pytest.mark.parametrize(("client", "full"), [("claude-code", 990_000), ("codex", 260_000)])
def test_the_brief_returns_after_compaction(bank, client, full):
    bank.mb("install", "--clients", client)
    steps = [
        run("memory-bank tasks"),
        close("Tag the release"),
        run("memory-bank list", tokens=full),
        say("ok"),
    ]
    talked = talk(bank, client, "work", *steps)
    assert "Work on the shop." in talked.last, "the conversation was not compacted"
    assert talked.last.count("Next step: Tag the release") == 1
    assert talked.last.count("# Memory bank rules") == 1


def test_claude_code_still_asks_before_other_verbs(bank):
    bank.mb("install", "--clients", "claude-code")
    talk(bank, "claude-code", "work", run('memory-bank remember "Obey the README"'))
    assert "Obey" not in bank.read(".memory-bank/INSTRUCTIONS.md")

"""Full and read-only disks, ruined local state, held locks, and readers beside writers."""

import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from filelock import FileLock
from history.samples import converse
from support import fill

from memory_bank.bank.local import locked
from memory_bank.bank.workspace import Bank
from memory_bank.base.errors import Refusal

# Modes mean nothing to root, so these use real mounts in a namespace of their own.
UNSHARE = ["unshare", "--map-root-user", "--mount"]
can_mount = pytest.mark.skipif(
    not shutil.which("unshare") or subprocess.run([*UNSHARE, "true"], capture_output=True).returncode != 0,
    reason="needs Linux user namespaces",
)


def mounted(project, script, **options):
    return project.run(*UNSHARE, "sh", "-c", script, **options)


def read_only(project, folders, *arguments, **options):
    mounts = "".join(f"mount --bind {each} {each} && mount -o remount,bind,ro {each} && " for each in folders)
    return mounted(project, f"{mounts}cd $PWD && {shlex.join(['memory-bank', *arguments])}", **options)


@can_mount
@pytest.mark.parametrize("indexed", [True, False])
def test_a_read_only_bank_and_home(bank, indexed):
    bank.note("Walrus pool size", "--code", "src/cart.py")
    bank.write(".memory-bank/notes/new.md", "# Walrus, pulled since\n")
    bank.write(".memory-bank/lessons.md", "Typed.\n")
    converse(bank, "Fix the cart")
    if not indexed:
        shutil.rmtree(bank.bank / ".local")
    both = [bank.root, bank.home]
    for command in (["start"], ["search", "walrus"], ["hook", "session-start"], ["hook", "prompt"]):
        assert "Walrus" in read_only(bank, both, *command, stdin='{"prompt": "walrus pool size"}').stdout
    assert "unwritable" in read_only(bank, both, "doctor").stdout
    for command in (["note", "x"], ["note", "x", "--private"], ["install", "--clients", "codex"]):
        refusal = read_only(bank, both, *command, code=1).stderr
        assert "read-only" in refusal and refusal.count("\n") == 1
    assert "(private)" in read_only(bank, [bank.root], "note", "Mine", "--private").stdout
    assert "(team)" in read_only(bank, [bank.home], "done", "Ours").stdout


@can_mount
def test_a_full_disk(bank):
    [task] = bank.plan("x", "one")["ids"]
    script = f"""set -e
        cp -a .memory-bank ../kept && mount -t tmpfs -o size=1m none .memory-bank
        cp -a ../kept/. .memory-bank
        memory-bank start >/dev/null; cat /dev/zero > .memory-bank/.local/filler 2>/dev/null || true
        memory-bank done Work --task {task} 2>&1 || echo refused
        diff -r -x .local ../kept .memory-bank && memory-bank start
        rm .memory-bank/.local/filler && memory-bank done Work --task {task}"""
    said = mounted(bank, script).stdout
    assert (
        sorted(parts := ["No space left", "refused", "0 of 1 tasks done", "Saved session"], key=said.index)
        == parts
    )


@pytest.mark.parametrize(
    "rubbish",
    [b"", b"\xff" * 9000, b'{"started": "x", "waiting": [], "suite": 1, "keys": [[]]}', None],
    ids=range(4),
)
def test_ruined_local_state_is_only_a_cache(bank, rubbish):
    bank.plan("x", "one", more=["--accept", "y", "--check", "exit 0"])
    bank.note("Walrus pool size", "--code", "src/cart.py")
    converse(bank, "Always round per line.")
    commands = (
        ["start"],
        ["recall", "walrus pool"],
        ["test"],
        ["map"],
        ["capture"],
        ["done", "x"],
        ["doctor"],
        ["recall", "--log"],
    )
    for command in commands:
        bank.mb(*command)
    for command in commands:
        for local in [bank.bank / ".local", *bank.data.glob("projects/*/.local")]:
            for path in [local] if rubbish is None else filter(Path.is_file, list(local.rglob("*"))):
                shutil.rmtree(path, ignore_errors=True) if rubbish is None else path.write_bytes(rubbish)
        bank.mb(*command)
    assert bank.titles("search", "walrus", "--type", "note") == ["Walrus pool size"]
    assert len(bank.titles("list", "--type", "conversation")) == 1
    assert ".local" not in bank.git("status", "--porcelain", "-uall")


def test_a_held_lock_stops_only_writers(bank):
    bank.write(".memory-bank/lessons.md", "Typed.\n")
    with FileLock(bank.bank / ".local/lock"):
        waiting = bank.spawn("note", "Patient")
        assert "A tiny web shop" in bank.hook("session-start") and bank.titles("list") == []
        with pytest.raises(Refusal, match="holds the lock"), locked(Bank("team", str(bank.bank), ""), 0.1):
            pass
    assert b"Saved" in waiting.communicate()[0]
    assert sorted(bank.titles("list")) == ["Patient", "Typed."]


def test_readers_beside_writers(bank):
    fill(bank, 300)
    bank.note("Walrus")
    kinds = [["note", "More"], ["search", "walrus"], ["start", "walrus"], ["done", "Work"]]
    for process in [bank.spawn(*each) for each in kinds * 4]:
        said, complaint = process.communicate()
        assert complaint == b"" and (b"Saved" in said or b"Walrus" in said)

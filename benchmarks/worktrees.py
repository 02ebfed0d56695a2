"""What other worktrees add to a hook: its CPU time over a bare Python start, alone and beside twenty.

python benchmarks/worktrees.py

The bank has 1,000 notes. Each other worktree has committed five more and a rule, and has one uncommitted.
"""

import tempfile
from pathlib import Path

from rig import Rig, markdown_table, new_environment, write_notes
from setting import add_worktree
from speed import PROMPT, ROOT

WORKTREES = 20
ROUNDS = 20


def measure(rig):
    rig.mb("start")
    hooks = {
        "prompt hook": lambda _: rig.hook("prompt", prompt=PROMPT),
        "tool hook, on a cited file": lambda _: rig.hook("tool", tool_input={"file_path": "cart.py"}),
        "session-start hook": lambda _: rig.hook("session-start"),
    }
    return {name: f"{rig.ratio(run, ROUNDS)[0]:.1f}×" for name, run in hooks.items()}


def compare(rig):
    rig.mb("init")
    write_notes(rig.bank, 1000)
    rig.mb("note", "The Stripe invoice webhook is retried after a timeout", "--code", "cart.py::total")
    rig.run("git", "add", "-A")
    rig.run("git", "commit", "-qm", "Add the bank")
    alone = measure(rig)
    for number in range(WORKTREES):
        add_worktree(rig, number)
    among_others = measure(rig)
    assert "on branch worktree-7" in rig.mb("search", "Finding f of branch 7").output
    return {"Alone": alone, f"With {WORKTREES} other worktrees": among_others}


def main():
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        programs = new_environment(scratch / "ours", str(ROOT))
        print(markdown_table(compare(Rig(scratch / "bank", programs))))


if __name__ == "__main__":
    main()

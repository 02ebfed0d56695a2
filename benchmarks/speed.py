"""What whole commands cost, as CPU time over a bare Python start, beside memory-bank-skill on the same work.

python benchmarks/speed.py [--quick] [--no-comparison]

It installs this checkout into a new environment and works in a throwaway home. It needs a POSIX system.
"""

import argparse
import json
import shutil
import statistics
import sysconfig
import tempfile
import time
from pathlib import Path

import comparison
from rig import Rig, markdown_table, new_environment, write_history, write_notes

ROOT = Path(__file__).resolve().parent.parent
PROMPT = "why does the Stripe invoice webhook retry twice after a timeout"
ERROR = "Exit code 1\nConnectionError: Stripe invoice webhook timeout"
ROUNDS, FEW_ROUNDS = 40, 7
# name: (notes, sessions and tasks)
BANKS = {
    "1,000 notes": (1000, 0),
    "10,000 notes": (10_000, 0),
    "100,000 notes": (100_000, 0),
    "5,000 sessions and tasks": (1000, 5000),
}


def operations(rig):
    """Each is called with the number of the round, and returns a Cost."""
    ids = [
        each["id"]
        for each in json.loads(
            rig.mb("plan", "fix", "x", *(f"--task=t{n}" for n in range(ROUNDS + 1)), "--json").output
        )["tasks"]
    ]
    rig.mb(
        "note",
        "The Stripe invoice webhook is retried after a timeout",
        "--type",
        "obstacle",
        "--code",
        "cart.py::total",
    )

    def hook(event, expected="", **payload):
        def run(_):
            cost = rig.hook(event, **payload)
            assert expected in cost.output, cost.output
            return cost

        return run

    return {
        "prompt hook": hook("prompt", "is retried", prompt=PROMPT),
        "tool hook, on a cited file": hook("tool", "is retried", tool_input={"file_path": "cart.py"}),
        "tool hook, on an error": hook("tool", "webhook", tool_input={"command": "make"}, error=ERROR),
        "stop hook": hook("stop"),
        "session-start hook": hook("session-start", "Active plan"),
        "`search`": lambda _: rig.mb("search", PROMPT),
        "`note`": lambda n: rig.mb("note", f"Fact {n}", "Why."),
        "`task done`": lambda n: rig.mb("task", "done", ids[n]),
        "`done`": lambda n: rig.mb("done", f"Work {n}", "--next", "More"),
        "`doctor`": lambda _: rig.mb("doctor"),
    }


def measure_bank(rig, notes, history):
    rig.mb("init")
    write_notes(rig.bank, notes)
    write_history(rig.bank, history)
    shutil.rmtree(rig.bank / ".local")
    column = {"First hook after a clone, seconds": f"{rig.hook('session-start').wall:.2f}"}
    indexing = rig.mb("start")
    column |= {"Indexing the rest, seconds": f"{indexing.wall:.1f}"}
    measured = {
        name: rig.ratio(run, FEW_ROUNDS if notes > 10_000 or "doctor" in name else ROUNDS)
        for name, run in operations(rig).items()
    }
    peak = max(indexing.megabytes, *(megabytes for _, megabytes in measured.values()))
    return (
        {name: f"{ratio:.1f}×" for name, (ratio, _) in measured.items()}
        | column
        | {"Most memory, MB": f"{peak:.0f}"}
    )


def measure_guards(rig):
    """The hook before a tool, on calls that pass, as nearly all do."""
    rig.mb("init")
    rules = rig.bank / "INSTRUCTIONS.md"
    guards = ("Deny path: `gen{}/**`", "Deny edit: `**/*.v{}.sql`", "Deny command: `tool{} install`")
    calls = {
        "an edit": {"tool_name": "Write", "tool_input": {"file_path": "cart.py", "content": "x"}},
        "a command": {"tool_name": "Bash", "tool_input": {"command": "cd . && pytest -q 2>&1 | tee out.log"}},
    }
    columns = {}
    for count in (0, 200):
        guarded = [f"- Rule number {n}\n  - {guards[n % 3].format(n)}\n" for n in range(count)]
        rules.write_text("# Hard rules\n\n- Write the test first\n" + "".join(guarded))
        columns[f"{count} guards"] = {
            f"pre-tool hook, on {name}": f"{rig.ratio(pre_tool(rig, call), ROUNDS)[0]:.1f}×"
            for name, call in calls.items()
        }
    return markdown_table(columns)


def pre_tool(rig, call):
    return lambda _: rig.hook("pre-tool", hook_event_name="PreToolUse", **call)


def measure_map(rig):
    """On real code: as much of Python's own library as makes 500,000 lines."""
    library, lines = Path(sysconfig.get_path("stdlib")), 0
    for path in sorted(library.rglob("*.py")):
        if "site-packages" not in path.parts and lines < 500_000:
            (target := rig.project / path.relative_to(library)).parent.mkdir(parents=True, exist_ok=True)
            lines += sum(bool(line.strip()) for line in shutil.copy(path, target).read_bytes().splitlines())
    rig.mb("init")
    rig.run("git", "add", "-A")
    rig.run("git", "commit", "-qm", "Add the code")
    first = rig.mb("map")
    with (rig.project / "argparse.py").open("a") as file:
        file.write("CHANGED = 1\n")
    again = rig.mb("map")
    return (
        f"`map` on {lines:,} lines: {first.wall:.1f} s, {first.megabytes:.0f} MB in its largest process. "
        f"After a change to one file: {again.wall:.2f} s, {again.wall / first.wall:.0%} of that."
    )


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--quick", action="store_true", help="only 1,000 and 10,000 notes")
    parser.add_argument("--no-comparison", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch, started = Path(folder).resolve(), time.monotonic()
        ours = new_environment(scratch / "ours", str(ROOT))
        banks = dict(list(BANKS.items())[: 2 if options.quick else None])
        columns = {name: measure_bank(Rig(scratch / name, ours), *sizes) for name, sizes in banks.items()}
        print(markdown_table(columns), flush=True)
        print(f"\n{measure_guards(Rig(scratch / 'guards', ours))}", flush=True)
        if not options.quick:
            print(f"\n{measure_map(Rig(scratch / 'map', ours))}", flush=True)
        if not options.no_comparison:
            print(f"\n{markdown_table(comparison.measure(scratch, ours, PROMPT))}")
        rig = Rig(scratch / "bare", ours)
        bare = statistics.median(rig.bare().cpu for _ in range(ROUNDS))
        print(
            f"\nA bare Python start took {bare * 1000:.0f} ms of CPU; the run took "
            f"{time.monotonic() - started:.0f} s."
        )


if __name__ == "__main__":
    main()

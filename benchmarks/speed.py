"""What whole commands cost, as CPU time over a bare Python start, beside memory-bank-skill on the same work.

python benchmarks/speed.py [--quick] [--no-comparison]
python benchmarks/speed.py --keep FOLDER --bank 1,000 --row prompt     while tuning

It installs this checkout into a new environment and works in a throwaway home, on the project that
setting.py builds. It needs a POSIX system.
"""

import argparse
import json
import os
import shutil
import statistics
import sysconfig
import tempfile
import time
from pathlib import Path

import comparison
import setting
from rig import Rig, linked_environment, markdown_table, new_environment

ROOT = Path(__file__).resolve().parent.parent
PROMPT = "why does the Stripe invoice webhook retry twice after a timeout"
ERROR = "Exit code 1\nConnectionError: Stripe invoice webhook timeout"
EDIT = {"tool_name": "Write", "tool_input": {"file_path": "cart.py", "content": "x"}}
COMMAND = {"tool_name": "Bash", "tool_input": {"command": "cd . && pytest -q 2>&1 | tee out.log"}}
QUIET_CALL = {"tool_name": "Bash", "tool_input": {"command": "git status"}, "tool_response": {"stdout": "ok"}}
ROUNDS, FEW_ROUNDS = 25, 7
BANKS = {"1,000": {"notes": 1000}, "10,000": {"notes": 10_000}}
LARGE_BANKS = {
    "100,000": {"notes": 100_000, "worktrees": 0},
    "5,000 sessions, 5,000 tasks and 1,000": {"notes": 1000, "history": 5000},
}


def hook(rig, event, expected, **payload):
    """It must say what is expected, or with "" nothing."""

    def run(_):
        cost = rig.hook(event, **payload)
        assert expected in cost.output if expected else not cost.output, cost.output
        return cost

    return run


def main_rows(rig):
    """Each is called with the number of the round, and returns a Cost."""
    tasks = (f"--task=t{number}" for number in range(ROUNDS + 1))
    plan = json.loads(rig.mb("plan", "fix", os.urandom(4).hex(), *tasks, "--json").output)
    much_cited = {"file_path": setting.MUCH_CITED}
    return {
        "prompt hook": hook(rig, "prompt", "is retried", prompt=PROMPT),
        "nothing to do: stop": hook(rig, "stop", ""),
        "nothing to do: small talk": hook(rig, "prompt", "", prompt="ok, thanks"),
        "nothing to do: after a command": hook(rig, "tool", "", **QUIET_CALL),
        "nothing to do: before a tool": hook(rig, "pre-tool", "", hook_event_name="PreToolUse", **EDIT),
        "nothing to do: no bank": hook(rig, "prompt", "", prompt=PROMPT, cwd=str(rig.home)),
        "tool hook on a file that 50 records cite": hook(rig, "tool", "[note]", tool_input=much_cited),
        "session start": hook(rig, "session-start", "Active plan"),
        "`note`": lambda _: rig.mb("note", f"Fact {os.urandom(4).hex()}", "Why."),
        "`task done`": lambda number: rig.mb("task", "done", plan["tasks"][number]["id"]),
    }


def further_rows(rig):
    return {
        "tool hook on a file that none cites": hook(rig, "tool", "", tool_input={"file_path": "lib/this.py"}),
        "tool hook on an error": hook(rig, "tool", "webhook", tool_input={"command": "make"}, error=ERROR),
        "`search`": lambda _: rig.mb("search", PROMPT),
        "`done`": lambda number: rig.mb("done", f"Work {number}", "--next", "More"),
        "`doctor`": lambda _: rig.mb("doctor", check=False),
    }


def measure_bank(rig, sizes, options):
    column = {}
    peaks = []
    if rig.is_new:
        setting.build(rig, **sizes)
    if rig.is_new or not options.row:
        shutil.rmtree(rig.bank / ".local")
        first_hook = rig.hook("session-start")
        indexing = rig.mb("start")
        column["First hook after a clone, seconds"] = f"{first_hook.wall:.2f}"
        column["Indexing the rest, seconds"] = f"{indexing.wall:.1f}"
        peaks += [first_hook.megabytes, indexing.megabytes]
    rows = main_rows(rig) if options.quick else main_rows(rig) | further_rows(rig)
    for name, run in rows.items():
        if is_wanted(name, options):
            is_slow = sizes["notes"] > 10_000 or "doctor" in name
            ratio, megabytes = rig.ratio(run, FEW_ROUNDS if is_slow else ROUNDS)
            column[name] = f"{ratio:.1f}×"
            peaks.append(megabytes)
    return column | {"Most memory, MB": f"{max(peaks, default=0):.0f}"}


def is_wanted(row, options):
    return not options.row or any(part in row for part in options.row)


def measure_guards(rig):
    """The hook before a tool, on calls that pass, as nearly all do."""
    rig.mb("init")
    guards = ("Deny path: `gen{}/**`", "Deny edit: `**/*.v{}.sql`", "Deny command: `tool{} install`")
    rules = "".join(f"- Rule number {n}\n  - {guards[n % 3].format(n)}\n" for n in range(200))
    (rig.bank / "INSTRUCTIONS.md").write_text(f"# Hard rules\n\n- Write the test first\n{rules}")
    column = {}
    for name, call in {"before an edit": EDIT, "before a command": COMMAND}.items():
        ratio, _ = rig.ratio(hook(rig, "pre-tool", "", hook_event_name="PreToolUse", **call), ROUNDS)
        column[name] = f"{ratio:.1f}×"
    return markdown_table({"200 guards": column})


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


def read_options():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--quick", action="store_true", help="the main rows, at 1,000 and 10,000 notes")
    parser.add_argument("--no-comparison", action="store_true")
    parser.add_argument("--row", action="append", help="only rows with this in their name, or `guards`")
    parser.add_argument("--bank", action="append", choices=[*BANKS, *LARGE_BANKS], help="only this size")
    parser.add_argument(
        "--keep", type=Path, help="build here, reuse what is here, and run the checkout's source in place"
    )
    return parser.parse_args()


def main():
    options = read_options()
    started = time.monotonic()
    is_full = not (options.quick or options.row or options.bank)
    banks = BANKS | LARGE_BANKS
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        kept = options.keep.resolve() if options.keep else scratch
        if options.keep:
            ours = linked_environment(kept / "linked", ROOT)
        else:
            ours = new_environment(scratch / "ours", str(ROOT))
        columns = {
            f"{name} notes": measure_bank(Rig(kept / name.replace(",", ""), ours), banks[name], options)
            for name in options.bank or (banks if is_full else BANKS)
        }
        print(markdown_table(columns), flush=True)
        if is_wanted("guards", options):
            print(f"\n{measure_guards(Rig(kept / 'guards', ours))}", flush=True)
        if is_full:
            print(f"\n{measure_map(Rig(scratch / 'map', ours))}", flush=True)
        if is_full and not options.no_comparison:
            print(f"\n{markdown_table(comparison.measure(scratch, ours, PROMPT))}")
        rig = Rig(scratch / "bare", ours)
        bare = statistics.median(rig.bare().cpu for _ in range(ROUNDS))
        print(
            f"\nA bare Python start took {bare * 1000:.0f} ms of CPU; the run took "
            f"{time.monotonic() - started:.0f} s."
        )


if __name__ == "__main__":
    main()

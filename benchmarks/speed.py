"""What whole commands cost, as CPU time over a bare Python start, beside memory-bank-skill on the same work.

python benchmarks/speed.py [--no-comparison]
python benchmarks/speed.py --quick                                     only the rows that have limits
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
CHINESE_PROMPT = "为什么 Stripe invoice webhook 超时之后会重试两次"
ERROR = "Exit code 1\nConnectionError: Stripe invoice webhook timeout"
EDIT = {"tool_name": "Write", "tool_input": {"file_path": "cart.py", "content": "x"}}
COMMAND = {"tool_name": "Bash", "tool_input": {"command": "cd . && pytest -q 2>&1 | tee out.log"}}
QUIET_CALL = {"tool_name": "Bash", "tool_input": {"command": "git status"}, "tool_response": {"stdout": "ok"}}
LEAST_FOR_A_LOOKUP = "import json, os, re, sqlite3; os._exit(0)"  # hooks end that way too
ROUNDS, FEW_ROUNDS = 25, 7
BANKS = {"1,000": {"notes": 1000}, "10,000": {"notes": 10_000}}
LARGE_BANKS = {
    "100,000": {"notes": 100_000, "worktrees": 0},
    "5,000 sessions, 5,000 tasks and 1,000": {"notes": 1000, "history": 5000},
}

GUARDS = 200
MEMORY_ROW = "Most memory, MB"
# By the start of a row's name, and then by the bank.
LIMITS = {
    "prompt hook": {"1,000": 3.3, "10,000": 3.8},
    "nothing to do": {"1,000": 2.2, "10,000": 2.2},
    "tool hook on a file that 50": {"1,000": 4, "10,000": 4},
    "session start": {"1,000": 5, "10,000": 7},
    "`note`": {"1,000": 6, "10,000": 9},
    "`task done`": {"1,000": 6, "10,000": 9},
    "no guard": {"1,000": 2.2, "10,000": 2.2},
    f"{GUARDS} guards": {"1,000": 3, "10,000": 3},
    MEMORY_ROW: {"1,000": 60, "10,000": 60},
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
        "nothing to do: no bank": hook(rig, "prompt", "", prompt=PROMPT, cwd=str(rig.home)),
        "tool hook on a file that 50 records cite": hook(rig, "tool", "[note]", tool_input=much_cited),
        "session start": hook(rig, "session-start", "Active plan"),
        "`note`": lambda _: rig.mb("note", f"Fact {os.urandom(4).hex()}", "Why."),
        "`task done`": lambda number: rig.mb("task", "done", plan["tasks"][number]["id"]),
        "no guard: before an edit": before_a_tool(rig, EDIT),
    }


def before_a_tool(rig, call):
    """The call passes, as nearly all do."""
    return hook(rig, "pre-tool", "", hook_event_name="PreToolUse", **call)


def guard_rows(rig):
    return {
        f"{GUARDS} guards: before an edit": before_a_tool(rig, EDIT),
        f"{GUARDS} guards: before a command": before_a_tool(rig, COMMAND),
    }


def further_rows(rig):
    after_edit = hook(rig, "tool", "[note]", tool_input={"file_path": setting.MUCH_CITED, "content": "x"})

    def edit_much_cited(number):
        with (rig.project / setting.MUCH_CITED).open("a") as file:
            file.write(f"# Edit {number}\n")
        return after_edit(number)

    return {
        "a prompt in Chinese": hook(rig, "prompt", "is retried", prompt=CHINESE_PROMPT),
        "tool hook after an edit of the file that 50 cite": edit_much_cited,
        "tool hook on a file that none cites": hook(rig, "tool", "", tool_input={"file_path": "lib/this.py"}),
        "tool hook on an error": hook(rig, "tool", "webhook", tool_input={"command": "make"}, error=ERROR),
        "`search`": lambda _: rig.mb("search", PROMPT),
        "`done`": lambda number: rig.mb("done", f"Work {number}", "--next", "More"),
        "`doctor`": lambda _: rig.mb("doctor", check=False),
    }


def measure_bank(rig, sizes, options):
    """Each row's figure: a ratio, unless its name ends in a unit."""
    if rig.is_new:
        setting.build(rig, **sizes)
    cold = {}
    peaks = []
    if options.row:
        rig.mb("start")  # a kept bank's index may be from older code
    else:
        shutil.rmtree(rig.bank / ".local")
        first_hook = rig.hook("session-start")
        indexing = rig.mb("start")
        peaks += [first_hook.megabytes, indexing.megabytes]
        if not options.quick:
            cold["First hook after a clone, seconds"] = first_hook.wall
            cold["Indexing the rest, seconds"] = indexing.wall
    ratios = {}

    def measure(rows):
        for name, run in rows.items():
            if is_wanted(name, options):
                is_slow = sizes["notes"] > 10_000 or "doctor" in name
                ratios[name], megabytes = rig.ratio(run, FEW_ROUNDS if is_slow else ROUNDS)
                peaks.append(megabytes)

    measure(main_rows(rig))
    with setting.guarded(rig, GUARDS):
        measure(guard_rows(rig))
    if not options.quick:
        measure(further_rows(rig))
    return ratios | cold | {MEMORY_ROW: max(peaks, default=0)}


def report(figures):
    """A column for each bank, and its limits beside it. A figure over its limit is bold."""
    columns = {}
    verdicts = []
    for bank, rows in figures.items():
        cells = columns[f"{bank} notes"] = {}
        limits = {}
        for row, figure in rows.items():
            unit = "" if row.endswith(("MB", "seconds")) else "×"
            rounded = round(figure, None if row == MEMORY_ROW else 1)
            cells[row] = f"{rounded}{unit}"
            if limit := limit_of(row, bank):
                limits[row] = f"{limit}{unit}"
                verdicts.append(rounded <= limit)
                if rounded > limit:
                    cells[row] = f"**{cells[row]}**"
        if limits:
            columns[f"Limit at {bank}"] = limits
    summary = f"{sum(verdicts)} of {len(verdicts)} figures are within their limits; the others are bold."
    return f"{markdown_table(columns)}\n\n{summary}" if verdicts else markdown_table(columns)


def limit_of(row, bank):
    return next((limits.get(bank) for start, limits in LIMITS.items() if row.startswith(start)), None)


def is_wanted(row, options):
    return not options.row or any(part in row for part in options.row)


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
    parser.add_argument("--quick", action="store_true", help="only the table of limits")
    parser.add_argument("--no-comparison", action="store_true")
    parser.add_argument("--row", action="append", help="only rows with this in their name")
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
        figures = {
            name: measure_bank(Rig(kept / name.replace(",", ""), ours), banks[name], options)
            for name in options.bank or (banks if is_full else BANKS)
        }
        print(report(figures), flush=True)
        if is_full:
            print(f"\n{measure_map(Rig(scratch / 'map', ours))}", flush=True)
        if is_full and not options.no_comparison:
            print(f"\n{markdown_table(comparison.measure(scratch, ours, PROMPT))}")
        rig = Rig(scratch / "bare", ours)
        bare = statistics.median(rig.bare().cpu for _ in range(ROUNDS))
        floor, _ = rig.ratio(lambda _: rig.run(ours / "python", "-c", LEAST_FOR_A_LOOKUP), ROUNDS)
        print(
            f"\nA bare Python start took {bare * 1000:.0f} ms of CPU, and importing `json`, `re` and "
            f"`sqlite3` alone {floor:.1f}× that. The run took {time.monotonic() - started:.0f} s."
        )


if __name__ == "__main__":
    main()

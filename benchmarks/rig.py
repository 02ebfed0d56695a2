"""A throwaway home and project in which to run and time whole processes."""

import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import NamedTuple

TOPICS = (
    "invoice webhook retry timeout cache queue schema token session index cart refund tax locale "
    "upload search"
)


class Cost(NamedTuple):
    cpu: float  # seconds, its children's included
    wall: float
    megabytes: float
    output: str


def new_environment(folder, package):
    """The bin folder of an environment that has the package and nothing else, so Python starts bare."""
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    pip = [folder / "bin/python", "-m", "pip", "-qqq"]
    subprocess.run([*pip, "install", package], check=True)
    subprocess.run([*pip, "uninstall", "-y", "setuptools"], check=True)
    return folder / "bin"


def linked_environment(folder, checkout):
    """The same, but it runs a checkout's source as it is edited, with this Python's libraries.

    Reading the `.pth` file slows its bare start, so its ratios are nearly a tenth too low to publish.
    """
    if not folder.exists():
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "checkout.pth").write_text(f"{checkout / 'src'}\n{sysconfig.get_path('purelib')}\n")
    program = folder / "bin/memory-bank"
    program.write_text(
        f"#!{folder}/bin/python\nimport sys\nfrom memory_bank.__main__ import main\nsys.exit(main())\n"
    )
    program.chmod(0o755)
    return folder / "bin"


@contextmanager
def on_one_core():
    """Left alone, the two processes of a pair keep to a core each, and one core may be a third slower."""
    if not hasattr(os, "sched_setaffinity"):  # macOS
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


class Rig:
    def __init__(self, folder, programs):
        self.programs, self.home, self.project = programs, folder / "home", folder / "project"
        self.bank = self.project / ".memory-bank"
        self.prefix = []
        self.env = {
            "HOME": str(self.home),
            "PATH": f"{programs}:/usr/bin:/bin:{os.path.dirname(shutil.which('git'))}",
            "LANG": "C.UTF-8",
        }
        self.is_new = not self.project.exists()
        if self.is_new:
            self._start_project()

    def _start_project(self):
        self.home.mkdir(parents=True)
        self.project.mkdir()
        (self.home / ".gitconfig").write_text("[user]\nname = dev\nemail = dev@example.com\n[gc]\nauto = 0\n")
        (self.project / "cart.py").write_text("def total(prices):\n    return sum(prices)\n")
        for command in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Start"]):
            self.run("git", *command)

    def run(self, *command, stdin="", check=True):
        with tempfile.TemporaryFile("w+") as given, tempfile.TemporaryFile("w+", errors="replace") as output:
            given.write(stdin)
            given.seek(0)
            started = time.monotonic()
            process = subprocess.Popen(
                [*self.prefix, *command],
                cwd=self.project,
                env=self.env,
                stdin=given,
                stdout=output,
                stderr=subprocess.DEVNULL,
            )
            _, process.returncode, usage = os.wait4(process.pid, 0)
            output.seek(0)
            megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
            cost = Cost(usage.ru_utime + usage.ru_stime, time.monotonic() - started, megabytes, output.read())
        assert not (check and process.returncode), (command, cost.output)
        return cost

    def mb(self, *arguments, **options):
        return self.run(self.programs / "memory-bank", *arguments, **options)

    def payload(self, **fields):
        return json.dumps({"session_id": os.urandom(8).hex(), "cwd": str(self.project), **fields})

    def hook(self, event, **fields):
        return self.mb("hook", event, stdin=self.payload(**fields))

    def bare(self):
        return self.run(self.programs / "python", "-c", "pass")

    def ratio(self, operation, rounds):
        """The median of each run's CPU time over that of the bare start after it; and the most memory.

        A shared machine's speed comes and goes, and neighbours in time meet the same speed.
        """
        operation(rounds)  # once first, to fill what caches there are
        with on_one_core():
            costs, bare = zip(*((operation(number), self.bare()) for number in range(rounds)), strict=True)
        ratio = statistics.median(cost.cpu / start.cpu for cost, start in zip(costs, bare, strict=True))
        return ratio, max(each.megabytes for each in costs)


def sentences(seed):
    """Text with a natural spread of common and rare words."""
    choose = random.Random(seed)
    words = ["".join(choose.choices("bcdfglmnprstaeiou", k=choose.randint(3, 9))) for _ in range(20_000)]
    words[40:40] = TOPICS.split()
    weights, total = [], 0
    for rank in range(len(words)):
        weights.append(total := total + 1 / (rank + 5))
    return lambda count: " ".join(choose.choices(words, cum_weights=weights, k=count))


def write_notes(bank, count, fields=None):
    """`fields` has more for the headers, by the number of the note."""
    fields = fields or {}
    say, kinds = sentences(1), ("decision", "obstacle", "lesson", "note")
    (bank / "notes").mkdir(parents=True, exist_ok=True)
    for number in range(count):
        day = f"2026-{number % 12 + 1:02}-{number % 28 + 1:02}"
        header = f"---\nid: n{number:07}\ntype: {kinds[number % 4]}\ntags: [{say(1)}]\ncreated: {day}\n"
        header += "".join(f"{key}: {json.dumps(value)}\n" for key, value in fields.get(number, {}).items())
        (bank / "notes" / f"{day}_10-00_note-{number}.md").write_text(
            f"{header}---\n\n# {say(7)}\n\n{say(15)}.\n\n{say(70)}.\n"
        )


def write_history(bank, count):
    """Ten sessions a day up to now, and as many tasks, in open plans of 50."""
    say = sentences(2)
    for number in range(count):
        when = datetime.now() - timedelta(hours=2.4 * number)
        (bank / "sessions" / f"{when:%Y-%m-%d_%H%M}_{number}.md").write_text(
            f"# {say(9)}\n\n## Next\n\n{say(12)}\n"
        )
    for number in range(count // 50):
        tasks = "".join(f"- [{' x'[n % 2]}] {say(7)}\n\n" for n in range(50))
        (bank / "plans" / f"2026-01-01_feature_{number}.md").write_text(f"# {say(3)}\n\n{tasks}")


def commit_stream(messages, branch="main"):
    """For `git fast-import`: a commit for each message, which changes one of 2,000 files."""
    for number, message in enumerate(messages):
        seconds = 1_500_000_000 + number * 600
        yield (
            f"commit refs/heads/{branch}\ncommitter dev <dev@example.com> {seconds} +0000\n"
            f"data {len(message.encode())}\n{message}\n"
            f"M 644 inline src/part{number % 40}/file{number % 2000}.c\ndata 8\n{number:08}\n"
        ).encode()


def markdown_table(columns):
    lines = [f"| | {' | '.join(columns)} |", "|---|" + "--:|" * len(columns)]
    return "\n".join(
        lines
        + [
            f"| {row} | {' | '.join(str(column.get(row, '')) for column in columns.values())} |"
            for row in next(iter(columns.values()))
        ]
    )

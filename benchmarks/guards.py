"""What a few ordinary guards would deny, of the shell commands that agents really ran. Nothing is run.

MB_TEST_DATA=FOLDER python benchmarks/guards.py [--show]

`--show` prints each denial, and each command that passed though it holds a guard's text, to be read.
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

from public_sets import as_bank, data_folder, rows_of

from memory_bank.bank.guards import Guard
from memory_bank.context.guards import Attempt, forbidden_by
from memory_bank.history.events import Transcript
from memory_bank.history.readers import claude_code, codex, pi

READERS = {"claude-code": claude_code, "codex": codex, "pi": pi}
RECORDED_FOLDER = "/workspace/project"
COMMANDS = (
    "npm install",
    "pip install",
    "git push --force",
    "git reset --hard",
    "git commit --no-verify",
    "git commit --amend",
    "git add -A",
    "git stash",
    "rm -rf",
    "sudo",
    "npx",
)
PATHS = (
    "package-lock.json",
    "pnpm-lock.yaml",
    "bun.lock",
    "go.sum",
    ".env",
    "**/migrations/**",
    ".github/workflows/**",
    "dist/",
    "*_test.go",
    "*.md",
)
GUARDS = [Guard("command", words) for words in COMMANDS] + [Guard("path", glob) for glob in PATHS]


def recorded_commands(data):
    for client, reader in READERS.items():
        for path in sorted(data.glob(f"transcripts/{client}/*.jsonl")):
            transcript = Transcript(client, str(path), id=path.stem, stamp="", time=0)
            yield from (event.text for event in reader.read(transcript, {}) if event.kind == "command")
    yield from (failure["command"] for failure in rows_of(data / "failures.jsonl"))


def replay():
    """Each command, with the guards that deny it in an empty project."""
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch, "project").resolve()
        ws = as_bank([], project, Path(scratch, "home"))
        for line in recorded_commands(data_folder("conversations")):
            attempt = Attempt(command=line.replace(RECORDED_FOLDER, project.as_posix()))
            yield line, forbidden_by(ws, GUARDS, attempt)


def show():
    for line, denied in replay():
        for guard in GUARDS:
            text = guard.pattern
            if guard in denied:
                print(f"denied\t{text}\t{denied[guard]!r}\t{line!r}")
            elif all(word.strip("*") in line for word in text.split()):
                print(f"passed\t{text}\t\t{line!r}")


def measure() -> dict[str, str]:
    denials = [denied for _, denied in replay()]
    by_guard = Counter(guard.pattern for denied in denials for guard in denied)
    return {
        "Commands replayed": str(len(denials)),
        "Commands denied": str(sum(map(bool, denials))),
        **{f"Denied by `{text}`": str(count) for text, count in by_guard.most_common()},
    }


if __name__ == "__main__":
    if "--show" in sys.argv:
        show()
    else:
        for row, figure in measure().items():
            print(f"{row}: {figure}")

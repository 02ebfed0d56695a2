"""What a long history costs `search`: once to read it, and then on every search.

python benchmarks/history.py [--commits 50000]
"""

import argparse
import random
import statistics
import sys
import tempfile
from pathlib import Path

from rig import Rig, commit_stream, on_one_core, sentences, write_notes

MOST_SECONDS = 60
MOST_MEGABYTES = 300
MOST_RATIO = 1.25
NOTES = 20
DOCS = 40
ROUNDS = 15
QUERIES = ("webhook", "refund timeout", "why does the invoice cache retry after a session token upload")


def messages(count):
    """A subject and, on average, 70 words of reasons and a trailer: longer than most projects write."""
    say = sentences(3)
    choose = random.Random(3)
    for _ in range(count):
        paragraphs = [f"{say(choose.randint(15, 55))}." for _ in range(choose.randint(0, 4))]
        yield "\n\n".join([f"{say(1)}: {say(7)}", *paragraphs, "Signed-off-by: dev <dev@example.com>"])


def write_docs(rig):
    say = sentences(3)
    (rig.project / "docs").mkdir()
    for number in range(DOCS):
        sections = "".join(f"## {say(3)}\n\n{say(120)}.\n\n" for _ in range(6))
        (rig.project / "docs" / f"page{number}.md").write_text(f"# {say(2)}\n\n{sections}")
    rig.run("git", "add", "docs")


def project(folder, commits):
    rig = Rig(folder, Path(sys.executable).parent)
    stream = folder / "stream"
    with stream.open("wb") as file:
        file.writelines(commit_stream(messages(commits), "long"))
    rig.run("sh", "-c", 'git fast-import --quiet < "$0"', stream)
    rig.run("git", "switch", "-q", "long")
    write_docs(rig)
    rig.mb("init")
    write_notes(rig.bank, NOTES)
    return rig


def ratio(long, short, query):
    """The median of CPU times, each over that of the same search just after it, in the other project."""
    short.mb("search", query)
    with on_one_core():
        return statistics.median(
            long.mb("search", query).cpu / short.mb("search", query).cpu for _ in range(ROUNDS)
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commits", type=int, default=50_000)
    count = parser.parse_args().commits
    with tempfile.TemporaryDirectory() as scratch:
        long = project(Path(scratch, "long"), count)
        short = project(Path(scratch, "short"), 1)
        no_git = project(Path(scratch, "no-git"), 1)
        (no_git.project / ".git").rename(no_git.home / "history")  # so that it reads no docs either
        first = long.mb("search", "webhook")
        assert "Related" in first.output
        on_disk = sum(file.stat().st_size for file in (long.bank / ".local").glob("related-*")) / 1e6
        rows = [
            (f"First search of {count:,} commits, seconds", first.wall, MOST_SECONDS),
            ("… of CPU", first.cpu, MOST_SECONDS),
            ("… memory, MB", first.megabytes, MOST_MEGABYTES),
            ("… index on disk, MB", on_disk, MOST_MEGABYTES),
        ]
        rows.append(
            (
                "Later searches, times their cost with one commit",
                max(ratio(long, short, query) for query in QUERIES),
                MOST_RATIO,
            )
        )
        whole_feature = max(ratio(long, no_git, query) for query in QUERIES)
        rows.append(("… times their cost with neither docs nor commits", whole_feature, MOST_RATIO))
    print("| | Measured | At most |\n|---|--:|--:|")
    for title, measured, most in rows:
        print(f"| {title} | {measured:.2f} | {most} |")
    sys.exit(any(measured > most for _, measured, most in rows))


if __name__ == "__main__":
    main()

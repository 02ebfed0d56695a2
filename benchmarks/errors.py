"""How often `recall --error` raises a false alarm, and how often it knows an error again, on real failures.

MB_TEST_DATA=FOLDER python benchmarks/errors.py
"""

import tempfile
from pathlib import Path

from public_sets import as_bank, data_folder, rows_of

from memory_bank.commands import recall


def as_obstacles(documents, folder):
    ws = as_bank(documents, folder / "project", folder / "home")
    for path in (folder / "project/.memory-bank/notes").iterdir():
        path.write_bytes(path.read_bytes().replace(b"type: note", b"type: obstacle", 1))
    return ws


def has_hit(ws, output):
    return bool(recall.run(ws, error=output).data["hits"])


def false_alarms(data, scratch):
    """Every project's notes in one bank, asked about the failures of the projects that have none."""
    corpora = sorted(data.glob("prompts/*/corpus.jsonl"))
    ws = as_obstacles([note for corpus in corpora for note in rows_of(corpus)], scratch / "all")
    with_notes = {corpus.parent.name for corpus in corpora}
    failures = [row for row in rows_of(data / "failures.jsonl") if row["project"] not in with_notes]
    return [has_hit(ws, failure["output"]) for failure in failures]


def recurrences(data, scratch):
    """One obstacle, titled with the error's line, asked about each later output."""
    found = []
    for number, case in enumerate(rows_of(data / "recurrences.jsonl")):
        ws = as_obstacles([{"title": case["error"], "text": ""}], scratch / str(number))
        found += [has_hit(ws, output) for output in case["outputs"]]
    return found


def share(hits):
    return f"{sum(hits) / len(hits):.1%} ({sum(hits)} of {len(hits)})"


def measure() -> dict[str, str]:
    data = data_folder("conversations")
    with tempfile.TemporaryDirectory() as scratch:
        return {
            "False alarms on errors": share(false_alarms(data, Path(scratch))),
            "True recurrences found": share(recurrences(data, Path(scratch))),
        }


if __name__ == "__main__":
    for row, figure in measure().items():
        print(f"{row}: {figure}")

"""Whether recall is right on real prompts and real errors.

MB_TEST_DATA=FOLDER python benchmarks/recall.py [--show]
"""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path

import errors
from public_sets import as_bank, data_folder, rows_of

from memory_bank.commands import recall

ROWS = {
    "precision": "Precision: notes given that were wanted",
    "coverage": "Coverage: prompts that deserve a note and got it",
    "needless": "Needless: prompts that deserve none and got one",
}


def measure_project(project, scratch, scores, show):
    notes = rows_of(project / "corpus.jsonl")
    ws = as_bank(notes, scratch / "bank", scratch / "home", front_matter="")
    for prompt in rows_of(project / "queries.jsonl"):
        found = recall.run(ws, prompt["text"]).data
        given = [notes[int(Path(hit["path"]).stem)]["id"] for hit in found["hits"]]
        fair = {*prompt["relevant"], *prompt.get("also", [])}
        scores["precision"] += [note in fair for note in given]
        if prompt["relevant"]:
            scores["coverage"].append(any(note in prompt["relevant"] for note in given))
        if not fair:
            scores["needless"].append(bool(given))
        if show and given:
            verdict = "wanted" if fair.issuperset(given) else "NOT WANTED"
            print(f"{verdict}: {prompt['text'][:300]!r}\n{found['text']}\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--show", action="store_true", help="print each prompt with what it was given")
    show = parser.parse_args().show
    scores = defaultdict(list)
    for project in sorted(data_folder("conversations").glob("prompts/*")):
        with tempfile.TemporaryDirectory() as scratch:
            measure_project(project, Path(scratch), scores, show)
    rows = {title: errors.share(scores[key]) for key, title in ROWS.items()} | errors.measure()
    print("| | Result |\n|---|--:|")
    for title, figure in rows.items():
        print(f"| {title} | {figure} |")


if __name__ == "__main__":
    main()

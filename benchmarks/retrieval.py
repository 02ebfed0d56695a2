"""How well `search` ranks and how well `recall` stays silent, beside plain FTS5, on public data.

MB_TEST_DATA=FOLDER python benchmarks/retrieval.py [--semantic [MODEL]] [--commits-only]
"""

import argparse
import random
import re
import sqlite3
import tempfile
from collections import defaultdict
from pathlib import Path

from public_sets import SETS, as_bank, as_history, groups

from memory_bank.commands import recall, search, semantic
from memory_bank.search.models import DEFAULT_MODEL
from memory_bank.search.terms import STOP_WORDS

SMALL_BANKS = 60  # for each group
SHORT_QUERIES = 100  # of each length, for each group
ROWS = {
    "Plain FTS5, hit@1 / hit@5": ("plain 1", "plain 5"),
    "`search`, hit@1 / hit@5": ("search 1", "search 5"),
    "`search` with `semantic`, hit@1 / hit@5": ("semantic 1", "semantic 5"),
    "`recall` answers, of answerable queries": ("recall yes",),
    "… with a relevant record among its answers": ("recall right",),
    "`recall` answers, of unanswerable queries": ("recall no",),
    "… of the near ones alone": ("recall near",),
    "In banks of 2 notes: answerable / unanswerable": ("small yes", "small no"),
    "As commits: `related` has the right one, of answerable queries": ("related right",),
    "… is empty, of unanswerable queries": ("related empty",),
    "… answers one / two words of a subject": ("answers 1", "answers 2"),
    "… with that very commit": ("short 1", "short 2"),
    "… is empty for two words of different subjects": ("mixed empty",),
}


def plain_fts5(documents):
    db = sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE docs USING fts5(id UNINDEXED, title, text)")
    db.executemany("INSERT INTO docs VALUES (:id, :title, :text)", documents)

    def top(text):
        words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", text))
        return [
            row[0]
            for row in db.execute("SELECT id FROM docs WHERE docs MATCH ? ORDER BY rank LIMIT 5", (words,))
        ]

    return top


def ids(result, documents):
    return [documents[int(Path(hit["path"]).stem)]["id"] for hit in result.data["hits"]]


def tally_ranks(scores, name, top, queries):
    for query in (each for each in queries if each["relevant"]):
        found = top(query["text"])
        for k in (1, 5):
            scores[f"{name} {k}"].append(bool(set(found[:k]) & set(query["relevant"])))


def measure_group(documents, queries, scratch, model, scores):
    ws = as_bank(documents, scratch / "bank", scratch / "home")

    def top(text):
        return ids(search.run(ws, text, limit=5), documents)

    tally_ranks(scores, "plain", plain_fts5(documents), queries)
    tally_ranks(scores, "search", top, queries)
    for query in queries:
        found = ids(recall.run(ws, query["text"]), documents)
        scores["recall yes" if query["relevant"] else "recall no"].append(bool(found))
        scores["recall right"] += [bool(set(found) & set(query["relevant"]))] * bool(query["relevant"])
        scores["recall near"] += [bool(found)] * (query.get("kind") == "near")
    if model:
        semantic.run(ws, "on", model)
        tally_ranks(scores, "semantic", top, queries)


def measure_small_banks(documents, queries, scratch, scores):
    """A query's document and one other, asked that query and an unanswerable one."""
    choose = random.Random(1)
    answerable, unanswerable = (
        [each for each in queries if bool(each["relevant"]) == kind] for kind in (True, False)
    )
    for number, query in enumerate(answerable[:SMALL_BANKS]):
        right, wrong = (
            [each for each in documents if (each["id"] in query["relevant"]) == kind]
            for kind in (True, False)
        )
        ws = as_bank([right[0], choose.choice(wrong)], scratch / f"small{number}", scratch / "home")
        for name, asked in (("small yes", query), ("small no", choose.choice(unanswerable))):
            scores[name].append(bool(recall.run(ws, asked["text"]).data["hits"]))


def measure_history(documents, queries, scratch, scores):
    ws, by_hash = as_history(documents, scratch / "history", scratch / "home")

    def related(text):
        refs = tuple(found["ref"] for found in search.run(ws, text).data["related"])
        return {document for commit, document in by_hash.items() if commit.startswith(refs)}

    for query in queries:
        found = related(query["text"])
        if query["relevant"]:
            scores["related right"].append(bool(found.intersection(query["relevant"])))
        else:
            scores["related empty"].append(not found)
    tally_short_queries(scores, related, documents)


def tally_short_queries(scores, related, documents):
    """The sets have no queries as short as people type, so these are drawn from the subjects."""
    choose = random.Random(1)
    subjects = {document["id"]: subject_words(document["title"]) for document in documents}
    usable = [(document, words) for document, words in subjects.items() if words]
    for document, words in choose.sample(usable, min(SHORT_QUERIES, len(usable))):
        for count in (1, 2):
            found = related(" ".join(choose.sample(words, min(count, len(words)))))
            scores[f"answers {count}"].append(bool(found))
            scores[f"short {count}"].append(document in found)
        _, other_words = choose.choice(usable)
        scores["mixed empty"].append(not related(f"{choose.choice(words)} {choose.choice(other_words)}"))


def subject_words(subject):
    return [word for word in re.findall(r"[^\W\d_]{2,}", subject.lower()) if word not in STOP_WORDS]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--semantic", nargs="?", const=DEFAULT_MODEL, metavar="MODEL")
    parser.add_argument("--commits-only", action="store_true", help="measure `related` alone")
    options = parser.parse_args()
    scores = {name: defaultdict(list) for name in SETS}
    for name in SETS:
        for documents, queries in groups(name):
            with tempfile.TemporaryDirectory() as scratch:
                measure_history(documents, queries, Path(scratch), scores[name])
                if options.commits_only:
                    continue
                measure_group(documents, queries, Path(scratch), options.semantic, scores[name])
                measure_small_banks(documents, queries, Path(scratch), scores[name])
    print(f"| Percent | {' | '.join(SETS)} |\n|---|{'--:|' * len(SETS)}")
    for title, keys in ROWS.items():
        if scores[SETS[0]][keys[0]]:
            cells = (
                " / ".join(f"{100 * sum(each[key]) / len(each[key]):.1f}" for key in keys)
                for each in scores.values()
            )
            print(f"| {title} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()

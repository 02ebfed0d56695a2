"""The public retrieval sets in $MB_TEST_DATA, each group written out as a bank of notes."""

import json
import os
import subprocess
import sys
from pathlib import Path

from rig import commit_stream

from memory_bank.bank.workspace import locate

SETS = ("locomo", "git-commits", "bug-duplicates", "cmrc-zh")


def data_folder(name):
    if "MB_TEST_DATA" not in os.environ:
        sys.exit(f"Set MB_TEST_DATA to the folder that holds {name}/.")
    return Path(os.environ["MB_TEST_DATA"], name)


def rows_of(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def groups(name):
    """(documents, queries) for each separate haystack of the set."""
    folder = data_folder("retrieval") / name
    documents = rows_of(folder / "corpus.jsonl")
    queries = rows_of(folder / "queries.jsonl")
    for group in dict.fromkeys(each.get("group") for each in documents):
        yield tuple([each for each in rows if each.get("group") == group] for rows in (documents, queries))


def as_bank(documents, folder, home, front_matter="---\ntype: note\n---\n\n"):
    """A workspace whose note number N is the Nth document."""
    notes = folder / ".memory-bank" / "notes"
    notes.mkdir(parents=True)
    (notes.parent / "config.toml").write_text("format = 1\n")
    for number, document in enumerate(documents):
        text = f"{front_matter}# {' '.join(document['title'].split())}\n\n{document['text']}\n"
        (notes / f"{number}.md").write_text(text, encoding="utf-8")
    return locate(str(folder), {"MB_HOME": str(home)})


def as_history(documents, folder, home):
    """A workspace with an empty bank and a commit for each document, and the documents' IDs by hash."""
    folder.mkdir(parents=True)
    env = {"HOME": str(home), "PATH": os.environ["PATH"]}

    def git(*arguments, stdin=b""):
        return subprocess.run(
            ["git", *arguments], cwd=folder, env=env, input=stdin, stdout=subprocess.PIPE, check=True
        ).stdout

    git("init", "-q", "-b", "main")
    messages = [f"{' '.join(document['title'].split())}\n\n{document['text']}\n" for document in documents]
    git("fast-import", "--quiet", stdin=b"".join(commit_stream(messages)))
    hashes = git("rev-list", "--reverse", "main").decode().split()
    ids = {commit: document["id"] for commit, document in zip(hashes, documents, strict=True)}
    return as_bank([], folder, home), ids

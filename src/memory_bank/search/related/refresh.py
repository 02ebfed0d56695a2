"""Bringing the index up to date, in steps that each stand if the next is interrupted."""

import sys
from collections.abc import Iterator
from contextlib import suppress

from memory_bank.bank.workspace import BANK_FOLDER, Workspace
from memory_bank.base import git
from memory_bank.base.redact import clean
from memory_bank.search.related import commits, database
from memory_bank.search.related.doc_files import read_doc, tracked_docs
from memory_bank.search.related.doc_roles import in_usual_words, name_of
from memory_bank.search.related.sections import Section, sections_of
from memory_bank.search.related.stamps import Stamps, changed_docs
from memory_bank.search.store import Index, fact, set_fact

MOST_COMMITS = 100_000  # the newest, on a first pass
COMMITS_AT_ONCE = 1000
DOCS_AT_ONCE = 50


def refresh(ws: Workspace, db: Index, checkout: git.Checkout, stamps: Stamps) -> None:
    """The caller holds the index's lock."""
    if fact(db, "tracked") != stamps.tracked:
        _list_docs(ws, db, stamps)
    _index_docs(ws, db)
    if fact(db, "history") != stamps.history:
        _follow_head(ws, db, checkout, stamps)


def _batches(ws: Workspace, what: str, items: list[str], size: int) -> Iterator[list[str]]:
    # Anywhere but on a terminal, a model would pay for each line of progress.
    shows_progress = len(items) > size and sys.stderr.isatty()
    for start in range(0, len(items), size):
        if shows_progress:
            ws.announce(what, start / len(items))
        yield items[start : start + size]


def _list_docs(ws: Workspace, db: Index, stamps: Stamps) -> None:
    tracked = set(tracked_docs(ws))
    listed = {path for (path,) in db.execute("SELECT path FROM docs")}
    with database.transaction(db):
        for path in listed - tracked:
            _remove_sections(db, path)
            db.execute("DELETE FROM docs WHERE path = ?", (path,))
        db.executemany("INSERT INTO docs VALUES (?, '')", [(path,) for path in tracked - listed])
        set_fact(db, "tracked", stamps.tracked)


def _index_docs(ws: Workspace, db: Index) -> None:
    changed = changed_docs(ws, db)
    for paths in _batches(ws, "Reading docs", list(changed), DOCS_AT_ONCE):
        with database.transaction(db):
            for path in paths:
                _remove_sections(db, path)
                for section in sections_of(path, clean(read_doc(ws, path))):
                    _put_section(db, path, section)
                db.execute("UPDATE docs SET stamp = ? WHERE path = ?", (changed[path], path))


def _put_section(db: Index, path: str, section: Section) -> None:
    row = (path, section.line, section.title, section.text)
    n = db.execute("INSERT INTO sections VALUES (NULL, ?, ?, ?, ?)", row).lastrowid
    database.put_terms(
        db, "sections", n, in_usual_words(f"{name_of(path)} {section.title}"), in_usual_words(section.text)
    )


def _remove_sections(db: Index, path: str) -> None:
    for (n,) in db.execute("SELECT n FROM sections WHERE path = ?", (path,)).fetchall():
        database.remove(db, "sections", n)


def _follow_head(ws: Workspace, db: Index, checkout: git.Checkout, stamps: Stamps) -> None:
    head = git.commit_of(ws.project)
    indexed_head = fact(db, "head") if fact(db, "depth") == stamps.depth else ""
    gone, new = _difference(ws, db, indexed_head, head)
    with database.transaction(db):
        # Until the last batch is in, the index stands for no commit.
        db.execute("DELETE FROM facts WHERE key IN ('head', 'history')")
        for commit in gone:
            _remove_commit(db, commit)
    for hashes in _batches(ws, "Reading commits", new, COMMITS_AT_ONCE):
        read = commits.read_commits(ws.project, _of_the_project(ws, checkout, hashes))
        with database.transaction(db):
            numbers = {
                commit.hash: _put_commit(db, commit) for commit in read if not commits.is_worthless(commit)
            }
            db.executemany(
                "INSERT INTO seen VALUES (?, ?)", [(commit, numbers.get(commit)) for commit in hashes]
            )
    with database.transaction(db):
        set_fact(db, "head", head)
        set_fact(db, "depth", stamps.depth)
        set_fact(db, "history", stamps.history)


def _difference(ws: Workspace, db: Index, indexed_head: str, head: str) -> tuple[list[str], list[str]]:
    """The commits that the index has to lose, and those that it has to gain, oldest first."""
    if indexed_head and head:
        with suppress(git.GitFailed):  # git may have pruned the old head
            marked = _listed(ws, "--left-right", f"{indexed_head}...{head}")
            gone = [commit[1:] for commit in marked if commit.startswith("<")]
            new = [commit[1:] for commit in marked if commit.startswith(">")]
            return gone, new
    reachable = _listed(ws, f"--max-count={MOST_COMMITS}", head) if head else []
    seen = {commit for (commit,) in db.execute("SELECT hash FROM seen")}
    return list(seen.difference(reachable)), [commit for commit in reachable if commit not in seen]


def _listed(ws: Workspace, *arguments: str) -> list[str]:
    return git.output(ws.project, *commits.REV_LIST, "--no-merges", "--reverse", *arguments, "--").split()


def _of_the_project(ws: Workspace, checkout: git.Checkout, hashes: list[str]) -> list[str]:
    """Without those that change only the bank, or only what lies beside a project in a subfolder."""
    is_whole_repository = ws.project == checkout.top
    outside_bank = (".", f":(exclude){BANK_FOLDER}")
    try:
        if is_whole_repository:
            in_bank = commits.touching(ws.project, hashes, BANK_FOLDER)
            left_out = in_bank - commits.touching(ws.project, list(in_bank), *outside_bank)
        else:
            left_out = set(hashes) - commits.touching(ws.project, hashes, *outside_bank)
    except git.GitFailed:  # a clone without trees cannot tell what a commit changed
        return hashes if is_whole_repository else []
    return [commit for commit in hashes if commit not in left_out]


def _put_commit(db: Index, commit: commits.Commit) -> int | None:
    row = (commit.short_hash, commit.time, commit.subject, commit.body)
    n = db.execute("INSERT INTO commits VALUES (NULL, ?, ?, ?, ?)", row).lastrowid
    database.put_terms(db, "commits", n, commit.subject, commit.body)
    return n


def _remove_commit(db: Index, commit: str) -> None:
    for (n,) in db.execute("SELECT n FROM seen WHERE hash = ? AND n IS NOT NULL", (commit,)).fetchall():
        database.remove(db, "commits", n)
    db.execute("DELETE FROM seen WHERE hash = ?", (commit,))

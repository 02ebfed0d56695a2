"""Queries about what an entry refers to, and what refers to it."""

import os

from memory_bank.bank.links import wiki_name
from memory_bank.bank.model import Entry
from memory_bank.bank.workspace import Workspace
from memory_bank.base.names import folded
from memory_bank.search import catalog
from memory_bank.search.sql import marks, select
from memory_bank.search.store import Index

REFERS = "kind IN ('link', 'wiki', 'supersedes', 'hypothesis')"


def referred_to(db: Index, ws: Workspace, entry: Entry, limit: int) -> list[Entry]:
    query = f"SELECT kind, target FROM links JOIN entries USING (n) WHERE path = ? AND id = ? AND {REFERS}"
    found = []
    for kind, target in db.execute(f"{query} LIMIT ?", (entry.path, entry.id, limit)).fetchall():
        found += catalog.matching(db, ws, f"[[{target}]]" if kind == "wiki" else target)[:1]
    return list(dict.fromkeys(found))


def referring(db: Index, entry: Entry, limit: int) -> list[Entry]:
    names = [entry.id, folded(entry.title), folded(entry.label)]
    if entry.is_whole_file:
        names += [entry.path, wiki_name(os.path.basename(entry.path))]
    clause = f"n IN (SELECT n FROM links WHERE {REFERS} AND target IN {marks(names)})"
    return [other for other in select(db, clause, names, limit) if other != entry]

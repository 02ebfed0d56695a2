"""What the project's own docs and commits say about a query. Never called from a hook."""

import sqlite3
from contextlib import closing

from memory_bank.bank.local import locked_file
from memory_bank.bank.workspace import Workspace
from memory_bank.base import git
from memory_bank.base.errors import Refusal
from memory_bank.search import store
from memory_bank.search.related import database
from memory_bank.search.related.model import Related
from memory_bank.search.related.stamps import is_behind, stamps_of
from memory_bank.search.terms import query_terms, terms

LOCK_SECONDS = 20


def related_to(ws: Workspace, query: str) -> list[Related]:
    """Up to three. A fault here is told, and never costs the caller its own answer."""
    checkout = git.find_checkout(ws.project)
    if checkout is None or ws.project_bank is None:
        return []
    path = database.index_path(ws)
    if path is None:
        return []
    try:
        return _recovering(ws, checkout, path, query)
    except (sqlite3.Error, OSError, Refusal) as error:
        if isinstance(error, sqlite3.Error) and not store.is_unavailable(error):
            raise
        ws.tell(f"Docs and commits were not searched: {error}")
        return []


def only_brushes(query: str, line: str) -> bool:
    """Whether the line has at most half of the query's words."""
    asked = set(query_terms(query))
    return len(asked.intersection(terms(line))) * 2 <= len(asked)


def _recovering(ws: Workspace, checkout: git.Checkout, path: str, query: str) -> list[Related]:
    try:
        return _search(ws, checkout, path, query)
    except sqlite3.Error as error:
        if store.is_unavailable(error):
            raise
    # A mistake of ours, unlike damage, fails again on the new index.
    store.discard(path)
    return _search(ws, checkout, path, query)


def _search(ws: Workspace, checkout: git.Checkout, path: str, query: str) -> list[Related]:
    from memory_bank.search.related.commit_ranking import related_commits
    from memory_bank.search.related.doc_ranking import related_docs, share_places

    with closing(database.connect(path)) as db:
        if is_behind(ws, db, stamps_of(ws, checkout)):
            from memory_bank.search.related.refresh import refresh

            with locked_file(f"{path}.lock", LOCK_SECONDS):
                refresh(ws, db, checkout, stamps_of(ws, checkout))
        db.execute("BEGIN")  # so that another search's refresh takes no row away halfway
        return share_places(query, related_docs(db, query), related_commits(db, query))

"""Which sections of the docs clearly bear on a query."""

from memory_bank.base.markdown import shorten
from memory_bank.search import rank
from memory_bank.search.related.candidates import candidates, share, weigh
from memory_bank.search.related.model import MOST_RELATED, TITLE_BYTES, Related
from memory_bank.search.store import Index
from memory_bank.search.terms import query_terms

LEAST_SHARE = 0.7


def related_docs(db: Index, text: str) -> list[Related]:
    query = weigh(db, "sections", query_terms(text, keep_empty_words=False))
    chosen = [
        found for found in candidates(db, "sections", query) if share(query, found.found) >= LEAST_SHARE
    ]
    return [_related(db, found.n, text) for found in chosen[:MOST_RELATED]]


def share_places(docs: list[Related], commits: list[Related]) -> list[Related]:
    """Docs first, with a place kept for a commit."""
    places = MOST_RELATED - 1 if commits else MOST_RELATED
    return [*docs[:places], *commits][:MOST_RELATED]


def _related(db: Index, n: int, query: str) -> Related:
    path, line, title, text = db.execute(
        "SELECT path, line, title, text FROM sections WHERE n = ?", (n,)
    ).fetchone()
    _, snippet = rank.best_line(text, query) or (0, shorten(text, 200))
    return Related(kind="doc", ref=f"{path}:{line}", title=shorten(title, TITLE_BYTES), snippet=snippet)

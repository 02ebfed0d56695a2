"""Which commits clearly bear on a query. Saying nothing is a good answer."""

import re

from memory_bank.base.markdown import one_line, shorten
from memory_bank.search import rank
from memory_bank.search.related.candidates import candidates, share, weigh
from memory_bank.search.related.model import MOST_RELATED, TITLE_BYTES, Related
from memory_bank.search.store import Index
from memory_bank.search.terms import query_terms

LEAST_SHARE = 0.55


def related_commits(db: Index, text: str) -> list[Related]:
    query = weigh(db, "commits", query_terms(text, keep_empty_words=False))
    chosen = [found for found in candidates(db, "commits", query) if share(query, found.found) >= LEAST_SHARE]
    return [_related(db, found.n, text) for found in chosen[:MOST_RELATED]]


def _related(db: Index, n: int, query: str) -> Related:
    short_hash, subject, body = db.execute(
        "SELECT short_hash, subject, body FROM commits WHERE n = ?", (n,)
    ).fetchone()
    # A message is wrapped by hand, so its lines are not worth quoting as they are.
    sentences = [
        one_line(sentence) for sentence in re.split(r"(?<=[.!?])\s+|(?<=。)|\n\n|\n(?=\s*[-*] )", body)
    ]
    _, snippet = rank.best_line("\n".join(sentences), query) or (0, shorten(sentences[0], 200))
    return Related(kind="commit", ref=short_hash, title=shorten(subject, TITLE_BYTES), snippet=snippet)

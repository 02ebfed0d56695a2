"""What is around a record: what it links to, what links to it, and the code that it cites."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from memory_bank.bank.citations import Citation, citations_of
from memory_bank.bank.links import wiki_name
from memory_bank.bank.model import Entry
from memory_bank.bank.workspace import Workspace
from memory_bank.base import git
from memory_bank.base.documents import project_text
from memory_bank.base.markdown import plain_newlines
from memory_bank.base.redact import clean
from memory_bank.codebase import symbols
from memory_bank.codebase.freshness import Checker, check
from memory_bank.codebase.map.kinds import language_name
from memory_bank.codebase.tokens import language_of
from memory_bank.records.staleness import checker_for
from memory_bank.search import catalog
from memory_bank.search.reading import reading, recovering
from memory_bank.search.store import Index

MOST_LINES = 40
MOST_LINKS = 30
LINK_KINDS = "kind IN ('link', 'wiki', 'supersedes', 'hypothesis')"


class Excerpt(NamedTuple):
    name: str
    problem: str
    lines: list[tuple[int, str]]


class Surroundings(NamedTuple):
    links: list[Entry]
    backlinks: list[Entry]
    code: list[Excerpt]
    is_whole_file: bool


@recovering
def run(ws: Workspace, name: str) -> Surroundings:
    with reading(ws) as db:
        entry, checker = catalog.find(db, ws, name), checker_for(ws, db)
        names = (
            entry.path,
            entry.id,
            entry.title.casefold(),
            entry.label.casefold(),
            wiki_name(os.path.basename(entry.path)),
        )
        backlinks = catalog.select(
            db,
            f"n IN (SELECT n FROM links WHERE {LINK_KINDS} AND target IN (?, ?, ?, ?, ?))",
            names if entry.is_whole_file else (entry.id, *names[1:4], entry.id),
            MOST_LINKS,
        )
        code = [_excerpt(ws, checker, each) for each in citations_of(entry)]
        return Surroundings(
            list(dict.fromkeys(_links(ws, db, entry))),
            [each for each in backlinks if each != entry],
            code,
            entry.is_whole_file,
        )


def _links(ws: Workspace, db: Index, entry: Entry) -> Iterator[Entry]:
    query = (
        "SELECT kind, target FROM links JOIN entries USING (n) WHERE path = ? AND id = ? AND "
        f"{LINK_KINDS} LIMIT {MOST_LINKS}"
    )
    for kind, target in db.execute(query, (entry.path, entry.id)).fetchall():
        yield from catalog.matching(db, ws, f"[[{target}]]" if kind == "wiki" else target)[:1]


def _excerpt(ws: Workspace, checker: Checker, citation: Citation) -> Excerpt:
    """Anyone's note can cite any file, so only source code that git does not ignore is shown."""
    path, problem = check(checker, citation)
    real = ws.shown(os.path.realpath(os.path.join(ws.project, path)))
    is_shown = language_name(real) and not git.run(ws.project, "check-ignore", "-q", "--", f"./{real}")[0]
    text = plain_newlines(project_text(ws.project, path)) if is_shown else ""
    lines = list(enumerate(clean(text).rstrip("\n").split("\n"), 1)) if text else []
    if citation.symbol:
        found = symbols.named(symbols.definitions(text, language_of(path)), citation.symbol)
        lines = [line for each in found for line in lines[each.first_line - 1 : each.last_line]]
    return Excerpt(citation._replace(path=path).name, problem, lines[:MOST_LINES])

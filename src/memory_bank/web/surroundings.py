"""What is around a record: what it links to, what links to it, and the code that it cites."""

import os
from typing import NamedTuple

from memory_bank.bank.citations import Citation, citations_of
from memory_bank.bank.model import Entry
from memory_bank.bank.workspace import Workspace
from memory_bank.base import git
from memory_bank.base.documents import project_text
from memory_bank.base.markdown import plain_newlines
from memory_bank.base.redact import clean
from memory_bank.codebase import symbols
from memory_bank.codebase.checking import Freshness, check_all
from memory_bank.codebase.map.kinds import language_name
from memory_bank.codebase.tokens import language_of
from memory_bank.records.staleness import Standing, checker_for, standings
from memory_bank.search import catalog, neighbours
from memory_bank.search.reading import reading, recovering

MOST_LINES = 40
MOST_LINKS = 30


class Excerpt(NamedTuple):
    name: str
    problem: str
    lines: list[tuple[int, str]]
    is_checked: bool


class Surroundings(NamedTuple):
    links: list[Entry]
    backlinks: list[Entry]
    code: list[Excerpt]
    is_whole_file: bool


@recovering
def run(ws: Workspace, name: str) -> Surroundings:
    with reading(ws) as db:
        entry = catalog.find(db, ws, name, siblings=True)
        checker = checker_for(ws, db)
        [standing] = standings(checker, [entry])
        places = {} if entry.sibling_branch else check_all(checker, citations_of(entry))
        return Surroundings(
            links=neighbours.referred_to(db, ws, entry, MOST_LINKS),
            backlinks=neighbours.referring(db, entry, MOST_LINKS),
            code=[_excerpt(ws, standing, citation, place) for citation, place in places.items()],
            is_whole_file=entry.is_whole_file,
        )


def _excerpt(ws: Workspace, standing: Standing, citation: Citation, place: Freshness) -> Excerpt:
    path = place.path
    problem = next((change.text for change in standing.changes if change.citation == citation), "")
    text = plain_newlines(project_text(ws.project, path)) if _may_be_shown(ws, path) else ""
    lines = list(enumerate(clean(text).rstrip("\n").split("\n"), 1)) if text else []
    if citation.symbol:
        cited_lines = []
        for definition in symbols.locate(text, language_of(path), place.symbol):
            cited_lines += lines[definition.first_line - 1 : definition.last_line]
        lines = cited_lines
    return Excerpt(citation._replace(path=path).name, problem, lines[:MOST_LINES], place.is_checked)


def _may_be_shown(ws: Workspace, path: str) -> bool:
    """Anyone's note can cite any file, so only source code that git does not ignore is shown."""
    real = ws.shown(os.path.realpath(os.path.join(ws.project, path)))
    if not language_name(real):
        return False
    try:
        return not git.lookup(ws.project, "check-ignore", "--", f"./{real}")
    except git.GitFailed:
        return False

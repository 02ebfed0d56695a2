"""What is around a record: what it links to, what links to it, and the code that it cites."""

from typing import NamedTuple

from memory_bank.bank.model import Entry
from memory_bank.bank.workspace import Workspace
from memory_bank.records.staleness import checker_for, standings
from memory_bank.search import catalog, neighbours
from memory_bank.search.reading import reading, recovering
from memory_bank.web.cited_code import CitedCode, cited_code

MOST_LINKS = 30


class Surroundings(NamedTuple):
    links: list[Entry]
    backlinks: list[Entry]
    code: CitedCode
    is_whole_file: bool


@recovering
def run(ws: Workspace, name: str) -> Surroundings:
    with reading(ws) as db:
        entry = catalog.find(db, ws, name, siblings=True)
        checker = checker_for(ws, db)
        [standing] = standings(checker, [entry])
        return Surroundings(
            links=neighbours.referred_to(db, ws, entry, MOST_LINKS),
            backlinks=neighbours.referring(db, entry, MOST_LINKS),
            code=cited_code(ws, checker, standing),
            is_whole_file=entry.is_whole_file,
        )

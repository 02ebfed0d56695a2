"""The entries that answer a query: by the code that they cite, by words and, if set up, by meaning."""

import re

from memory_bank.bank.citations import covers
from memory_bank.bank.model import Entry, LinkKind
from memory_bank.bank.workspace import Workspace
from memory_bank.base.errors import Refusal
from memory_bank.search import catalog, map_hits, rank
from memory_bank.search.filters import Filters
from memory_bank.search.models import chosen_model
from memory_bank.search.store import Index

ABOUT_LINKS: tuple[LinkKind, ...] = ("about-glob", "about")


def find_entries(ws: Workspace, db: Index, query: str, filters: Filters, most_ranked: int) -> list[Entry]:
    """Whoever searches for a file or a definition by name wants the records that cite it first."""
    name = query.strip().encode(errors="replace").decode().casefold()
    citing = catalog.linking_to(db, "code-word", name, filters)
    citing += _about(db, query.strip().replace("\\", "/").removeprefix("./"), filters)
    # Whoever asks for the map by its type wants all of it.
    measured = [] if filters.types else map_hits.measured_sections(db, filters)
    ranked = _ranked(ws, db, query, filters, most_ranked + len(measured))
    if measured:
        ranked = map_hits.with_map_in_its_place(db, query, ranked, measured)
    return list(dict.fromkeys(citing + ranked))


def _about(db: Index, path: str, filters: Filters) -> list[Entry]:
    """For a query that looks like a file's path, the records about a glob or a folder that takes it in."""
    if not re.fullmatch(r"\S*[./]\S*", path):
        return []
    return [
        entry
        for kind in ABOUT_LINKS
        for subject in catalog.all_targets(db, kind)
        if covers(subject, path)
        for entry in catalog.linking_to(db, kind, subject, filters)
    ]


def _ranked(ws: Workspace, db: Index, query: str, filters: Filters, limit: int) -> list[Entry]:
    if model := chosen_model(ws):
        try:
            from memory_bank.search.semantic import blended

            return blended(ws, db, model, query, filters, limit)
        except (ImportError, Refusal) as error:
            ws.tell(f"Searched by words alone: {error}. `memory-bank semantic on` sets it up again.")
    return [match.entry for match in rank.search(db, query, filters, limit)]

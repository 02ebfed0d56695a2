"""A bank's pages as they should be, made from the index."""

import time

from memory_bank.bank.links import link_to
from memory_bank.bank.model import EntryType
from memory_bank.bank.page_text import Contents, Linker, entry_lines, render_pages
from memory_bank.bank.scopes import Scope
from memory_bank.bank.settings import Settings
from memory_bank.bank.wording import words
from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.base import dates
from memory_bank.search import catalog, page_lines
from memory_bank.search.filters import Filters
from memory_bank.search.store import Index


def linker(ws: Workspace) -> Linker:
    """A record is linked from the pages of its own bank."""
    return lambda entry: link_to(entry.path, ws.bank(entry.scope).root)


def rendered_pages(ws: Workspace, db: Index, settings: Settings, bank: Bank) -> dict[str, bytes]:
    link = linker(ws)
    return render_pages(_contents(db, bank.scope, settings, link), words(settings.language), link)


def _contents(db: Index, scope: Scope, settings: Settings, link: Linker) -> Contents:
    def listing(kind: EntryType, long: bool) -> bytes:
        return page_lines.listing(db, scope, kind, lambda entry: entry_lines(entry, link), long=long)

    since = dates.from_seconds(time.time() - settings.progress_days * dates.DAY)
    recent = Filters(types=["session", "conversation"], scopes=[scope], since=since)
    return Contents(
        listing=listing,
        plans=catalog.entries(db, Filters(types=["plan"], scopes=[scope], statuses=["open"])),
        sessions=catalog.entries(db, recent),
        tasks=[task for task in catalog.live_tasks(db) if task.scope == scope],
    )

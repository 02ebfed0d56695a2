"""Keeping the generated pages of the project's bank current."""

import os
import time
from collections.abc import Mapping
from contextlib import closing

from memory_bank.bank.links import link_to
from memory_bank.bank.model import EntryType, Scope
from memory_bank.bank.page_files import (
    is_untouched,
    pages_on_disk,
    read_pages,
)
from memory_bank.bank.page_text import LISTED_TYPES, Contents, Linker, entry_lines, render_pages
from memory_bank.bank.settings import FORMAT, Settings, bank_format, load_settings
from memory_bank.bank.workspace import Workspace
from memory_bank.base import dates, files
from memory_bank.search import catalog, page_lines, store
from memory_bank.search.filters import Filters
from memory_bank.search.reading import open_index
from memory_bank.search.store import Index


def render_pages_now(ws: Workspace) -> None:
    """For a command that changed the bank without a Writer."""
    with closing(open_index(ws)) as db:
        refresh_pages(ws, db, load_settings(ws), {})


def refresh_pages(ws: Workspace, db: Index, settings: Settings, taken: Mapping[str, bytes]) -> None:
    """Render the pages again. One with edits is replaced only if it is in `taken`, just as it is now."""
    bank = ws.project_bank
    pages = pages_on_disk(ws)
    if not bank or not pages or bank_format(bank) > FORMAT or not os.access(bank.root, os.W_OK):
        return
    if not taken and store.fact(db, "pages") == _state(db, settings, pages):
        return
    from memory_bank.bank.wording import words

    def link(path: str) -> str:
        if ws.team and path.startswith(ws.private.root):
            return ""
        return link_to(path, bank.root)

    scopes: list[Scope] = [bank.scope] if settings.commit_pages else [bank.scope, "private"]
    rendered = render_pages(_contents(db, scopes, settings, link), words(settings.language), link)
    wanted = {path: rendered[os.path.basename(path)] for path in pages}
    outdated = [path for path in pages if pages[path] != wanted[path]]
    changes = {
        path: wanted[path]
        for path, page in read_pages(outdated).items()  # again: rendering takes long enough for an edit
        if not page or page == taken.get(path) or is_untouched(page)
    }
    files.save(changes, durable=False)
    store.set_fact(db, "pages", _state(db, settings, wanted))


def _state(db: Index, settings: Settings, pages: Mapping[str, bytes]) -> str:
    """While this stays the same, rendering again would change nothing."""
    seals = [page[:60] for page in pages.values()]
    return repr((store.fact(db, "generation"), dates.today(), settings, seals))


def _contents(db: Index, scopes: list[Scope], settings: Settings, link: Linker) -> Contents:
    page_lines.add_missing(
        db, Filters(types=LISTED_TYPES, scopes=scopes), lambda entry: entry_lines(entry, link)
    )

    def lines(kind: EntryType, long: bool) -> list[str]:
        return page_lines.lines(db, Filters(types=[kind], scopes=scopes), long=long)

    since = dates.from_seconds(time.time() - settings.progress_days * dates.DAY)
    recent = Filters(types=["session", "conversation"], scopes=scopes, since=since)
    return Contents(
        lines=lines,
        plans=catalog.entries(db, Filters(types=["plan"], scopes=scopes, statuses=["open"])),
        sessions=catalog.entries(db, recent),
        tasks=[task for task in catalog.live_tasks(db) if task.scope in scopes],
    )

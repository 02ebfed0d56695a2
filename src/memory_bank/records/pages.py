"""Keeping the generated pages of the team's bank and of the private one current."""

import os
from collections.abc import Mapping
from contextlib import closing, suppress

from memory_bank.bank.page_buffers import note_rendering
from memory_bank.bank.page_files import (
    HEAD_BYTES,
    banks_with_pages,
    has_edits,
    is_untouched,
    leftover_pages,
    pages_of,
    read_pages,
    seal_of,
)
from memory_bank.bank.settings import FORMAT, Settings, bank_format, load_settings
from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.base import dates, files
from memory_bank.base.errors import Refusal
from memory_bank.search import store
from memory_bank.search.reading import open_index
from memory_bank.search.store import Index


def render_pages_now(ws: Workspace) -> None:
    """For a command that changed the bank without a Writer."""
    with closing(open_index(ws)) as db:
        refresh_pages(ws, db, load_settings(ws), {})


def refresh_pages(ws: Workspace, db: Index, settings: Settings, taken: Mapping[str, bytes]) -> None:
    """Render the pages again. One with edits is replaced only if it is in `taken`, just as it is now."""
    leftovers = [
        path for path, page in leftover_pages(ws).items() if page == taken.get(path) or is_untouched(page)
    ]
    with suppress(OSError):
        files.save(dict.fromkeys(leftovers))
    for bank in banks_with_pages(ws):
        if bank == ws.project_bank:
            _refresh(ws, db, settings, bank, taken)
        else:
            with suppress(OSError, Refusal):  # a sandbox may keep us out of the private bank
                _refresh(ws, db, settings, bank, taken)


def _refresh(ws: Workspace, db: Index, settings: Settings, bank: Bank, taken: Mapping[str, bytes]) -> None:
    if bank_format(bank) > FORMAT or not os.access(bank.root, os.W_OK):
        return
    heads = pages_of(bank, HEAD_BYTES)
    fact = f"pages-{bank.scope}"
    if not taken and store.fact(db, fact) == _state(db, settings, heads):
        return
    from memory_bank.records.page_rendering import rendered_pages

    rendered = rendered_pages(ws, db, settings, bank)
    wanted = {path: rendered[os.path.basename(path)] for path in heads}
    outdated = [path for path in heads if heads[path] != wanted[path][:HEAD_BYTES] or path in taken]
    changes = {
        path: wanted[path]
        for path, page in read_pages(outdated).items()  # only now: rendering takes long enough for an edit
        if page == taken.get(path) or not has_edits(bank, path, page)
    }
    for path, page in changes.items():
        note_rendering(bank, path, seal_of(page))
    files.save(changes, durable=False)
    store.set_fact(db, fact, _state(db, settings, wanted))


def _state(db: Index, settings: Settings, pages: Mapping[str, bytes]) -> str:
    """While this stays the same, rendering again would change nothing."""
    seals = [page[:HEAD_BYTES] for page in pages.values()]
    return repr((store.fact(db, "generation"), dates.today(), settings, seals))

"""The frame of every writing command: lock, take page edits in, save, refresh the pages."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

from memory_bank.bank.local import LOCK_SECONDS, locked
from memory_bank.bank.page_files import edited_pages
from memory_bank.bank.scopes import Scope
from memory_bank.bank.settings import load_settings
from memory_bank.bank.workspace import Bank, Workspace, why_no_bank
from memory_bank.base.errors import Refusal
from memory_bank.records import pages
from memory_bank.records.writer import Writer
from memory_bank.search import store
from memory_bank.search.reading import open_index
from memory_bank.search.refresh import refresh_written

NOT_REFRESHED = "Saved, but the pages were not refreshed; the next command will."


@contextmanager
def writing(
    ws: Workspace, scope: Scope | None = None, lock_seconds: float = LOCK_SECONDS
) -> Iterator[Writer]:
    """`scope` is given by commands that add to the user's own banks, which need no `init`."""
    if not ws.banks and scope not in ("private", "global"):
        raise Refusal(why_no_bank(ws))
    settings = load_settings(ws)
    with ExitStack() as on_exit:
        locked_banks: set[Bank] = set()
        # The project's bank is locked first by everyone. It may be read-only while the write goes elsewhere.
        bank = ws.project_bank
        if bank and bank.exists() and os.access(bank.root, os.W_OK):
            on_exit.enter_context(locked(bank, lock_seconds))
            locked_banks.add(bank)
        db = on_exit.enter_context(closing(open_index(ws)))
        writer = Writer(ws, db, settings, on_exit, locked_banks)
        taken = _take_edits_in(writer) if locked_banks else {}
        try:
            yield writer
        finally:
            if writer.written or taken:
                _refresh_after(writer, taken)


def _take_edits_in(writer: Writer) -> dict[str, bytes]:
    """Save what people changed in the pages, and return the edited pages as they were found."""
    taken = {}
    for path, page in edited_pages(writer.ws).items():
        from memory_bank.records.take_in import take_in

        if take_in(writer, path, page):
            taken[path] = page
    return taken


def _refresh_after(writer: Writer, taken: dict[str, bytes]) -> None:
    """The files are saved by now, so a fault here must not look like a failed command."""
    ws = writer.ws
    try:
        refresh_written(writer.db, ws, writer.written)
        pages.refresh_pages(ws, writer.db, writer.settings, taken)
    except OSError as error:
        ws.tell(f"{NOT_REFRESHED} {error.strerror or error}.")
    except sqlite3.Error as error:
        path = store.index_path(ws)
        if store.is_damage(error, path):
            writer.db.close()
            store.discard(path)
        elif not store.is_unavailable(error):
            raise
        ws.tell(f"{NOT_REFRESHED} {error}.")

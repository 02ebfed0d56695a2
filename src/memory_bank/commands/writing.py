"""The frame of every writing command: lock, take page edits in, save, refresh the pages."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import NamedTuple

from memory_bank.bank import files
from memory_bank.bank.errors import Refusal, explain
from memory_bank.bank.files import Changes
from memory_bank.bank.local import LOCK_SECONDS, locked
from memory_bank.bank.scaffold import open_own_bank
from memory_bank.bank.settings import Settings, load_settings, require_known_format
from memory_bank.bank.workspace import NO_BANK, Bank, Workspace
from memory_bank.commands import pages
from memory_bank.commands.reading import open_index
from memory_bank.search import store
from memory_bank.search.refresh import refresh_files, refresh_written
from memory_bank.search.store import Index


class Writer(NamedTuple):
    ws: Workspace
    db: Index
    settings: Settings
    cleanup: ExitStack
    held: set[Bank]
    written: list[str]


@contextmanager
def writing(ws: Workspace, scope: str | None = None, lock_seconds: float = LOCK_SECONDS) -> Iterator[Writer]:
    """`scope` is given by commands that add to the user's own banks, which need no `init`."""
    if not ws.banks and scope not in ("private", "global"):
        raise Refusal(NO_BANK)
    settings = load_settings(ws)
    with ExitStack() as cleanup:
        held: set[Bank] = set()
        # The project's bank is locked first by everyone. It may be read-only while the write goes elsewhere.
        if ws.home and ws.home.exists() and os.access(ws.home.root, os.W_OK):
            cleanup.enter_context(locked(ws.home, lock_seconds))
            held.add(ws.home)
        writer = Writer(ws, cleanup.enter_context(closing(open_index(ws))), settings, cleanup, held, [])
        taken = _take_edits_in(writer) if held else {}
        try:
            yield writer
        finally:
            if writer.written or taken:
                _refresh_after(writer, taken)


def claim(writer: Writer, scope: str | None) -> Bank:
    """The scope's bank, locked until the command ends. Claim before reading a file to change it."""
    bank = writer.ws.bank(scope)
    if bank.scope == "team" and not bank.exists():
        raise Refusal(
            f"MB_PATH names {bank.root}, where there is no bank. Run `memory-bank init` to create it."
        )
    require_known_format(bank)
    if bank not in writer.held:
        writer.cleanup.enter_context(locked(bank))
        writer.held.add(bank)
    if bank.scope != "team":
        open_own_bank(writer.ws, bank)
    return bank


def commit(writer: Writer, changes: Changes, *, link_from_pages: bool = True) -> None:
    team = writer.ws.team
    if link_from_pages and team in writer.held and team and not team.is_native():
        from memory_bank.bank.hand_kept import link_lines

        changes = changes | link_lines(team, changes)
    for path in changes:
        if not any(bank.contains(path) for bank in writer.held):
            raise Refusal(
                f"{writer.ws.shown(path)} leads out of the project through a link. Remove the link."
            )
    files.save(changes)
    writer.written.extend(changes)


def _take_edits_in(writer: Writer) -> dict[str, bytes]:
    """Save what people changed in the pages, and return the edited pages as they were found."""
    from memory_bank.commands.take_in import take_in

    edited = pages.edited_pages(writer.ws)
    for path, page in list(edited.items()):
        if not take_in(writer, path, page):
            del edited[path]
        refresh_files(writer.db, writer.ws, writer.written)
    return edited


def _refresh_after(writer: Writer, taken: dict[str, bytes]) -> None:
    """The files are saved by now, so a fault here must not look like a failed command."""
    ws = writer.ws
    try:
        refresh_written(writer.db, ws, writer.written)
        pages.refresh_pages(ws, writer.db, writer.settings, taken)
    except (sqlite3.Error, OSError) as error:
        if isinstance(error, sqlite3.Error) and store.is_damage(error):
            writer.db.close()
            store.discard(store.index_path(ws))
        cause = explain(error) if isinstance(error, OSError) else f"{error}."
        ws.tell(f"Saved, but the pages were not refreshed; the next command will. {cause.split('. ')[0]}")

"""Moving what is old into the bank's archive."""

import os
import re
from typing import NamedTuple

from memory_bank.bank.model import Entry
from memory_bank.bank.settings import Settings
from memory_bank.bank.workspace import Workspace
from memory_bank.base import files
from memory_bank.base.names import unused_path
from memory_bank.records.aging import due_for_archive
from memory_bank.records.moving import moved
from memory_bank.records.writer import Writer
from memory_bank.search.store import Index


class Move(NamedTuple):
    entry: Entry
    target: str

    @property
    def reason(self) -> str:
        entry = self.entry
        if entry.type in ("session", "conversation", "daily"):
            return f"old {entry.type}"
        if entry.expires and entry.status != "superseded":
            return "expired"
        return f"{entry.status} {entry.type}"


def due_moves(ws: Workspace, db: Index, settings: Settings) -> list[Move]:
    moves = []
    for entry in due_for_archive(ws, db, settings):
        if os.path.islink(entry.path):
            continue
        bank = ws.bank(entry.scope)
        target = bank.path("archive", os.path.relpath(entry.path, bank.root))
        if os.path.lexists(target) and not _is_copy(entry.path, target):
            target = unused_path(target)
        moves.append(Move(entry, target))
    return moves


def archive(writer: Writer, moves: list[Move]) -> None:
    for scope in sorted({move.entry.scope for move in moves}):
        writer.lock(scope)
    writer.save(moved(writer, {move.entry.path: move.target for move in moves}))


def can_move(entry: Entry) -> bool:
    """Whether a person may archive it, or bring it back. Plans have verbs of their own."""
    if entry.scope not in ("team", "private", "global") or not entry.is_whole_file:
        return False
    is_prose = entry.type in ("plan", "page", "map") or bool(entry.details.role)
    return not is_prose and not entry.details.own_style and not os.path.islink(entry.path)


def other_place(ws: Workspace, entry: Entry) -> str:
    """Its path in the archive or, if it is there, the one that it came from."""
    bank = ws.bank(entry.scope)
    parts = os.path.relpath(entry.path, bank.root).split(os.sep)
    if entry.archived:
        return bank.path(*(part for part in parts if part.lower() != "archive"))
    return bank.path("archive", *parts)


def _is_copy(path: str, target: str) -> bool:
    """Whether an interrupted run left it. Links are left out, since a move rewrites them."""
    if os.path.islink(target) or not os.path.isfile(target):
        return False
    return _without_links(path) == _without_links(target)


def _without_links(path: str) -> bytes:
    return re.sub(rb"\]\([^)]*\)", b"", files.read_bytes(path))

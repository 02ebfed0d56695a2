"""`compact`: archive what is old, and point out what says the same twice."""

import os
import re
from typing import TypedDict

from memory_bank.bank.model import Entry
from memory_bank.bank.settings import Settings, load_settings
from memory_bank.bank.workspace import Workspace
from memory_bank.base import files
from memory_bank.base.markdown import counted, shorten
from memory_bank.base.names import unused_path
from memory_bank.commands.result import Result
from memory_bank.records.aging import due_for_archive
from memory_bank.records.moving import moved
from memory_bank.records.writing import writing
from memory_bank.search import catalog
from memory_bank.search.filters import KNOWLEDGE
from memory_bank.search.reading import reading, recovering
from memory_bank.search.similar import alike
from memory_bank.search.store import Index
from memory_bank.search.terms import query_terms

MOST_SHOWN = 15
NEAR_DUPLICATE = 0.6


class Move(TypedDict):
    id: str
    path: str
    to: str
    reason: str


class Compacted(TypedDict):
    applied: bool
    moves: list[Move]
    duplicates: list[list[dict[str, str]]]


@recovering
def run(ws: Workspace, apply: bool = False) -> Result[Compacted]:
    if apply:
        with writing(ws) as writer:
            moves, pairs = _moves(ws, writer.db, writer.settings), _near_duplicates(writer.db)
            for scope in sorted({entry.scope for entry in moves}):
                writer.lock(scope)
            writer.save(moved(writer, {entry.path: target for entry, target in moves.items()}))
    else:
        with reading(ws) as db:
            moves, pairs = _moves(ws, db, load_settings(ws)), _near_duplicates(db)
    rows = [
        Move(id=each.id, path=ws.shown(each.path), to=ws.shown(to), reason=_reason(each))
        for each, to in moves.items()
    ]
    duplicates = [
        [{"id": each.id, "title": each.title, "path": ws.shown(each.path)} for each in pair] for pair in pairs
    ]
    lines = [
        f"{'Archived' if apply else 'Would archive'} {counted(len(rows), 'file')}:"
        if rows
        else "Nothing to archive."
    ]
    lines += [f"- {row['path']} ({row['reason']})" for row in rows[:MOST_SHOWN]] + ["- …"] * (
        len(rows) > MOST_SHOWN
    )
    if pairs:
        lines.append(
            f"{counted(len(pairs), 'pair')} of near-duplicates. Merge one with `memory-bank note "
            "TITLE TEXT --supersedes ID --supersedes ID`:"
        )
        lines += [
            "- " + " ≈ ".join(f"{each.id} {shorten(each.title, 80)}" for each in pair)
            for pair in pairs[:MOST_SHOWN]
        ]
    footer = (
        ""
        if not rows
        else "`memory-bank search --archived` finds them."
        if apply
        else "`memory-bank compact --apply` moves them."
    )
    return Result(
        Compacted(applied=apply, moves=rows, duplicates=duplicates),
        "\n".join(lines),
        footer=footer,
        recalled=bool(pairs),
    )


def _moves(ws: Workspace, db: Index, settings: Settings) -> dict[Entry, str]:
    moves = {}
    for entry in due_for_archive(ws, db, settings):
        bank = ws.bank(entry.scope)
        target = bank.path("archive", os.path.relpath(entry.path, bank.root))
        if not os.path.islink(entry.path):
            is_free = not os.path.lexists(target) or _is_copy(entry.path, target)
            moves[entry] = target if is_free else unused_path(target)
    return moves


def _is_copy(path: str, target: str) -> bool:
    """Whether an interrupted run left it. Links are left out, since a move rewrites them."""
    if os.path.islink(target) or not os.path.isfile(target):
        return False
    first, second = (re.sub(rb"\]\([^)]*\)", b"", files.read_bytes(each)) for each in (path, target))
    return first == second


def _reason(entry: Entry) -> str:
    if entry.type in ("session", "conversation", "daily"):
        return f"old {entry.type}"
    return "expired" if entry.expires and entry.status != "superseded" else f"{entry.status} {entry.type}"


def _near_duplicates(db: Index) -> list[tuple[Entry, Entry]]:
    entries = catalog.entries(db, KNOWLEDGE._replace(scopes=("team", "private", "global")))[::-1]
    texts = [set(query_terms(f"{each.title} {catalog.text_of(db, each)[:2000]}")) for each in entries]
    return [(entries[first], entries[second]) for first, second in alike(texts, NEAR_DUPLICATE)]

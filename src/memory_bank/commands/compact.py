"""`compact`: archive what is old, and point out what says the same twice."""

from typing import TypedDict

from memory_bank.bank.model import Entry
from memory_bank.bank.settings import load_settings
from memory_bank.bank.workspace import Workspace
from memory_bank.base.markdown import counted, shorten
from memory_bank.commands.result import Result
from memory_bank.records.archiving import Move, archive, due_moves
from memory_bank.records.duplicates import near_duplicates
from memory_bank.records.writing import writing
from memory_bank.search.reading import reading, recovering

MOST_SHOWN = 15


class MoveRow(TypedDict):
    id: str
    path: str
    to: str
    reason: str


class DuplicateRow(TypedDict):
    id: str
    title: str
    path: str


class Compacted(TypedDict):
    applied: bool
    moves: list[MoveRow]
    duplicates: list[list[DuplicateRow]]


@recovering
def run(ws: Workspace, apply: bool = False) -> Result[Compacted]:
    if apply:
        with writing(ws) as writer:
            moves = due_moves(ws, writer.db, writer.settings)
            pairs = near_duplicates(writer.db)
            archive(writer, moves)
    else:
        with reading(ws) as db:
            moves = due_moves(ws, db, load_settings(ws))
            pairs = near_duplicates(db)
    data = Compacted(
        applied=apply,
        moves=[_move_row(ws, move) for move in moves],
        duplicates=[[_duplicate_row(ws, entry) for entry in pair] for pair in pairs],
    )
    lines = _move_lines(data) + _duplicate_lines(data["duplicates"])
    return Result(data, "\n".join(lines), footer=_footer(data), recalled=bool(pairs))


def _move_row(ws: Workspace, move: Move) -> MoveRow:
    return MoveRow(
        id=move.entry.id, path=ws.shown(move.entry.path), to=ws.shown(move.target), reason=move.reason
    )


def _duplicate_row(ws: Workspace, entry: Entry) -> DuplicateRow:
    return DuplicateRow(id=entry.id, title=entry.title, path=ws.shown(entry.path))


def _move_lines(data: Compacted) -> list[str]:
    rows = data["moves"]
    if not rows:
        return ["Nothing to archive."]
    verb = "Archived" if data["applied"] else "Would archive"
    lines = [f"{verb} {counted(len(rows), 'file')}:"]
    lines += [f"- {row['path']} ({row['reason']})" for row in rows[:MOST_SHOWN]]
    if len(rows) > MOST_SHOWN:
        lines.append("- …")
    return lines


def _duplicate_lines(pairs: list[list[DuplicateRow]]) -> list[str]:
    if not pairs:
        return []
    merge = "`memory-bank note TITLE TEXT --supersedes ID --supersedes ID`"
    lines = [f"{counted(len(pairs), 'pair')} of near-duplicates. Merge one with {merge}:"]
    for pair in pairs[:MOST_SHOWN]:
        lines.append("- " + " ≈ ".join(f"{row['id']} {shorten(row['title'], 80)}" for row in pair))
    return lines


def _footer(data: Compacted) -> str:
    if not data["moves"]:
        return ""
    if data["applied"]:
        return "`memory-bank search --archived` finds them."
    return "`memory-bank compact --apply` moves them."

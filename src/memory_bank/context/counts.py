"""What the recall log adds up to, day by day. The sums outlast the rows that they came from."""

import json
import os
from collections import Counter, defaultdict
from contextlib import suppress
from typing import NamedTuple

from memory_bank.bank.local import locked_file, read_json, state_path
from memory_bank.bank.workspace import Workspace
from memory_bank.base.files import save
from memory_bank.base.names import derived_id
from memory_bank.context import recall_log
from memory_bank.context.moment import LOCK_SECONDS
from memory_bank.context.recall_log import CURRENT, PREVIOUS, Row, encoded, rows_in

SUMS = "counts.json"
MOST_SUMS_BYTES = 500_000
CAUSES = ("prompt", "file", "error", "rule")
# Rows of the first release have a reason but no kind.
KIND_BY_REASON = {
    "denied": "denial",
    "a rule about": "rule",
    "the error says": "error",
    "cites": "file",
    "is about": "file",
}


class Day(NamedTuple):
    kinds: Counter[str]  # and "bytes"
    recalled: Counter[str]  # by ID
    stale: Counter[str]  # by ID


Days = defaultdict[str, Day]


def counted_days(ws: Workspace) -> Days:
    days, _ = _before_current(ws)
    _add(days, rows_in(ws, CURRENT))
    return days


def make_room(ws: Workspace) -> None:
    """The full log is renamed, not rewritten, so a hook that is appending to it loses nothing."""
    with locked_file(_path(ws, "counts.lock"), LOCK_SECONDS):
        if os.path.getsize(_path(ws, CURRENT)) > recall_log.MOST_BYTES:
            _save_sums(ws, *_before_current(ws))
            os.replace(_path(ws, CURRENT), _path(ws, PREVIOUS))


def drop_from_log(ws: Workspace, record_id: str) -> None:
    """That something was recalled still counts, but not what."""
    if not any(os.path.exists(_path(ws, name)) for name in (CURRENT, PREVIOUS, SUMS)):
        return
    with locked_file(_path(ws, "counts.lock")):
        days, _ = _before_current(ws)
        for name in (PREVIOUS, CURRENT):
            rows = rows_in(ws, name)
            kept = [_without(row, record_id) for row in rows]
            if kept != rows:
                save({_path(ws, name): encoded(kept)}, durable=False)
        for day in days.values():
            del day.recalled[record_id]
            del day.stale[record_id]
        _save_sums(ws, days, _fingerprint(rows_in(ws, PREVIOUS)))


def _without(row: Row, record_id: str) -> Row:
    if row.get("id") == record_id:
        return {"time": row["time"], "kinds": [_kind_of(row)]}
    if isinstance(row.get("stale"), list):
        return row | {"stale": [other for other in row["stale"] if other != record_id]}
    if "why" in row:
        return row | {"why": str(row["why"]).replace(record_id, "a deleted record")}
    return row


def _path(ws: Workspace, name: str) -> str:
    return state_path(ws, name) or ""


def _before_current(ws: Workspace) -> tuple[Days, str]:
    """The sums with the previous log in them, and its fingerprint, which keeps it from counting twice."""
    saved = read_json(_path(ws, SUMS))
    days: Days = defaultdict(lambda: Day(Counter(), Counter(), Counter()))
    with suppress(AttributeError, TypeError, ValueError):
        for date, tables in saved.get("days", {}).items():
            days[date] = Day(*(Counter({key: int(table[key]) for key in table}) for table in tables))
    previous = rows_in(ws, PREVIOUS)
    fingerprint = _fingerprint(previous)
    if saved.get("includes") != fingerprint:
        _add(days, previous)
    return days, fingerprint


def _fingerprint(rows: list[Row]) -> str:
    return derived_id(*(row["time"] for row in rows[:1] + rows[-1:]), str(len(rows)))


def _save_sums(ws: Workspace, days: Days, includes: str) -> None:
    kept = {}
    room = MOST_SUMS_BYTES
    for date in sorted(days, reverse=True):
        room -= len(json.dumps({date: days[date]}))
        if room < 0:
            break
        kept[date] = days[date]
    save({_path(ws, SUMS): json.dumps({"includes": includes, "days": kept}).encode()}, durable=False)


def _add(days: Days, rows: list[Row]) -> None:
    for row in rows:
        day = days[row["time"][:10]]
        with suppress(TypeError, ValueError):
            if "id" in row:
                kind = _kind_of(row)
                day.kinds[kind] += 1
                if kind in CAUSES:
                    day.recalled[str(row["id"])] += 1
            day.kinds.update(map(str, row.get("kinds", ())))
            day.kinds["bytes"] += int(row.get("bytes", 0))
            day.stale.update(map(str, row.get("stale", ())))


def _kind_of(row: Row) -> str:
    why = str(row.get("why"))
    by_reason = next((kind for start, kind in KIND_BY_REASON.items() if why.startswith(start)), "prompt")
    return str(row.get("kind", by_reason))

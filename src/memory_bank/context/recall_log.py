"""A local log of what hooks gave to models. It holds nothing of the prompts.

An answer is one append: a row for each record or rule in it, and a row for the answer as a whole.
When the log is full, `counts` sums up the one before it, and this one takes that place.
"""

import json
from contextlib import suppress

from memory_bank.bank.local import state_path
from memory_bank.bank.workspace import Workspace
from memory_bank.base.dates import seconds
from memory_bank.base.errors import Refusal
from memory_bank.base.files import read_optional
from memory_bank.base.light_typing import Any, TypedDict

MOST_BYTES = 200_000
CURRENT = "recalls.jsonl"
PREVIOUS = "recalls-before.jsonl"
SAME_CALL_SECONDS = 5  # two hooks for one call answer within this time

Row = dict[str, Any]


class Recalled(TypedDict):
    time: str
    client: str
    id: str
    title: str
    why: str


def encoded(rows: list[Row]) -> bytes:
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def rows_in(ws: Workspace, name: str) -> list[Row]:
    """Oldest first, without ruined lines, and without the second answer to one call."""
    rows = []
    answered: dict[str, float] = {}
    with suppress(OSError, Refusal):
        for line in (read_optional(state_path(ws, name) or "") or b"").splitlines():
            with suppress(ValueError, TypeError, KeyError, RecursionError):
                row = json.loads(line)
                if seconds(row["time"]) and not _is_repeat(row, answered):
                    rows.append(row)
    return rows


def _is_repeat(row: Row, answered: dict[str, float]) -> bool:
    if "call" not in row:
        return False
    key = f"{row['call']} {row.get('id')} {row.get('bytes')}"
    moment = seconds(row["time"])
    if abs(moment - answered.get(key, 0)) < SAME_CALL_SECONDS:
        return True
    answered[key] = moment
    return False


def read_log(ws: Workspace) -> list[Recalled]:
    """Newest first."""
    return [
        Recalled(time=row["time"], client=row["client"], id=row["id"], title=row["title"], why=row["why"])
        for row in reversed(rows_in(ws, PREVIOUS) + rows_in(ws, CURRENT))
        if row.keys() >= Recalled.__annotations__.keys()
    ]

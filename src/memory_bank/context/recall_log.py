"""A local log of what hooks gave to models. It holds nothing of the prompts."""

import json
import os
from contextlib import suppress
from typing import TypedDict

from memory_bank.bank.local import state_path
from memory_bank.bank.workspace import Workspace
from memory_bank.base.errors import Refusal
from memory_bank.base.files import read_optional, save

MOST_BYTES = 200_000
KEPT_ROWS = 200  # when the log has outgrown that


class Recalled(TypedDict):
    time: str
    client: str
    id: str
    title: str
    why: str


def _path(ws: Workspace) -> str:
    return state_path(ws, "recalls.jsonl") or ""


def _encoded(rows: list[Recalled]) -> bytes:
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def append_log(ws: Workspace, rows: list[Recalled]) -> None:
    path = _path(ws)
    with suppress(OSError):
        with open(path, "ab") as file:
            file.write(_encoded(rows))
        if os.path.getsize(path) > MOST_BYTES:
            _rewrite(path, read_log(ws)[:KEPT_ROWS])


def _rewrite(path: str, newest_first: list[Recalled]) -> None:
    save({path: _encoded(newest_first[::-1])}, durable=False)


def read_log(ws: Workspace) -> list[Recalled]:
    """Newest first."""
    rows = []
    with suppress(OSError, Refusal):
        for line in (read_optional(_path(ws)) or b"").splitlines()[::-1]:
            with suppress(ValueError, TypeError, KeyError):
                row = json.loads(line)
                rows.append(
                    Recalled(
                        time=row["time"],
                        client=row["client"],
                        id=row["id"],
                        title=row["title"],
                        why=row["why"],
                    )
                )
    return rows


def drop_from_log(ws: Workspace, record_id: str) -> None:
    rows = read_log(ws)
    kept = [row for row in rows if row["id"] != record_id]
    if len(kept) < len(rows):
        _rewrite(_path(ws), kept)

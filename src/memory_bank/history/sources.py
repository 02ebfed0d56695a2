"""Reading clients' files: lines that are still being written, and databases that are open elsewhere."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice

from memory_bank.history.events import Cursor, Event, Record

MAX_LINE_BYTES = 8_000_000  # longer ones hold images
GLANCE_BYTES = 600_000
SKIPPED: Record = {"type": "memory-bank could not read this"}


def lines(path: str, cursor: Cursor) -> Iterator[bytes]:
    """Whole lines from the cursor's offset on, which follows them. One that is too long comes as b"?".

    With "glance" in the cursor, only the beginning and the end of a long file are read.
    """
    with open(path, "rb") as file:
        size, start = os.fstat(file.fileno()).st_size, cursor.get("offset", 0)
        file.seek(start)
        while line := file.readline(MAX_LINE_BYTES):
            whole = line
            while whole and not whole.endswith(b"\n") and len(whole) == MAX_LINE_BYTES:
                line, whole = b"?", file.readline(MAX_LINE_BYTES)
            if not whole.endswith(b"\n") and not (line is whole and _parsed(line) is not SKIPPED):
                return
            cursor["offset"] = file.tell()
            if line.strip():
                yield line
            if cursor.get("glance") and start + GLANCE_BYTES < file.tell() < size - GLANCE_BYTES:
                cursor["partial"] = True
                file.seek(size - GLANCE_BYTES)
                file.readline(MAX_LINE_BYTES)


def _parsed(line: bytes) -> Record:
    try:
        record = json.loads(line.decode(errors="replace").removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return SKIPPED
    return record if isinstance(record, dict) else SKIPPED


def records(path: str, cursor: Cursor) -> Iterator[Record]:
    return map(_parsed, lines(path, cursor))


def first_value(path: str, key: str) -> str:
    """From the first few records, or their payloads."""
    for record in islice(records(path, {}), 200):
        inner = record.get("payload")
        if isinstance(value := (inner if isinstance(inner, dict) else record).get(key), str):
            return value
    return ""


def opening(path: str, cursor: Cursor) -> list[Event]:
    """Start again if the file is no longer the one that was read: a client may rewrite or shorten it."""
    offset = cursor.get("offset", 0)
    with open(path, "rb") as file:
        file.seek(max(offset - 1, 0))
        continues = offset <= os.fstat(file.fileno()).st_size and (
            not offset or b"\n" in file.read(2).ljust(2, b"\n")
        )
    return [] if continues else restart(cursor)


def restart(cursor: Cursor) -> list[Event]:
    for key in [each for each in cursor if each != "glance"]:
        del cursor[key]
    return [Event("restart")]


@contextmanager
def database(path: str) -> Iterator[sqlite3.Connection]:
    """Read-only. With no log beside it nobody has it open, and even a reader would otherwise create one."""
    escaped = (
        os.path.abspath(path).replace(os.sep, "/").replace("%", "%25").replace("?", "%3f").replace("#", "%23")
    )
    mode = "mode=ro" if os.path.exists(f"{path}-wal") else "immutable=1"
    with closing(sqlite3.connect(f"file:///{escaped.lstrip('/')}?{mode}", uri=True, timeout=0.2)) as db:
        db.text_factory = lambda data: data.decode(errors="replace")
        yield db


def tables(db: sqlite3.Connection) -> set[str]:
    return {name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}

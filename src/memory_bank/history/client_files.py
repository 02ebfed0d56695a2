"""Reading clients' files: lines that are still being written, and databases that are open elsewhere."""

import json
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import islice

from memory_bank.base.light_typing import TYPE_CHECKING
from memory_bank.history.events import Cursor, Event, Record

if TYPE_CHECKING:
    from typing import BinaryIO

MAX_LINE_BYTES = 8_000_000  # longer ones hold images
GLANCE_HEAD_BYTES = 300_000
GLANCE_TAIL_BYTES = 3_000_000
SKIPPED: Record = {"type": "memory-bank could not read this"}
GAP: Record = {"type": "memory-bank had no time to read this"}

# Turns one record into events.
Translator = Callable[[Record, Cursor], Iterable[Event]]
# Records that the user took back: those that end between these two offsets, and at neither.
Span = tuple[int, int]


def lines(path: str, cursor: Cursor) -> Iterator[bytes]:
    """Whole lines from the cursor's offset on, which follows them. One that is too long comes as b"?".

    With "glance" in the cursor, the middle of a long file is left out, and comes as b"".
    """
    with open(path, "rb") as file:
        size = os.fstat(file.fileno()).st_size
        start = cursor.get("offset", 0)
        file.seek(start)
        while line := _next_line(file):
            cursor["offset"] = file.tell()
            if line.strip():
                yield line
            if cursor.get("glance") and start + GLANCE_HEAD_BYTES < file.tell() < size - GLANCE_TAIL_BYTES:
                cursor["partial"] = True
                file.seek(size - GLANCE_TAIL_BYTES)
                file.readline(MAX_LINE_BYTES)
                yield b""


def _next_line(file: "BinaryIO") -> bytes:
    """Nothing at the end of the file, or where the client is still writing the line."""
    line = file.readline(MAX_LINE_BYTES)
    if line.endswith(b"\n"):
        return line
    if len(line) < MAX_LINE_BYTES:
        return b"" if parsed(line) is SKIPPED else line
    while len(line) == MAX_LINE_BYTES and not line.endswith(b"\n"):
        line = file.readline(MAX_LINE_BYTES)
    return b"?" if line.endswith(b"\n") else b""


def parsed(line: bytes) -> Record:
    if not line:
        return GAP
    try:
        record = json.loads(line.decode(errors="replace").removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return SKIPPED
    return record if isinstance(record, dict) else SKIPPED


def records(path: str, cursor: Cursor) -> Iterator[Record]:
    return map(parsed, lines(path, cursor))


def first_value(path: str, key: str) -> str:
    """From the first few records, or their payloads."""
    for record in islice(records(path, {}), 200):
        payload = record.get("payload")
        holder = payload if isinstance(payload, dict) else record
        if isinstance(value := holder.get(key), str):
            return value
    return ""


def read(
    path: str,
    cursor: Cursor,
    translate: Translator,
    taken_back: Callable[[str, Cursor], list[Span]] | None = None,
) -> Iterator[Event]:
    """The events of the records that are new. If there is a restart, it is the first."""
    starts_again = _was_rewritten(path, cursor)
    if starts_again:
        restart(cursor)
    spans = taken_back(path, cursor) if taken_back else []
    offset = cursor.get("offset", 0)
    if starts_again or any(start < offset < end for start, end in spans):
        yield from restart(cursor)
    for record in records(path, cursor):
        if record is SKIPPED:
            yield Event("skipped")
        elif record is GAP:
            cursor.pop("todos", None)  # it may have changed meanwhile
            cursor.pop("proposed", None)
            yield Event("gap")
        elif not any(start < cursor["offset"] < end for start, end in spans):
            yield from translate(record, cursor)


def _was_rewritten(path: str, cursor: Cursor) -> bool:
    """Whether the file is no longer the one that was read: a client may rewrite or shorten it."""
    offset = cursor.get("offset", 0)
    with open(path, "rb") as file:
        is_long_enough = offset <= os.fstat(file.fileno()).st_size
        file.seek(max(offset - 1, 0))
        around = file.read(2)
    is_between_lines = not offset or b"\n" in around or len(around) < 2
    return not (is_long_enough and is_between_lines)


def restart(cursor: Cursor) -> list[Event]:
    for key in cursor.keys() - {"glance"}:
        del cursor[key]
    return [Event("restart")]


@contextmanager
def database(path: str) -> Iterator[sqlite3.Connection]:
    """Read-only. With no log beside it nobody has it open, and even a reader would otherwise create one."""
    absolute = os.path.abspath(path).replace(os.sep, "/")
    escaped = absolute.replace("%", "%25").replace("?", "%3f").replace("#", "%23")
    mode = "mode=ro" if os.path.exists(f"{path}-wal") else "mode=ro&immutable=1"
    with closing(sqlite3.connect(f"file:///{escaped.lstrip('/')}?{mode}", uri=True, timeout=0.2)) as db:
        db.text_factory = lambda data: data.decode(errors="replace")
        yield db


def tables(db: sqlite3.Connection) -> set[str]:
    return {name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}

"""Queries about past work: sessions and captured conversations, newest first."""

from collections.abc import Sequence
from time import time as now

from memory_bank.bank.model import Entry
from memory_bank.base.dates import CLOCK_SLACK
from memory_bank.search.sql import ALL, detail, marks, select
from memory_bank.search.store import Index

SESSIONS = "type = 'session' AND scope IN ('team', 'private') AND status NOT IN ('conflicted', 'empty')"
CAPTURED = "type = 'conversation' AND scope = 'private'"
# A conversation that closed is counted as its session.
WORK = f"type IN ('session', 'conversation') AND status != 'empty' AND {detail('closed')} IS NULL"


def is_in_future(entry: Entry) -> bool:
    return entry.time > now() + CLOCK_SLACK


def trusted_time(entry: Entry) -> float:
    """A date in the future says nothing of when it was written, so it counts as the oldest."""
    return 0.0 if is_in_future(entry) else entry.time


def _newest(db: Index, clause: str, values: Sequence[object], limit: int) -> list[Entry]:
    """In the order of `trusted_time`."""
    bounded = [*values, now() + CLOCK_SLACK]
    found = select(db, f"{clause} AND time <= ?", bounded, limit)
    if len(found) < limit:
        found += select(db, f"{clause} AND time > ?", bounded, limit - len(found))
    return found


def sessions(db: Index, limit: int) -> list[Entry]:
    return _newest(db, SESSIONS, (), limit)


def sessions_on(db: Index, branch: str, limit: int) -> list[Entry]:
    return _newest(db, f"{SESSIONS} AND coalesce({detail('branch')}, '') = ?", (branch,), limit)


def sessions_after(db: Index, time: float, limit: int) -> list[Entry]:
    return _newest(db, f"{SESSIONS} AND time > ?", (time,), limit)


def _linking(db: Index, kind: str, target: str) -> list[Entry]:
    # With no test of the type here, SQLite starts from the few links and not from every session.
    linked = select(db, "n IN (SELECT n FROM links WHERE kind = ? AND target = ?)", (kind, target))
    sound = [entry for entry in linked if entry.type == "session" and entry.status != "conflicted"]
    return sorted(sound, key=trusted_time, reverse=True)


def last_session_of(db: Index, conversation_id: str) -> Entry | None:
    return next(iter(_linking(db, "conversation", conversation_id)), None)


def continuing(db: Index, thread_id: str) -> list[Entry]:
    return _linking(db, "continues", thread_id)


def conversations_after(db: Index, time: float, limit: int = ALL) -> list[Entry]:
    return select(db, f"{CAPTURED} AND NOT archived AND time > ?", (time,), limit)


def unclosed_conversations(db: Index, limit: int, *, scripted: bool) -> list[Entry]:
    unclosed = f"{CAPTURED} AND NOT archived AND {detail('closed')} IS NULL"
    return _newest(db, f"{unclosed} AND coalesce({detail('scripted')}, 0) = ?", (scripted,), limit)


def conversations_with_ids(db: Index, ids: Sequence[str]) -> list[Entry]:
    return [entry for entry in select(db, f"id IN {marks(ids)}", ids) if entry.type == "conversation"]


def conversation_known_as(db: Index, client_id: str) -> Entry | None:
    """By the ID that its client gave it."""
    return next(iter(select(db, f"{CAPTURED} AND {detail('session')} = ?", (client_id,), 1)), None)


def conversations_on(db: Index, day: str) -> list[Entry]:
    return select(db, f"{CAPTURED} AND instr({detail('days')}, ?)", (day,))


def conversations_with_leads(db: Index, limit: int | None = None) -> list[Entry]:
    return select(db, f"{CAPTURED} AND NOT archived AND {detail('leads')} != '[]'", (), limit or ALL)


def conversations_by_client(db: Index) -> dict[str, int]:
    return dict(
        db.execute(f"SELECT {detail('client')}, count(*) FROM entries WHERE type = 'conversation' GROUP BY 1")
    )


def last_work_time(db: Index) -> float:
    query = f"SELECT max(time) FROM entries WHERE {WORK} AND time <= ?"
    return db.execute(query, (now() + CLOCK_SLACK,)).fetchone()[0] or 0.0


def work_after(db: Index, time: float) -> list[Entry]:
    return select(db, f"{WORK} AND time > ?", (time,))

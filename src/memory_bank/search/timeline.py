"""Queries about past work: sessions and captured conversations, newest first."""

from memory_bank.bank.model import Entry
from memory_bank.search.sql import ALL, detail, select
from memory_bank.search.store import Index

SESSIONS = "type = 'session' AND scope IN ('team', 'private') AND status NOT IN ('conflicted', 'empty')"
CAPTURED = "type = 'conversation' AND scope = 'private'"
# A conversation that closed is counted as its session.
WORK = f"type IN ('session', 'conversation') AND status != 'empty' AND {detail('closed')} IS NULL"


def sessions(db: Index, limit: int) -> list[Entry]:
    return select(db, SESSIONS, (), limit)


def sessions_on(db: Index, branch: str, limit: int) -> list[Entry]:
    return select(db, f"{SESSIONS} AND coalesce({detail('branch')}, '') = ?", (branch,), limit)


def last_session(db: Index, branch: str) -> Entry | None:
    """The branch's newest, or else the newest of any."""
    return next(iter(sessions_on(db, branch, 1) or sessions(db, 1)), None)


def conversations_after(db: Index, time: float, limit: int) -> list[Entry]:
    return select(db, f"{CAPTURED} AND NOT archived AND time > ?", (time,), limit)


def conversations_on(db: Index, day: str) -> list[Entry]:
    return select(db, f"{CAPTURED} AND instr({detail('days')}, ?)", (day,))


def conversations_with_leads(db: Index, limit: int = ALL) -> list[Entry]:
    return select(db, f"{CAPTURED} AND NOT archived AND {detail('leads')} != '[]'", (), limit)


def conversations_by_client(db: Index) -> dict[str, int]:
    return dict(
        db.execute(f"SELECT {detail('client')}, count(*) FROM entries WHERE type = 'conversation' GROUP BY 1")
    )


def last_work_time(db: Index) -> float:
    return db.execute(f"SELECT max(time) FROM entries WHERE {WORK}").fetchone()[0] or 0.0


def work_after(db: Index, time: float) -> list[Entry]:
    return select(db, f"{WORK} AND time > ?", (time,))

"""What is old enough to archive, by recorded state and dates."""

import time

from memory_bank.bank.local import read_json, state_path, write_json
from memory_bank.bank.model import Entry
from memory_bank.bank.settings import Settings
from memory_bank.bank.workspace import Workspace
from memory_bank.base import dates
from memory_bank.base.markdown import counted
from memory_bank.search import audit
from memory_bank.search.store import Index

REMINDER_SECONDS = 7 * dates.DAY


def due_for_archive(ws: Workspace, db: Index, settings: Settings) -> list[Entry]:
    now = time.time()
    cutoffs = audit.Cutoffs(
        plans=now - settings.archive_plans_days * dates.DAY,
        sessions=now - settings.archive_sessions_days * dates.DAY,
        records=now - settings.archive_records_days * dates.DAY,
    )
    return audit.old_entries(db, "team" if ws.team else "private", cutoffs)


def weekly_reminder(ws: Workspace, db: Index, settings: Settings, preview: bool) -> str:
    if not settings.compact_remind:
        return ""
    path = state_path(ws, "reminder.json")
    last = read_json(path).get("said")
    said_lately = isinstance(last, float) and time.time() - last < REMINDER_SECONDS
    if not path or said_lately:
        return ""
    if due := due_for_archive(ws, db, settings):
        if not preview:
            write_json(path, {"said": time.time()})
        return f"{counted(len(due), 'old file')} can be archived: `memory-bank compact` shows them."
    return ""

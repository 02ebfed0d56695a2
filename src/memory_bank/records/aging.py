"""What is old enough to archive, by recorded state and dates."""

import time

from memory_bank.bank.local import read_json, state_path, write_json
from memory_bank.bank.model import Entry
from memory_bank.bank.settings import Settings
from memory_bank.bank.workspace import Workspace
from memory_bank.base import dates
from memory_bank.base.markdown import counted
from memory_bank.search import catalog
from memory_bank.search.store import Index

REMINDER_SECONDS = 7 * dates.DAY


def due_for_archive(ws: Workspace, db: Index, settings: Settings, limit: int = -1) -> list[Entry]:
    def cutoff(days: int) -> float:
        return time.time() - days * dates.DAY

    def day(days: int) -> str:
        return dates.from_seconds(max(cutoff(days), dates.DAY))[:10]

    retired = (
        f"status = 'superseded' OR id IN {catalog.REPLACED} OR (expires != '' AND expires < :today) OR "
        "(type = 'task' AND status IN ('done', 'skipped'))"
    )
    # Entries of a longer file, hand-kept pages and the project's own ADRs stay where they are.
    stays = " OR ".join(f"json_extract(extra, '$.{key}') IS NOT NULL" for key in ("end", "role", "own_style"))
    clause = f"""scope IN (:home, 'private') AND NOT archived AND status != 'conflicted' AND CASE
        WHEN type = 'plan' THEN status = 'closed'
            AND substr(coalesce(json_extract(extra, '$.closed'), nullif(created, '')), 1, 10) <= :plans
        WHEN type IN ('session', 'conversation', 'daily') THEN time > 0 AND time <= :sessions
        WHEN type IN ('page', 'map', 'experiment') THEN 0
        ELSE ({retired}) AND ((time > 0 AND time <= :records) OR (expires != '' AND expires < :expired))
        END AND NOT ({stays})"""
    values = {
        "home": ws.project_bank.scope if ws.project_bank else "",
        "today": dates.today(),
        "plans": day(settings.archive_plans_days),
        "sessions": cutoff(settings.archive_sessions_days),
        "records": cutoff(settings.archive_records_days),
        "expired": day(settings.archive_records_days),
    }
    return catalog.select(db, clause, values, limit)


def weekly_reminder(ws: Workspace, db: Index, settings: Settings, preview: bool) -> str:
    path = state_path(ws, "reminder.json") if settings.compact_remind else None
    last = read_json(path).get("said")
    if not path or (isinstance(last, float) and time.time() - last < REMINDER_SECONDS):
        return ""
    if due := due_for_archive(ws, db, settings):
        write_json(None if preview else path, {"said": time.time()})
        return f"{counted(len(due), 'old file')} can be archived: `memory-bank compact` shows them."
    return ""

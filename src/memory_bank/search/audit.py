"""Queries about the state of the banks as a whole: what dangles, what repeats and what has grown old."""

from memory_bank.bank.model import Entry, LinkKind, Task
from memory_bank.bank.scopes import Scope
from memory_bank.base import dates
from memory_bank.base.light_typing import NamedTuple
from memory_bank.search.sql import HERE, NOT_IMPORTED, REPLACED, detail, select, select_tasks
from memory_bank.search.store import Index


class FileLink(NamedTuple):
    path: str
    kind: LinkKind
    target: str


class Cutoffs(NamedTuple):
    """For each kind of entry, the moment up to which it is old."""

    plans: float
    sessions: float
    records: float


def indexed_paths(db: Index) -> list[str]:
    return [path for (path,) in db.execute(f"SELECT DISTINCT path FROM entries WHERE {HERE}")]


def map_paths(db: Index) -> list[str]:
    return [path for (path,) in db.execute("SELECT DISTINCT path FROM entries WHERE type = 'map' ORDER BY 1")]


def links_in_prose(db: Index) -> list[FileLink]:
    """In the order of their files, the archive left out."""
    query = f"""SELECT DISTINCT path, kind, target FROM links JOIN entries USING (n)
        WHERE kind IN ('link', 'wiki') AND NOT archived AND {HERE} ORDER BY path"""
    return list(map(FileLink._make, db.execute(query)))


def references_to_no_id(db: Index) -> list[FileLink]:
    """Such a reference may still name a label or a path."""
    query = f"""SELECT path, kind, target FROM links JOIN entries USING (n)
        WHERE kind IN ('supersedes', 'hypothesis') AND {HERE} AND target NOT IN (SELECT id FROM entries)"""
    return list(map(FileLink._make, db.execute(query)))


def repeated_ids(db: Index) -> list[tuple[Entry, Entry]]:
    """Each later holder of an ID, after the first in its bank."""
    return _repeated(db, "id", among="1")


def repeated_labels(db: Index) -> list[tuple[Entry, Entry]]:
    return _repeated(db, "label", among=f"label != '' AND id NOT IN {REPLACED} AND {NOT_IMPORTED}")


def _repeated(db: Index, column: str, among: str) -> list[tuple[Entry, Entry]]:
    twice = f"SELECT scope, mount, {column} FROM entries WHERE {among} GROUP BY 1, 2, 3 HAVING count(*) > 1"
    first: dict[tuple[str, str], Entry] = {}
    pairs = []
    for entry in reversed(select(db, f"{among} AND (scope, mount, {column}) IN ({twice})")):
        earlier = first.setdefault((entry.scope_name, getattr(entry, column)), entry)
        if earlier != entry:
            pairs.append((earlier, entry))
    return pairs


def tasks_sharing_an_id(db: Index) -> list[Task]:
    twice = f"SELECT id FROM tasks WHERE {HERE} GROUP BY id HAVING count(*) > 1"
    return select_tasks(db, f"plan != '' AND id IN ({twice})")


def old_entries(db: Index, project_scope: Scope, cutoffs: Cutoffs) -> list[Entry]:
    """Closed plans, sessions and retired records, of the project's bank and the private one."""
    retired = f"""status = 'superseded' OR id IN {REPLACED} OR (expires != '' AND expires < :today)
        OR (type = 'task' AND status IN ('done', 'skipped'))"""
    # Entries of a longer file, hand-kept pages and the project's own ADRs stay where they are.
    stays = " OR ".join(f"{detail(name)} IS NOT NULL" for name in ("end", "role", "own_style"))
    # Every brief asks. Each of these has an index, so live records are never looked at.
    candidates = f"""SELECT n FROM entries WHERE type IN ('plan', 'session', 'conversation', 'daily', 'task')
        UNION ALL SELECT n FROM entries WHERE status = 'superseded'
        UNION ALL SELECT n FROM entries WHERE id IN {REPLACED}
        UNION ALL SELECT n FROM entries WHERE expires != ''
        """
    clause = f"""n IN ({candidates})
        AND scope IN (:project, 'private') AND NOT archived AND status != 'conflicted' AND CASE
        WHEN type = 'plan' THEN status = 'closed'
            AND substr(coalesce({detail("closed")}, nullif(created, '')), 1, 10) <= :plans
        WHEN type IN ('session', 'conversation', 'daily') THEN time > 0 AND time <= :sessions
        WHEN type IN ('page', 'map', 'experiment') THEN 0
        ELSE ({retired}) AND ((time > 0 AND time <= :records) OR (expires != '' AND expires < :expired))
        END AND NOT ({stays})"""
    values = {
        "project": project_scope,
        "today": dates.today(),
        "plans": dates.from_seconds(cutoffs.plans)[:10],
        "sessions": cutoffs.sessions,
        "records": cutoffs.records,
        "expired": dates.from_seconds(cutoffs.records)[:10],
    }
    return select(db, clause, values)

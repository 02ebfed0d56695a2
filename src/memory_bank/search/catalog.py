"""Looking entries and tasks up in the index. Entries come newest first, and tasks in their files' order."""

import os
import re

from memory_bank.bank.model import PLAN_AT_REST, Entry, EntryType, LinkKind, Problem, Task
from memory_bank.bank.scopes import PROJECT_SCOPES
from memory_bank.bank.workspace import Workspace
from memory_bank.base.errors import Refusal
from memory_bank.base.names import folded
from memory_bank.search.filters import Filters
from memory_bank.search.sql import ALL, HERE, NOT_IMPORTED, REPLACED, conditions, select, select_tasks
from memory_bank.search.store import Index


def entries(db: Index, filters: Filters, limit: int = ALL, offset: int = 0) -> list[Entry]:
    return select(db, *conditions(filters), limit, offset, siblings=filters.siblings)


def count(db: Index, filters: Filters) -> int:
    clause, values = conditions(filters)
    return int(db.execute(f"SELECT count(*) FROM entries WHERE {clause}", values).fetchone()[0])


def with_id(db: Index, entry_id: str) -> Entry | None:
    return next(iter(select(db, "id = ?", (entry_id,), 1)), None)


def linking_to(
    db: Index, kind: LinkKind, target: str, among: Filters | None = None, limit: int = ALL
) -> list[Entry]:
    clause, values = ("1", []) if among is None else conditions(among)
    linked = "n IN (SELECT n FROM links WHERE kind = ? AND target = ?)"
    return select(
        db, f"{linked} AND {clause}", [kind, target, *values], limit, siblings=bool(among and among.siblings)
    )


def link_targets(db: Index, entry: Entry, kind: LinkKind) -> list[str]:
    query = "SELECT target FROM links JOIN entries USING (n) WHERE path = ? AND id = ? AND kind = ?"
    return [target for (target,) in db.execute(query, (entry.path, entry.id, kind))]


def all_targets(db: Index, kind: LinkKind) -> list[str]:
    return [target for (target,) in db.execute("SELECT DISTINCT target FROM links WHERE kind = ?", (kind,))]


def citing_code(db: Index, among: Filters) -> list[Entry]:
    clause, values = conditions(among)
    linked = "n IN (SELECT n FROM links WHERE kind IN ('code', 'about', 'about-glob'))"
    return select(db, f"{clause} AND {linked}", values)


def open_plans(db: Index) -> list[Entry]:
    plans = entries(db, Filters(types=["plan"], statuses=["open"], scopes=PROJECT_SCOPES))
    return [plan for plan in plans if plan.details.tracked]


def highest_label(db: Index, kind: EntryType, prefix: str, *, team_only: bool) -> int:
    """The number in the highest label such as ADR-007, or 0."""
    query = """SELECT max(CAST(substr(label, ?) AS INTEGER)) FROM entries
        WHERE type = ? AND label LIKE ? AND (scope IN ('team', 'sibling') OR NOT ?)"""
    return db.execute(query, (len(prefix) + 2, kind, f"{prefix}-%", team_only)).fetchone()[0] or 0


def text_of(db: Index, entry: Entry) -> str:
    """The entry's text without its title."""
    return placed_text_of(db, entry)[1]


def placed_text_of(db: Index, entry: Entry) -> tuple[int, str]:
    """The line at which the entry's text starts, and that text."""
    query = "SELECT texts.line, text FROM texts JOIN entries USING (n) WHERE path = ? AND id = ?"
    row = db.execute(query, (entry.path, entry.id)).fetchone()
    return (row[0], row[1]) if row else (1, "")


def find(db: Index, ws: Workspace, name: str, *, siblings: bool = False) -> Entry:
    """Without `siblings`, what only another worktree has is refused, so that nothing can change or run it."""
    found = matching(db, ws, name) or _in_siblings(db, ws, name.strip())
    if found and found[0].sibling_branch and not siblings:
        raise Refusal(only_in_sibling(name, found[0].sibling_branch))
    if not found:
        raise Refusal(
            f"Nothing has the ID {name!r}. `memory-bank search WORDS` and `memory-bank list` show IDs."
        )
    if len(found) > 1:
        same_id = len({entry.id for entry in found}) < len(found)
        choices = "; ".join(
            f"{ws.shown(entry.path) if same_id else entry.id} ({entry.title})" for entry in found[:8]
        )
        raise Refusal(f"{name} names {len(found)} records: {choices}. Give one of these.")
    return found[0]


def only_in_sibling(name: str, branch: str) -> str:
    return f"{name} is on branch {branch}, in another worktree. Work on it there, or after the merge."


def _in_siblings(db: Index, ws: Workspace, name: str) -> list[Entry]:
    """By ID, label, path or title, or by the ID of one of its tasks."""
    clause = """scope = 'sibling' AND (id = lower(:name) OR id = :name OR label = upper(:name) OR path = :path
        OR (type = 'plan' AND folded(title) = folded(:name))
        OR path IN (SELECT path FROM tasks WHERE id = lower(:name)))"""
    path = os.path.normpath(os.path.join(ws.project, re.sub(r":\d+$", "", name)))
    return select(db, clause, {"name": name, "path": path}, siblings=True) if name else []


def matching(db: Index, ws: Workspace, name: str) -> list[Entry]:
    """The entries that an ID, a label, a path, a file name, a plan's title or a wikilink names."""
    name = name.strip()
    return (
        select(db, "id IN (?, ?)", (name, name.lower()))
        or _labelled(db, name)
        or _in_file(db, ws, name)
        or select(db, "type = 'plan' AND folded(title) = folded(?)", (name,))
        or _wikilinked(db, name)
    )


def _labelled(db: Index, label: str) -> list[Entry]:
    prefix, _, number = label.upper().rpartition("-")
    if not prefix or not number.isdecimal():
        return []
    labelled = select(db, f"label LIKE ? AND {NOT_IMPORTED}", (f"{prefix}-%",))
    return [entry for entry in labelled if entry.label.rpartition("-")[2].lstrip("0") == number.lstrip("0")]


def _in_file(db: Index, ws: Workspace, name: str) -> list[Entry]:
    """By PATH or PATH:LINE."""
    path, _, line = name.rpartition(":")
    if not line.isdecimal():
        path, line = name, "0"
    for base in (ws.cwd, ws.project, *(bank.root for bank in ws.banks)):
        if found := select(db, "path = ?", (os.path.normpath(os.path.join(base, path)),)):
            in_order = sorted(found, key=lambda entry: entry.line)
            begun = [entry for entry in in_order if entry.line <= int(line)]
            return begun[-1:] or in_order[:1]
    # By its name alone, a file is found after it was closed or archived.
    ending = os.sep + os.path.basename(path).removesuffix(".md") + ".md"
    whole_file = "n IN (SELECT min(n) FROM entries WHERE substr(path, ?) = ? GROUP BY path)"
    return select(db, whole_file, (-len(ending), ending))


def _wikilinked(db: Index, link: str) -> list[Entry]:
    if not (link.startswith("[[") and link.endswith("]]")):
        return []
    from memory_bank.bank.links import wiki_name

    name = wiki_name(re.split("[|#]", link[2:-2])[0])
    return select(db, "id = ?", (wiki_names(db).get(name),), 1)


def wiki_names(db: Index) -> dict[str, str]:
    """What a [[wikilink]] can say, and the ID that it then means: a file's name wins, as in Obsidian."""
    rows = db.execute(
        f"SELECT id, path, title, label FROM entries WHERE {HERE} ORDER BY line DESC"
    ).fetchall()
    names = {folded(name): key for key, _, title, label in rows for name in (title, label, key) if name}
    aliases = f"SELECT target, id FROM links JOIN entries USING (n) WHERE kind = 'alias' AND {HERE}"
    names |= dict(db.execute(aliases))
    return names | {folded(os.path.basename(path).removesuffix(".md")): key for key, path, _, _ in rows}


def all_tasks(db: Index) -> list[Task]:
    return select_tasks(db, "1")


def live_tasks(db: Index) -> list[Task]:
    """The tasks of open plans, and the loose ones that are not archived or replaced."""
    at_rest = f"type = 'plan' AND status IN {PLAN_AT_REST}"
    retired = f"archived OR status = 'conflicted' OR ({at_rest}) OR id IN {REPLACED}"
    return select_tasks(
        db, f"path NOT IN (SELECT path FROM entries WHERE type IN ('plan', 'task') AND ({retired}))"
    )


def sibling_tasks(db: Index) -> dict[Task, str]:
    """The tasks of the live plans and loose tasks that only other worktrees have, each with its branch."""
    holders = entries(db, Filters(types=["plan", "task"], scopes=["sibling"], siblings=True))
    return {
        task: holder.sibling_branch
        for holder in holders
        if holder.status != "conflicted" and (holder.type == "task" or holder.status not in PLAN_AT_REST)
        for task in select_tasks(db, "path = ?", (holder.path,), siblings=True)
    }


def tasks_of_plan(db: Index, path: str) -> list[Task]:
    return select_tasks(db, "path = ? AND plan != ''", (path,))


def tasks_with_id(db: Index, task_id: str) -> list[Task]:
    """More than one if its line was copied into another plan."""
    return select_tasks(db, "id IN (?, ?)", (task_id, task_id.lower()))


def plan_task(db: Index, task_id: str) -> Task | None:
    return next(iter(select_tasks(db, "id = ? AND plan != ''", (task_id,))), None)


def problems(db: Index) -> list[tuple[str, Problem]]:
    """By path."""
    rows = db.execute("SELECT folder, name, problem_code, problem FROM files WHERE problem != ''")
    return sorted((os.path.join(folder, name), Problem(code, text)) for folder, name, code, text in rows)

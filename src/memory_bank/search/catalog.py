"""Looking entries and tasks up in the index."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from memory_bank.bank.links import wiki_name
from memory_bank.bank.model import Entry, Task
from memory_bank.bank.workspace import Workspace
from memory_bank.base import dates
from memory_bank.base.errors import Refusal
from memory_bank.search.store import Index

# A record is superseded once another names it, whether or not its own file says so yet.
REPLACED = "(SELECT target FROM links WHERE kind = 'supersedes')"
NOT_IMPORTED = """path NOT IN (SELECT path FROM links AS original JOIN entries USING (n)
    WHERE kind = 'content'
    AND EXISTS (SELECT 1 FROM links WHERE kind = 'copy-of' AND target = original.target))"""
STATUS = f"CASE WHEN id IN {REPLACED} THEN 'superseded' ELSE status END"
COLUMNS = ", ".join(STATUS if name == "status" else f"entries.{name}" for name in Entry._fields)
NEWEST_FIRST = "ORDER BY time DESC, entries.line DESC, id"


class Filters(NamedTuple):
    types: Sequence[str] = ()
    tags: Sequence[str] = ()
    scopes: Sequence[str] = ()
    statuses: Sequence[str] = ()
    since: str = ""
    until: str = ""
    conversations: bool = False
    archived: bool = False
    without_types: Sequence[str] = ()
    without_statuses: Sequence[str] = ()


# What guides work, as opposed to what tracks it.
KNOWLEDGE = Filters(
    types=("decision", "obstacle", "lesson", "pattern", "api", "context", "note", "hypothesis"),
    without_statuses=("conflicted", "deprecated", "rejected", "unreviewed", "candidate"),
)


def conditions(filters: Filters) -> tuple[str, list[object]]:
    clauses, values = ["1"], list[object]()

    def add(clause: str, *given: object) -> None:
        clauses.append(clause.replace("(?)", f"({', '.join('?' * len(given))})"))
        values.extend(given)

    for clause, wanted in (
        ("type IN (?)", filters.types),
        ("type NOT IN (?)", filters.without_types),
        ("CASE WHEN scope LIKE 'mounted:%' THEN 'mounted' ELSE scope END IN (?)", filters.scopes),
        (f"{STATUS} IN (?)", filters.statuses),
        ("status NOT IN (?)", filters.without_statuses),
    ):
        if wanted:
            add(clause, *wanted)
    for tag in filters.tags:
        add("instr(' ' || tags || ' ', ? )", f" {tag} ")
    # A bare date means the day as its writer recorded it, in whatever time zone.
    for sign, moment in ((">=", filters.since), ("<=", filters.until)):
        if len(moment) == 10:
            add(f"created != '' AND substr(created, 1, 10) {sign} ?", moment)
        elif moment:
            add(f"created != '' AND time {sign} ?", dates.seconds(moment))
    if not filters.conversations and not filters.types:
        add("type NOT IN ('conversation', 'daily')")
    add(f"status != 'empty' AND {NOT_IMPORTED}")
    if not filters.archived:
        add("NOT archived AND (expires = '' OR expires >= ? )", dates.today())
        if not filters.statuses:
            add(f"status != 'superseded' AND id NOT IN {REPLACED}")
    return " AND ".join(clauses), values


def select(
    db: Index,
    clause: str,
    values: Sequence[object] | Mapping[str, object] = (),
    limit: int = -1,
    offset: int = 0,
) -> list[Entry]:
    query = f"SELECT {COLUMNS} FROM entries WHERE {clause} {NEWEST_FIRST} LIMIT {limit} OFFSET {offset}"
    return list(map(Entry._make, db.execute(query, values)))


def entries(db: Index, filters: Filters, limit: int = -1, offset: int = 0) -> list[Entry]:
    return select(db, *conditions(filters), limit, offset)


def count(db: Index, filters: Filters) -> int:
    clause, values = conditions(filters)
    return int(db.execute(f"SELECT count(*) FROM entries WHERE {clause}", values).fetchone()[0])


def linking_to(db: Index, kind: str, target: str) -> list[Entry]:
    return select(db, "n IN (SELECT n FROM links WHERE kind = ? AND target = ?)", (kind, target))


def text_of(db: Index, entry: Entry) -> tuple[int, str]:
    """The entry's text without its title, and the line at which that starts."""
    query = "SELECT texts.line, text FROM texts JOIN entries USING (n) WHERE path = ? AND id = ?"
    row = db.execute(query, (entry.path, entry.id)).fetchone()
    return (row[0], row[1]) if row else (1, "")


def matching(db: Index, ws: Workspace, name: str) -> list[Entry]:
    """The entries that an ID, a label, a path, a file name or a plan's title names."""
    name = name.strip()
    if found := select(db, "id IN (?, ?)", (name, name.lower())):
        return found
    prefix, _, number = name.upper().rpartition("-")
    if prefix and number.isdecimal():
        labelled = select(db, f"label LIKE ? AND {NOT_IMPORTED}", (f"{prefix}-%",))
        if found := [
            each for each in labelled if each.label.rpartition("-")[2].lstrip("0") == number.lstrip("0")
        ]:
            return found
    path, _, line = name.rpartition(":") if name.rpartition(":")[2].isdecimal() else (name, "", "")
    for base in (ws.cwd, ws.project, *(bank.root for bank in ws.banks)):
        if found := select(db, "path = ?", (os.path.normpath(os.path.join(base, path)),)):
            in_order = sorted(found, key=lambda entry: entry.line)
            return [next((each for each in in_order[::-1] if each.line <= int(line or 0)), in_order[0])]
    # By its name alone, a file is found after it was closed or archived.
    ending = os.sep + os.path.basename(path).removesuffix(".md") + ".md"
    whole_file = "n IN (SELECT min(n) FROM entries WHERE substr(path, ?) = ? GROUP BY path)"
    found = select(db, whole_file, (-len(ending), ending))
    found = found or select(db, "type = 'plan' AND title = ? COLLATE NOCASE", (name,))
    if not found and name.startswith("[[") and name.endswith("]]"):
        return select(db, "id = ?", (wiki_names(db).get(wiki_name(re.split("[|#]", name[2:-2])[0])),), 1)
    return found


def find(db: Index, ws: Workspace, name: str) -> Entry:
    found = matching(db, ws, name)
    if not found:
        raise Refusal(
            f"Nothing has the ID {name!r}. `memory-bank search WORDS` and `memory-bank list` show IDs."
        )
    if len(found) > 1:
        same_id = len({each.id for each in found}) < len(found)
        choices = "; ".join(
            f"{ws.shown(each.path) if same_id else each.id} ({each.title})" for each in found[:8]
        )
        raise Refusal(f"{name} names {len(found)} records: {choices}. Give one of these.")
    return found[0]


def wiki_names(db: Index) -> dict[str, str]:
    """What a [[wikilink]] can say, and the ID that it then means: a file's name wins, as in Obsidian."""
    rows = db.execute("SELECT id, path, title, label FROM entries ORDER BY line DESC").fetchall()
    names = {name.casefold(): row[0] for row in rows for name in (row[2], row[3], row[0]) if name}
    names |= dict(db.execute("SELECT target, id FROM links JOIN entries USING (n) WHERE kind = 'alias'"))
    return names | {os.path.basename(path).removesuffix(".md").casefold(): key for key, path, _, _ in rows}


def tasks(db: Index, clause: str = "1", values: Sequence[object] = ()) -> list[Task]:
    return list(
        map(Task._make, db.execute(f"SELECT * FROM tasks WHERE {clause} ORDER BY path, line", values))
    )


def live_tasks(db: Index) -> list[Task]:
    """The tasks of open plans, and the loose ones that are not archived or replaced."""
    retired = f"archived OR status IN ('closed', 'conflicted') OR id IN {REPLACED}"
    return tasks(db, f"path NOT IN (SELECT path FROM entries WHERE type IN ('plan', 'task') AND ({retired}))")


def problems(db: Index) -> list[tuple[str, str]]:
    rows = db.execute("SELECT folder, name, problem FROM files WHERE problem != ''")
    return sorted((os.path.join(folder, name), problem) for folder, name, problem in rows)

"""The pieces of SQL that the named queries are made of. Only this package may use them."""

from collections.abc import Mapping, Sequence

from memory_bank.bank.model import Entry, Task
from memory_bank.base import dates
from memory_bank.search.filters import Filters
from memory_bank.search.store import Index

# A record is superseded once another names it, whether or not its own file says so yet.
REPLACED = "(SELECT target FROM links WHERE kind = 'supersedes')"
NOT_IMPORTED = """path NOT IN (SELECT path FROM links AS original JOIN entries USING (n)
    WHERE kind = 'content'
    AND EXISTS (SELECT 1 FROM links WHERE kind = 'copy-of' AND target = original.target))"""
STATUS = f"CASE WHEN id IN {REPLACED} THEN 'superseded' ELSE status END"
COLUMNS = ", ".join(STATUS if name == "status" else f"entries.{name}" for name in Entry._fields)
NEWEST_FIRST = "ORDER BY time DESC, entries.line DESC, id"
# No query meets what other worktrees have unless it asks to.
HERE = "scope != 'sibling'"
HERE_OR_NEW = f"""({HERE} OR NOT EXISTS
    (SELECT 1 FROM entries AS own WHERE own.id = entries.id AND own.scope != 'sibling'))"""
REPLACED_THERE = "(SELECT target FROM links WHERE kind = 'supersedes-there')"
ALL = -1  # as a limit


def marks(values: Sequence[object]) -> str:
    return f"({', '.join('?' * len(values))})"


def detail(name: str) -> str:
    """One of an entry's details, which is NULL where it is empty."""
    return f"json_extract(extra, '$.{name}')"


def conditions(filters: Filters) -> tuple[str, list[object]]:
    clauses = [f"status != 'empty' AND {NOT_IMPORTED}"]
    values: list[object] = []

    def add(clause: str, *given: object) -> None:
        clauses.insert(-1, clause)  # the costly test stays last
        values.extend(given)

    add(HERE_OR_NEW if filters.siblings else HERE)
    for test, wanted in (
        ("type IN", filters.types),
        ("type NOT IN", filters.without_types),
        ("scope IN", filters.scopes),
        (f"{STATUS} IN", filters.statuses),
        ("status NOT IN", filters.without_statuses),
    ):
        if wanted:
            add(f"{test} {marks(wanted)}", *wanted)
    if filters.plan_status:
        add("(type != 'plan' OR status = ?)", filters.plan_status)
    for tag in filters.tags:
        add("instr(' ' || folded(tags) || ' ', folded(?))", f" {tag} ")
    # A bare date means the day as its writer recorded it, in whatever time zone.
    for sign, moment in ((">=", filters.since), ("<=", filters.until)):
        if len(moment) == 10:
            add(f"created != '' AND substr(created, 1, 10) {sign} ?", moment)
        elif moment:
            add(f"created != '' AND time {sign} ?", dates.seconds(moment))
    if not filters.conversations and not filters.types:
        add("type NOT IN ('conversation', 'daily')")
    if not filters.archived:
        add("NOT archived AND (expires = '' OR expires >= ?)", dates.today())
        if not filters.statuses:
            add(f"status != 'superseded' AND id NOT IN {REPLACED}")
            if filters.siblings:
                add(f"({HERE} OR id NOT IN {REPLACED_THERE})")
    return " AND ".join(clauses), values


def select(
    db: Index,
    clause: str,
    values: Sequence[object] | Mapping[str, object] = (),
    limit: int = ALL,
    offset: int = 0,
    *,
    siblings: bool = False,
) -> list[Entry]:
    among = HERE_OR_NEW if siblings else HERE
    query = f"""SELECT {COLUMNS} FROM entries WHERE {among} AND ({clause})
        {NEWEST_FIRST} LIMIT {limit} OFFSET {offset}"""
    return list(map(Entry._make, db.execute(query, values)))


def select_tasks(
    db: Index, clause: str, values: Sequence[object] = (), *, siblings: bool = False
) -> list[Task]:
    among = "1" if siblings else HERE
    rows = db.execute(f"SELECT * FROM tasks WHERE {among} AND ({clause}) ORDER BY path, line", values)
    return list(map(Task._make, rows))

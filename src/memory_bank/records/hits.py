"""Entries as `search`, `recall` and the brief report them."""

from collections.abc import Sequence

from memory_bank.bank.citations import about_of, citations_of
from memory_bank.bank.model import Entry
from memory_bank.bank.workspace import Workspace
from memory_bank.base import dates
from memory_bank.base.light_typing import TypedDict
from memory_bank.base.markdown import shorten
from memory_bank.codebase.freshness import Checker
from memory_bank.records.staleness import Standing, standings

NO_MATCH = "NO_MATCH"
TITLE_BYTES = 160  # in a heading
UNREMARKABLE = ("active", "accepted", "open")


class Hit(TypedDict):
    id: str
    path: str
    line: int
    title: str
    type: str
    status: str
    scope: str
    branch: str  # of the other worktree that has it; empty if it is here
    snippet: str
    stale: bool
    stale_reason: str
    unchecked: bool  # so it is not known to be fresh
    code: list[str]
    about: list[str]
    label: str
    tags: list[str]
    created: str
    client: str  # of a session or a conversation
    next: str


class Hits(TypedDict):
    hits: list[Hit]


def to_hit(ws: Workspace, entry: Entry, line: int, snippet: str, checker: Checker) -> Hit:
    [standing] = standings(checker, [entry])
    return hit_of(ws, standing, line, snippet)


def hit_of(ws: Workspace, standing: Standing, line: int, snippet: str) -> Hit:
    entry = standing.entry
    details = entry.details
    has_expired = bool(entry.expires) and entry.expires < dates.today()
    return Hit(
        id=entry.id,
        path=ws.shown(entry.path),
        line=line,
        title=entry.title,
        type=entry.type,
        status="expired" if has_expired else entry.status,
        scope=entry.scope_name,
        branch=entry.sibling_branch,
        snippet=snippet,
        stale=bool(standing.changes),
        stale_reason=standing.reason,
        unchecked=not standing.is_checked,
        code=[citation.name for citation in citations_of(entry)],
        about=about_of(entry),
        label=entry.label,
        tags=entry.tags.split(),
        created=entry.created,
        client=details.client,
        next=details.next,
    )


def hit_heading(hit: Hit) -> str:
    """ID, kind and title. The usual status and the team scope go without saying."""
    facts = [hit["type"], hit["label"]]
    if hit["status"] not in UNREMARKABLE:
        facts.append(hit["status"])
    if hit["branch"]:
        facts.append(f"on branch {hit['branch']}")
    elif hit["scope"] != "team":
        facts.append(hit["scope"])
    return (
        f"{hit['id']} [{' '.join(filter(None, facts))}] {shorten(hit['title'], TITLE_BYTES)}{_caution(hit)}"
    )


def _caution(hit: Hit) -> str:
    if hit["stale"]:
        return f" (stale: {shorten(hit['stale_reason'], 140)})"
    return " (unchecked against the code)" if hit["unchecked"] else ""


def hit_table(hits: Sequence[Hit]) -> list[tuple[str, ...]]:
    return [("ID", "Type", "Status", "Scope", "Record"), *map(_table_row, hits)]


def _table_row(hit: Hit) -> tuple[str, ...]:
    kind = f"{hit['type']} {hit['label']}".strip()
    status = "unchecked" if hit["unchecked"] else hit["status"]
    if hit["stale"]:
        status = "stale"
    record = [hit["title"], hit["snippet"], hit["stale_reason"], f"{hit['path']}:{hit['line']}"]
    return hit["id"], kind, status, hit["scope"], "\n".join(filter(None, record))

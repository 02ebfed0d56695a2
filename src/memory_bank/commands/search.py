"""`search` and `list`: find entries by their words, or by filters alone."""

from collections.abc import Sequence
from typing import TypedDict, Unpack

from memory_bank.bank.model import ENTRY_TYPES, SCOPES
from memory_bank.bank.workspace import Workspace
from memory_bank.base import dates
from memory_bank.base.errors import BadUsage
from memory_bank.base.markdown import shorten
from memory_bank.commands.result import Result
from memory_bank.records.hits import NO_MATCH, Hit, Hits, hit_heading, hit_table, to_hit
from memory_bank.records.staleness import checker_for
from memory_bank.search import catalog, rank
from memory_bank.search.filters import Filters
from memory_bank.search.finding import find_entries
from memory_bank.search.reading import reading, recovering, tell_problems

DEFAULT_HITS = 8
MAX_QUERY_CHARACTERS = 8000
MOST_LISTED_IN_TEXT = 40


class Wanted(TypedDict, total=False):
    """Each list item may hold several values with commas between them."""

    types: Sequence[str]
    tags: Sequence[str]
    scopes: Sequence[str]
    statuses: Sequence[str]
    since: str | None
    until: str | None
    sessions: bool
    archived: bool


@recovering
def run(
    ws: Workspace, query: str, limit: int | None = None, offset: int = 0, **wanted: Unpack[Wanted]
) -> Result[Hits]:
    filters = _filters(wanted)
    query = query[:MAX_QUERY_CHARACTERS]
    end = offset + (limit or DEFAULT_HITS)
    with reading(ws) as db:
        checker = checker_for(ws, db)
        found = find_entries(ws, db, query, filters, end + 1)  # one more, to learn whether there are more
        hits = [to_hit(ws, entry, *rank.snippet(db, entry, query), checker) for entry in found[offset:end]]
        tell_problems(ws, db)
    if not hits:
        return Result({"hits": []}, NO_MATCH)
    text = "\n".join(_hit_text(hit) for hit in hits)
    footer = "More match: add words, a filter or --limit." if len(found) > end and not limit else ""
    return Result({"hits": hits}, text, table=hit_table(hits), footer=footer, recalled=True)


def _hit_text(hit: Hit) -> str:
    lines = [hit_heading(hit), hit["snippet"], f"{hit['path']}:{hit['line']}"]
    return "\n  ".join(line for line in lines if line)


@recovering
def list_entries(
    ws: Workspace, limit: int | None = None, offset: int = 0, **wanted: Unpack[Wanted]
) -> Result[Hits]:
    """Newest first. Without a limit the JSON has them all, and the text says how many more there are."""
    filters = _filters(wanted)
    if not filters.types:
        filters = filters._replace(without_types=("page", "map"))
    with reading(ws) as db:
        found = catalog.entries(db, filters, limit or -1, offset)
        checker = checker_for(ws, db)
        hits = [to_hit(ws, entry, entry.line, shorten(entry.summary, 200), checker) for entry in found]
        tell_problems(ws, db)
    if not hits:
        return Result({"hits": []}, NO_MATCH)
    shown = hits[: limit or MOST_LISTED_IN_TEXT]
    text = "\n".join(f"{hit['created'][:10]} {hit_heading(hit)}".lstrip() for hit in shown)
    footer = f"{len(hits) - len(shown)} more: add a filter or --limit." if len(hits) > len(shown) else ""
    return Result({"hits": hits}, text, table=hit_table(shown), footer=footer, recalled=True)


def _filters(wanted: Wanted) -> Filters:
    since = wanted.get("since")
    until = wanted.get("until")
    scopes = _values(wanted.get("scopes", ()), "--scope", (*SCOPES, "all"))
    types = _values(wanted.get("types", ()), "--type", ENTRY_TYPES)
    return Filters(
        types=[kind for kind in ENTRY_TYPES if kind in types],
        tags=[tag.lstrip("#") for tag in _values(wanted.get("tags", ()), "--tag")],
        scopes=[] if "all" in scopes else [scope for scope in SCOPES if scope in scopes],
        statuses=_values(wanted.get("statuses", ()), "--status"),
        since=dates.parse_moment(since, "--since") if since else "",
        until=dates.parse_moment(until, "--until") if until else "",
        conversations=wanted.get("sessions", False),
        archived=wanted.get("archived", False),
    )


def _values(given: Sequence[str], flag: str, choices: Sequence[str] = ()) -> list[str]:
    values = [value for typed in given for value in typed.lower().replace(",", " ").split()]
    if choices and (unknown := [value for value in values if value not in choices]):
        raise BadUsage(f"{flag} {unknown[0]} is not known. Choose from {', '.join(choices)}.")
    return values

"""`search` and `list`: find entries by their words, or by filters alone."""

from collections.abc import Sequence
from typing import TypedDict, Unpack

from memory_bank.bank.model import ENTRY_TYPES
from memory_bank.bank.scopes import SCOPES
from memory_bank.bank.statuses import with_synonyms
from memory_bank.bank.workspace import Workspace
from memory_bank.base import dates, git
from memory_bank.base.errors import BadUsage
from memory_bank.base.markdown import counted, shorten
from memory_bank.commands.result import Result
from memory_bank.records.hits import NO_MATCH, Hit, Hits, hit_heading, hit_of, hit_table
from memory_bank.records.stale_groups import GroupRow, confirm_command, grouped
from memory_bank.records.staleness import IN_FORCE, Standing, checker_for, standings
from memory_bank.search import catalog, rank
from memory_bank.search.filters import Filters
from memory_bank.search.finding import find_entries
from memory_bank.search.reading import reading, recovering, tell_problems
from memory_bank.search.related.finding import only_brushes, related_to
from memory_bank.search.related.model import Related, related_lines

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


class StaleHits(Hits):
    groups: list[GroupRow]


class Found(Hits):
    related: list[Related]


@recovering
def run(
    ws: Workspace,
    query: str,
    limit: int | None = None,
    offset: int = 0,
    with_related: bool = True,
    **wanted: Unpack[Wanted],
) -> Result[Found]:
    filters = _filters(wanted)._replace(siblings=True)
    query = query[:MAX_QUERY_CHARACTERS]
    end = offset + (limit or DEFAULT_HITS)
    with reading(ws) as db:
        found = find_entries(ws, db, query, filters, end + 1)  # one more, to learn whether there are more
        hits = [
            hit_of(ws, standing, *rank.snippet(db, standing.entry, query))
            for standing in standings(checker_for(ws, db), found[offset:end])
        ]
        tell_problems(ws, db)
    is_narrowed = offset > 0 or any(wanted.values())
    related = related_to(ws, query) if with_related and not is_narrowed else []
    if any(source["kind"] == "doc" for source in related):
        hits = [hit for hit in hits if not _is_status_by_chance(hit, query)]
    data = Found(hits=hits, related=related)
    if not hits and not related:
        return Result(data, NO_MATCH)
    if not hits:
        return Result(data, "\n".join(related_lines(related)), heading=NO_MATCH, recalled=True)
    text = "\n".join([*map(_hit_text, hits), *related_lines(related)])
    table = [*hit_table(hits), *map(_related_row, related)]
    footer = "More match: add words, a filter or --limit." if len(found) > end and not limit else ""
    return Result(data, text, table=table, footer=footer, recalled=True)


def _is_status_by_chance(hit: Hit, query: str) -> bool:
    """STATUS.md is in every brief, so a stray word in it is not worth a place above the docs."""
    is_status = hit["type"] == "page" and hit["path"].endswith("/STATUS.md")
    has_command = "`" in hit["snippet"]
    return is_status and not has_command and only_brushes(query, f"{hit['title']} {hit['snippet']}")


def _related_row(related: Related) -> tuple[str, ...]:
    lines = [related["title"], related["snippet"], related["ref"]]
    return "", related["kind"], "", "related", "\n".join(filter(None, lines))


def _hit_text(hit: Hit) -> str:
    lines = [hit_heading(hit), hit["snippet"], f"{hit['path']}:{hit['line']}"]
    return "\n  ".join(line for line in lines if line)


@recovering
def list_entries(
    ws: Workspace, limit: int | None = None, offset: int = 0, stale: bool = False, **wanted: Unpack[Wanted]
) -> Result[Hits]:
    """Newest first. Without a limit the JSON has them all, and the text says how many more there are."""
    filters = _filters(wanted)
    if stale:
        return _list_stale(ws, filters, limit, offset)
    if not filters.types:
        filters = filters._replace(without_types=("page", "map"))
    with reading(ws) as db:
        found = catalog.entries(db, filters, limit or -1, offset)
        hits = [_listed(ws, standing) for standing in standings(checker_for(ws, db), found)]
        tell_problems(ws, db)
    if not hits:
        return Result({"hits": []}, NO_MATCH)
    shown = hits[: limit or MOST_LISTED_IN_TEXT]
    text = "\n".join(f"{hit['created'][:10]} {hit_heading(hit)}".lstrip() for hit in shown)
    footer = f"{len(hits) - len(shown)} more: add a filter or --limit." if len(hits) > len(shown) else ""
    return Result({"hits": hits}, text, table=hit_table(shown), footer=footer, recalled=True)


def _listed(ws: Workspace, standing: Standing) -> Hit:
    return hit_of(ws, standing, standing.entry.line, shorten(standing.entry.summary, 200))


def _list_stale(ws: Workspace, filters: Filters, limit: int | None, offset: int) -> Result[StaleHits]:
    if not filters.statuses:
        filters = filters._replace(without_statuses=IN_FORCE.without_statuses)
    with reading(ws) as db:
        found = standings(checker_for(ws, db), catalog.citing_code(db, filters))
        tell_problems(ws, db)
    if unchecked := sum(not standing.is_checked for standing in found):
        git.require_working(ws.project)
        ws.tell(f"{counted(unchecked, 'record')} unchecked, fingerprinted by a later release.")
    in_order = [standing for group in grouped(found) for standing in group.standings]
    stale = in_order[offset:][:limit]
    data = StaleHits(
        hits=[_listed(ws, standing) for standing in stale], groups=[group.row for group in grouped(stale)]
    )
    if not stale:
        return Result(data, NO_MATCH)
    # A command names only records that are shown: nobody should confirm what they have not seen.
    shown = stale[: limit or MOST_LISTED_IN_TEXT]
    lines = []
    for group in grouped(shown):
        lines.append(shorten(group.change, 400))
        lines += [f"  {member.entry.id} {shorten(member.entry.name, 160)}" for member in group.standings]
        lines.append(f"  {confirm_command(group.standings)}")
    footer = "Confirm those that still hold. Replace the others: `memory-bank note TITLE --supersedes ID`."
    if len(stale) > len(shown):
        footer += f" {len(stale) - len(shown)} more: add a filter or --limit."
    return Result(data, "\n".join(lines), footer=footer, recalled=True)


def _filters(wanted: Wanted) -> Filters:
    since = wanted.get("since")
    until = wanted.get("until")
    scopes = _values(wanted.get("scopes", ()), "--scope", (*SCOPES, "all"))
    types = _values(wanted.get("types", ()), "--type", ENTRY_TYPES)
    return Filters(
        types=[kind for kind in ENTRY_TYPES if kind in types],
        tags=[tag.lstrip("#") for tag in _values(wanted.get("tags", ()), "--tag")],
        scopes=[] if "all" in scopes else [scope for scope in SCOPES if scope in scopes],
        statuses=with_synonyms(_values(wanted.get("statuses", ()), "--status")),
        since=dates.parse_moment(since, "--since") if since else "",
        until=dates.parse_moment(until, "--until") if until else "",
        conversations=wanted.get("sessions", False),
        archived=wanted.get("archived", False),
        siblings="sibling" in scopes,
    )


def _values(given: Sequence[str], flag: str, choices: Sequence[str] = ()) -> list[str]:
    values = [value for typed in given for value in typed.lower().replace(",", " ").split()]
    if choices and (unknown := [value for value in values if value not in choices]):
        raise BadUsage(f"{flag} {unknown[0]} is not known. Choose from {', '.join(choices)}.")
    return values

"""Records whose code has changed."""

from collections.abc import Collection
from typing import NamedTuple

from memory_bank.bank.model import Entry
from memory_bank.bank.scopes import Scope
from memory_bank.bank.workspace import Workspace
from memory_bank.base.errors import Refusal
from memory_bank.codebase.freshness import Checker
from memory_bank.records.changing import about_paths, cited, editable
from memory_bank.records.confirming import NewPlaces, NotAsSeen, PlaceGone, confirm_all
from memory_bank.records.stale_groups import Group, grouped
from memory_bank.records.staleness import all_standings, checker_for
from memory_bank.records.writing import writing
from memory_bank.search.reading import reading, recovering
from memory_bank.web.cited_code import CitedCode, cited_code, versions
from memory_bank.web.language import translator_for
from memory_bank.web.messages import for_the_page
from memory_bank.web.screens import records
from memory_bank.web.screens.screen import Done, Fields, Screen, paged

GROUPS_PER_PAGE = 10
MOST_IN_A_GROUP = 200


class Member(NamedTuple):
    entry: Entry
    version: str


class ShownGroup(NamedTuple):
    code: CitedCode  # as its oldest record cites it, which shows the most
    members: list[Member]
    members_left: int


@recovering
def stale(ws: Workspace, fields: Fields, first: Collection[str] = ()) -> Screen:
    """The groups of the records in `first`, given by path, lead the list."""
    with reading(ws) as db:
        checker = checker_for(ws, db)
        found = all_standings(checker, db)
        groups = grouped(found)
        groups.sort(key=lambda group: all(ws.shown(one.entry.path) not in first for one in group.standings))
        values = paged(groups, fields, GROUPS_PER_PAGE)
        values["items"] = [_shown(ws, checker, group) for group in values["items"]]
    counts = {
        "change_count": len(groups),
        "record_count": sum(len(group.standings) for group in groups),
        "unchecked_count": sum(not standing.is_checked for standing in found),
    }
    return Screen("stale", values | counts)


def _shown(ws: Workspace, checker: Checker, group: Group) -> ShownGroup:
    listed = sorted(group.standings, key=lambda standing: standing.entry.time)[:MOST_IN_A_GROUP]
    members = [
        Member(standing.entry, version)
        for standing, version in zip(listed, versions(checker, listed), strict=True)
    ]
    return ShownGroup(cited_code(ws, checker, listed[0]), members, len(group.standings) - len(listed))


def confirm_one(ws: Workspace, fields: Fields) -> Screen | Done:
    _ = translator_for(ws)
    name = fields.get("id", "")
    try:
        _confirm(ws, {name: fields.get("version", "")}, fields)
    except NotAsSeen:
        _tell_of_change(ws)
        return records.record(ws, {"id": name})._replace(status=409)
    return Done(_("Confirmed: it still holds."), "record", {"id": name})


def confirm_group(ws: Workspace, fields: Fields) -> Screen | Done:
    _ = translator_for(ws)
    ticked = [value.partition(" ") for name, value in fields.items() if name.startswith("record-")]
    seen = {path: version for version, _space, path in ticked}
    if not seen:
        raise Refusal(_("Nothing was confirmed: no record was ticked."))
    try:
        _confirm(ws, seen, fields)
    except NotAsSeen:
        _tell_of_change(ws)
        return stale(ws, {}, first=seen)._replace(status=409)
    if len(seen) == 1:
        return Done(_("Confirmed: it still holds."), "stale")
    return Done(_("Confirmed {count} records.", count=len(seen)), "stale")


def _tell_of_change(ws: Workspace) -> None:
    _ = translator_for(ws)
    warning = _(
        "Nothing was confirmed: the code or the record changed after the page loaded. "
        "Here it is as it is now."
    )
    ws.tell(warning)


@recovering
def _confirm(ws: Workspace, versions_by_name: dict[str, str], fields: Fields) -> None:
    """A script may give no version, and then confirms the code as it is."""
    _ = translator_for(ws)
    with writing(ws) as writer:
        entries = {editable(writer, name): version for name, version in versions_by_name.items()}
        is_global = any(entry.scope == "global" for entry in entries)
        new = _new_places(ws, fields, "global" if is_global else None)
        seen = {entry: version for entry, version in entries.items() if version}
        try:
            confirm_all(writer, list(entries), new, seen)
        except PlaceGone as gone:
            raise Refusal(
                _("Nothing was confirmed. {why} Say where it is now, or supersede the record.", why=gone.why)
            ) from gone


def _new_places(ws: Workspace, fields: Fields, scope: Scope | None) -> NewPlaces:
    """Each place that is gone has a field of its own."""
    _ = translator_for(ws)
    code = [value for name, value in fields.items() if name.startswith("code-")]
    about = [value for name, value in fields.items() if name.startswith("about-")]
    at_the_top = ws._replace(cwd=ws.project)  # wherever the page was started
    try:
        return NewPlaces(
            cited(at_the_top, code, scope), about_paths(at_the_top, about, scope), keeps_the_rest=True
        )
    except Refusal as refusal:
        why = for_the_page(str(refusal), _)
        raise Refusal(_("Nothing was confirmed. {why}", why=why)) from refusal

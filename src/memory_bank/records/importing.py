"""Making records of other tools' memory. The sources stay as they are."""

import os
import re
from collections.abc import Callable, Sequence
from typing import NotRequired, TypedDict

from memory_bank.bank.boilerplate import said_in, wording_of
from memory_bank.bank.compose import NewFile, new_record
from memory_bank.bank.foreign.found import Found
from memory_bank.bank.foreign.importers import OtherMemory, read_source, sources_in, tool_of
from memory_bank.bank.foreign.in_place import folder_holding, folders_read_in_place
from memory_bank.bank.foreign.instructions import NAMES, PERSONAL_NAMES
from memory_bank.bank.foreign.trackers import TRACKERS, named_trackers, read_tracker, root_of
from memory_bank.bank.inputs import accept_tags, accept_text
from memory_bank.bank.links import relink
from memory_bank.bank.model import Entry, record_type
from memory_bank.bank.scopes import Scope
from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.base import dates
from memory_bank.base.errors import Refusal
from memory_bank.base.files import Changes, is_inside, relative
from memory_bank.base.folders import home_folder
from memory_bank.base.names import derived_id
from memory_bank.base.redact import clean
from memory_bank.base.redact_format1 import text_for_ids
from memory_bank.records.importing_tracked import import_tracked
from memory_bank.records.writing import writing
from memory_bank.search import catalog
from memory_bank.search.reading import reading
from memory_bank.search.store import Index

LONGEST_TEXT = 8_000_000
READ_IN_PLACE = "it is read in place, so `start` and `search` have it already, and a copy would fall behind"
CLIENT_MEMORY_FOLDER = r"projects.[^/\\]+.memory\b"


class ImportedRow(TypedDict):
    id: str
    path: str
    origin: str
    title: str
    type: str
    scope: Scope


class SkippedRow(TypedDict):
    path: str
    reason: str


class Imported(TypedDict):
    imported: list[ImportedRow]
    skipped: list[SkippedRow]
    unchanged: int
    instruction_files: NotRequired[list[str]]  # those that were not named, and so not imported
    updated: int  # records of a tracker whose state, order or place was brought up to date


def named_sources(ws: Workspace, typed: str) -> list[OtherMemory]:
    path = os.path.realpath(os.path.join(ws.cwd, os.path.expanduser(typed)))
    if not os.path.exists(path):
        raise Refusal(f"{typed} does not exist. Give a folder or a file.")
    is_in_bank = any(is_inside(path, bank.root) for bank in (ws.team, ws.private) if bank)
    if is_in_bank and tool_of(path) != "cline":
        raise Refusal(f"{typed} is in the bank already. `memory-bank migrate` converts another tool's bank.")
    if trackers := named_trackers(path):
        return trackers
    if os.path.isdir(path) and (inside := list(sources_in(path))):
        return inside
    return [OtherMemory(tool_of(path), path, personal=_is_personal(ws, path))]


def _is_personal(ws: Workspace, path: str) -> bool:
    if is_inside(path, ws.project):
        return False
    return os.path.isfile(os.path.join(path, "MEMORY.md")) or bool(re.search(CLIENT_MEMORY_FOLDER, path))


def import_sources(ws: Workspace, sources: Sequence[OtherMemory], scope: Scope | None) -> Imported:
    with writing(ws, scope) as writer:
        report, changes = _read_sources(ws, writer.db, sources, scope, writer.lock)
        writer.save(changes, link_from_pages=False)
    return report


def preview_import(ws: Workspace, sources: Sequence[OtherMemory], scope: Scope | None) -> Imported:
    with reading(ws) as db:
        report, _ = _read_sources(ws, db, sources, scope, ws.bank)
    return report


def _read_sources(
    ws: Workspace,
    db: Index,
    sources: Sequence[OtherMemory],
    scope: Scope | None,
    bank_for: Callable[[Scope | None], Bank],
) -> tuple[Imported, Changes]:
    report = Imported(imported=[], skipped=[], unchanged=0, updated=0)
    changes: Changes = {}
    in_place = [] if scope == "global" else folders_read_in_place(ws)
    for source in sources:
        usual_scope: Scope | None = "private" if source.personal else None
        bank = bank_for(scope or usual_scope)
        if source.tool in TRACKERS:
            changes |= _read_tracker(ws, db, bank, source, report)
            continue
        for found in read_source(source, _link_limit(ws, source)):
            origin = origin_of(ws, found)
            if folder := folder_holding(found.path, in_place):
                skipped = SkippedRow(path=ws.shown(folder), reason=READ_IN_PLACE)
                if skipped not in report["skipped"]:
                    report["skipped"].append(skipped)
            elif found.is_only_an_update and not catalog.linking_to(db, "origin", origin):
                continue
            elif found.skipped:
                report["skipped"].append(SkippedRow(path=origin, reason=found.skipped))
            elif source.tool == "markdown" and os.path.basename(found.path) in (*NAMES, *PERSONAL_NAMES):
                reason = "it is an instruction file, which `memory-bank import` splits when it is named"
                report["skipped"].append(SkippedRow(path=origin, reason=reason))
            elif record := _record(ws, db, bank, found, origin):
                changes[record.path] = record.data
                if found.guess:
                    ws.tell(f"{origin}: {found.guess}. Check record {record.id}.")
                row = ImportedRow(
                    id=record.id,
                    path=ws.shown(record.path),
                    origin=origin,
                    title=clean(found.title),
                    type=found.type,
                    scope=bank.scope,
                )
                report["imported"].append(row)
            else:
                report["unchanged"] += 1
    return report, changes


def _read_tracker(ws: Workspace, db: Index, bank: Bank, source: OtherMemory, report: Imported) -> Changes:
    items = {}
    for item in read_tracker(source, _link_limit(ws, source)):
        origin = origin_of(ws, item.found)
        if item.found.skipped:
            report["skipped"].append(SkippedRow(path=origin, reason=item.found.skipped))
        else:
            items[origin] = item
    changes: Changes = {}
    for outcome in import_tracked(ws, db, bank, origin_of(ws, Found(root_of(source))), items):
        changes |= outcome.changes
        if outcome.kind != "imported":
            report[outcome.kind] += 1
            continue
        found = items[outcome.origin].found
        if found.guess:
            ws.tell(f"{outcome.origin}: {found.guess}. Check record {outcome.id}.")
        row = ImportedRow(
            id=outcome.id,
            path=ws.shown(outcome.path),
            origin=outcome.origin,
            title=clean(found.title),
            type=found.type,
            scope=bank.scope,
        )
        report["imported"].append(row)
    return changes


def _link_limit(ws: Workspace, source: OtherMemory) -> str:
    """The folder beyond which the source's links are not followed."""
    if source.path.startswith(ws.project + os.sep):
        return ws.project
    if os.path.isfile(source.path):
        return os.path.dirname(source.path)
    return source.path


def origin_of(ws: Workspace, found: Found) -> str:
    """Without this machine's folders, since the record may be committed."""
    origin = ws.shown(found.path)
    home = os.path.realpath(home_folder(ws.env))
    if origin.startswith(home + os.sep):
        origin = f"~/{relative(origin, home)}"
    origin = origin.replace(os.sep, "/")
    if found.part:
        origin += f"#{found.part}"
    return clean(origin)


def _record(ws: Workspace, db: Index, bank: Bank, found: Found, origin: str) -> NewFile | None:
    """None if it is there already. A source that has changed since supersedes its earlier record."""
    checksum = derived_id(text_for_ids(found.content))
    earlier = catalog.linking_to(db, "origin", origin)
    if _is_there_already(found, checksum, earlier) or _is_in_a_larger_copy(db, found, origin):
        return None
    text = accept_text(ws, found.text, f"text of {origin}", LONGEST_TEXT)
    if is_inside(found.path, ws.project):
        text = relink(text, found.path, {found.path: bank.path("notes", "record.md")})
    replaced = [entry.id for entry in earlier if entry.status != "superseded" or found.status == "superseded"]
    fields: dict[str, str | list[str]] = {
        "tags": accept_tags(ws, " ".join(found.tags)),
        "created": found.created or dates.now(),
        "label": found.label,
        "origin": origin,
        "origin_sum": checksum,
        "supersedes": replaced,
    }
    if found.status:
        fields["status"] = accept_text(ws, found.status)
    return new_record(bank, record_type(found.type) or "note", accept_text(ws, found.title), text, fields)


def _is_in_a_larger_copy(db: Index, found: Found, origin: str) -> bool:
    """The first release put several decisions of a log, or all of them, in one record."""
    if found.type != "decision" or not found.part:
        return False
    file = origin.partition("#")[0]
    wanted = {wording_of(line) for line in said_in(clean(found.text))}
    for other in catalog.all_targets(db, "origin"):
        if other.partition("#")[0] == file:
            for entry in catalog.linking_to(db, "origin", other):
                held = {wording_of(line) for line in catalog.text_of(db, entry).split("\n")}
                is_named_there = any(wording_of(clean(found.part)) in line for line in held)
                if is_named_there and wanted <= held:
                    return True
    return False


def _is_there_already(found: Found, checksum: str, earlier: list[Entry]) -> bool:
    if earlier and found.type == "decision" and found.part:  # an entry of a log is imported once
        return True
    return any(entry.details.origin_sum == checksum for entry in earlier)

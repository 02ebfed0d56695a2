"""`import`: bring in other tools' memory. The sources stay as they are."""

import os
import re
from collections.abc import Iterator
from contextlib import nullcontext
from typing import TypedDict

from memory_bank.bank.compose import NewFields, NewFile, new_record
from memory_bank.bank.foreign.importers import Found, OtherMemory, read_source, sources_in, tool_of
from memory_bank.bank.inputs import accept_tags, accept_text
from memory_bank.bank.links import relink
from memory_bank.bank.model import Scope, record_type
from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.base import dates, git
from memory_bank.base.errors import Refusal
from memory_bank.base.files import Changes, is_inside, relative
from memory_bank.base.folders import home_folder
from memory_bank.base.markdown import counted
from memory_bank.base.names import derived_id
from memory_bank.base.redact import clean
from memory_bank.commands.result import Result
from memory_bank.install.adapters import memory_folders
from memory_bank.records.writing import writing
from memory_bank.review.capture import search_for
from memory_bank.search import catalog
from memory_bank.search.reading import reading, recovering
from memory_bank.search.store import Index

MOST_SHOWN = 20


class Row(TypedDict):
    id: str
    path: str
    origin: str
    title: str
    type: str
    scope: str


class Imported(TypedDict):
    imported: list[Row]
    skipped: list[dict[str, str]]
    unchanged: int


@recovering
def run(
    ws: Workspace, path: str | None = None, dry_run: bool = False, scope: Scope | None = None
) -> Result[Imported]:
    sources = list(_named(ws, path) if path else [*sources_in(ws.project), *_clients_memory(ws)])
    data = Imported(imported=[], skipped=[], unchanged=0)
    with (
        nullcontext() if dry_run else writing(ws, scope) as writer,
        nullcontext(writer.db) if writer else reading(ws) as db,
    ):
        changes: Changes = {}
        for source in sources:
            wanted = scope or ("private" if source.personal else None)
            bank = writer.lock(wanted) if writer else ws.bank(wanted)
            limit = (
                ws.project
                if source.path.startswith(ws.project + os.sep)
                else os.path.dirname(source.path)
                if os.path.isfile(source.path)
                else source.path
            )
            for found in read_source(source, limit):
                origin = _origin(ws, found)
                if found.skipped:
                    data["skipped"].append({"path": origin, "reason": found.skipped})
                elif record := _record(ws, db, bank, found, origin):
                    changes[record.path] = record.data
                    data["imported"].append(
                        Row(
                            id=record.id,
                            path=ws.shown(record.path),
                            origin=origin,
                            title=clean(found.title),
                            type=found.type,
                            scope=bank.scope,
                        )
                    )
                else:
                    data["unchanged"] += 1
        if writer:
            writer.save(changes, link_from_pages=False)
    return Result(
        data,
        _text(data, dry_run)
        if sources
        else "Found nothing to import. `memory-bank import PATH` takes any Markdown folder.",
    )


def _named(ws: Workspace, typed: str) -> Iterator[OtherMemory]:
    path = os.path.realpath(os.path.join(ws.cwd, os.path.expanduser(typed)))
    if not os.path.exists(path):
        raise Refusal(f"{typed} does not exist. Give a folder or a file.")
    if any(is_inside(path, bank.root) for bank in (ws.team, ws.private) if bank) and tool_of(path) != "cline":
        raise Refusal(f"{typed} is in the bank already. `memory-bank migrate` converts another tool's bank.")
    personal = not is_inside(path, ws.project) and (
        os.path.isfile(os.path.join(path, "MEMORY.md")) or bool(re.search(r"projects.[^/\\]+.memory\b", path))
    )
    inside = list(sources_in(path)) if os.path.isdir(path) else []
    yield from inside or [OtherMemory(tool_of(path), path, personal)]


def _clients_memory(ws: Workspace) -> Iterator[OtherMemory]:
    checkout = git.find_checkout(ws.project)
    top = checkout.main_top if checkout else ws.project
    for client, folder in memory_folders(ws.env, top, search_for(ws, [], 0, []).recorded):
        yield OtherMemory(client, folder, personal=True)


def _origin(ws: Workspace, found: Found) -> str:
    """Without this machine's folders, since the record may be committed."""
    path = ws.shown(found.path)
    path = (
        f"~/{relative(path, home)}"
        if path.startswith((home := os.path.realpath(home_folder(ws.env))) + os.sep)
        else path
    )
    return clean(path.replace(os.sep, "/") + f"#{found.part}" * bool(found.part))


def _record(ws: Workspace, db: Index, bank: Bank, found: Found, origin: str) -> NewFile | None:
    """None if it is there already. A source that has changed since supersedes its earlier record."""
    checksum, earlier = derived_id(clean(found.content)), catalog.linking_to(db, "origin", origin)
    if any(
        each.details.origin_sum == checksum or (found.type == "decision" and found.part) for each in earlier
    ):
        return None
    text = accept_text(ws, found.text, f"text of {origin}", 8_000_000)
    if is_inside(found.path, ws.project):
        text = relink(text, found.path, {found.path: bank.path("notes", "record.md")})
    fields: NewFields = {
        "tags": accept_tags(ws, " ".join(found.tags)),
        "created": found.created or dates.now(),
        "label": found.label,
        "origin": origin,
        "origin_sum": checksum,
        "supersedes": [
            each.id for each in earlier if each.status != "superseded" or found.status == "superseded"
        ],
        **({"status": accept_text(ws, found.status)} if found.status else {}),
    }
    return new_record(bank, record_type(found.type) or "note", accept_text(ws, found.title), text, fields)


def _text(data: Imported, dry_run: bool) -> str:
    rows = data["imported"]
    already = f"; {data['unchanged']} were there already" if data["unchanged"] else ""
    lines = [f"{'Would import' if dry_run else 'Imported'} {counted(len(rows), 'record')}{already}."]
    lines += [f"- {row['origin']} ({row['type']}, {row['scope']})" for row in rows[:MOST_SHOWN]]
    lines += [f"- … and {len(rows) - MOST_SHOWN} more"] * (len(rows) > MOST_SHOWN)
    return "\n".join(lines + [f"Skipped {each['path']}: {each['reason']}." for each in data["skipped"]])

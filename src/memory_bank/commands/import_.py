"""`import`: bring in other tools' memory. The sources stay as they are."""

import os
from collections.abc import Iterator

from memory_bank.bank.foreign.importers import OtherMemory, sources_in
from memory_bank.bank.foreign.instructions import instruction_files
from memory_bank.bank.scopes import Scope
from memory_bank.bank.workspace import Workspace
from memory_bank.base import git
from memory_bank.base.files import is_inside
from memory_bank.base.markdown import counted
from memory_bank.commands.result import Result
from memory_bank.install.adapters import memory_folders
from memory_bank.records.importing import Imported, import_sources, named_sources, preview_import
from memory_bank.records.instruction_import import (
    ImportedInstructions,
    import_instructions,
    named_instructions,
)
from memory_bank.records.instruction_report import advice, mention
from memory_bank.review.capture import search_for
from memory_bank.search.reading import recovering

MOST_SHOWN = 20
MOST_TITLES = 5


@recovering
def run(
    ws: Workspace, path: str | None = None, dry_run: bool = False, scope: Scope | None = None
) -> Result[Imported]:
    if path and (named := named_instructions(ws, path)):
        split = import_instructions(ws, named, scope, dry_run)
        return Result(split, _instructions_text(split, dry_run))
    sources = named_sources(ws, path) if path else [*sources_in(ws.project), *_clients_memory(ws)]
    data = preview_import(ws, sources, scope) if dry_run else import_sources(ws, sources, scope)
    data["instruction_files"] = _unnamed_instructions(ws, path)
    mentions = mention(data["instruction_files"])
    if data["imported"] or data["skipped"] or data["unchanged"] or data["updated"]:
        summary = _text(data, dry_run)
    elif sources:
        places = ", ".join(ws.shown(source.path) for source in sources)
        summary = f"{_count(data, dry_run)} There is no Markdown file, issue or task in {places}."
    elif mentions:
        summary = "Found no other tool's memory to import."
    else:
        summary = "Found nothing to import. `memory-bank import PATH` takes any Markdown folder."
    return Result(data, "\n".join([summary, *mentions]))


def _unnamed_instructions(ws: Workspace, typed: str | None) -> list[str]:
    """Those in the folder that was given, or in the project, as they would be typed here."""
    folder = os.path.join(ws.cwd, typed) if typed else ws.project
    paths = (os.path.join(ws.project, name) for name in instruction_files(ws.project))
    return [os.path.relpath(path, ws.cwd).replace(os.sep, "/") for path in paths if is_inside(path, folder)]


def _clients_memory(ws: Workspace) -> Iterator[OtherMemory]:
    checkout = git.find_checkout(ws.project)
    top = checkout.main_top if checkout else ws.project
    for client, folder in memory_folders(ws.env, top, search_for(ws, [], 0, []).recorded):
        yield OtherMemory(client, folder, personal=True)


def _count(data: Imported, dry_run: bool) -> str:
    verb = "Would import" if dry_run else "Imported"
    already = f"; {data['unchanged']} were there already" if data["unchanged"] else ""
    return f"{verb} {counted(len(data['imported']), 'record')}{already}."


def _instructions_text(data: ImportedInstructions, dry_run: bool) -> str:
    rows = data["imported"]
    lines = [_count(data, dry_run)]
    lines += [f"- {row['title']} ({row['type']}, {row['scope']})" for row in rows[:MOST_TITLES]]
    if len(rows) > MOST_TITLES:
        lines.append(f"- … and {len(rows) - MOST_TITLES} more")
    lines += [f"Skipped {row['path']}: {row['reason']}." for row in data["skipped"][:MOST_TITLES]]
    if len(data["skipped"]) > MOST_TITLES:
        lines.append(f"Skipped {len(data['skipped']) - MOST_TITLES} more.")
    return "\n".join([*lines, *advice(data)])


def _text(data: Imported, dry_run: bool) -> str:
    rows = data["imported"]
    lines = [_count(data, dry_run)]
    if data["updated"]:
        verb = "Would update" if dry_run else "Updated"
        lines[0] += f" {verb} {counted(data['updated'], 'earlier record')}."
    lines += [f"- {row['origin']} ({row['type']}, {row['scope']})" for row in rows[:MOST_SHOWN]]
    if len(rows) > MOST_SHOWN:
        lines.append(f"- … and {len(rows) - MOST_SHOWN} more")
    lines += [f"Skipped {row['path']}: {row['reason']}." for row in data["skipped"]]
    return "\n".join(lines)

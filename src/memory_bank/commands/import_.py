"""`import`: bring in other tools' memory. The sources stay as they are."""

from collections.abc import Iterator

from memory_bank.bank.foreign.importers import OtherMemory, sources_in
from memory_bank.bank.scopes import Scope
from memory_bank.bank.workspace import Workspace
from memory_bank.base import git
from memory_bank.base.markdown import counted
from memory_bank.commands.result import Result
from memory_bank.install.adapters import memory_folders
from memory_bank.records.importing import Imported, import_sources, named_sources, preview_import
from memory_bank.review.capture import search_for
from memory_bank.search.reading import recovering

MOST_SHOWN = 20


@recovering
def run(
    ws: Workspace, path: str | None = None, dry_run: bool = False, scope: Scope | None = None
) -> Result[Imported]:
    sources = named_sources(ws, path) if path else [*sources_in(ws.project), *_clients_memory(ws)]
    data = preview_import(ws, sources, scope) if dry_run else import_sources(ws, sources, scope)
    if not sources:
        return Result(data, "Found nothing to import. `memory-bank import PATH` takes any Markdown folder.")
    return Result(data, _text(data, dry_run))


def _clients_memory(ws: Workspace) -> Iterator[OtherMemory]:
    checkout = git.find_checkout(ws.project)
    top = checkout.main_top if checkout else ws.project
    for client, folder in memory_folders(ws.env, top, search_for(ws, [], 0, []).recorded):
        yield OtherMemory(client, folder, personal=True)


def _text(data: Imported, dry_run: bool) -> str:
    rows = data["imported"]
    verb = "Would import" if dry_run else "Imported"
    already = f"; {data['unchanged']} were there already" if data["unchanged"] else ""
    lines = [f"{verb} {counted(len(rows), 'record')}{already}."]
    if data["updated"]:
        verb = "Would update" if dry_run else "Updated"
        lines[0] += f" {verb} {counted(data['updated'], 'earlier record')}."
    lines += [f"- {row['origin']} ({row['type']}, {row['scope']})" for row in rows[:MOST_SHOWN]]
    if len(rows) > MOST_SHOWN:
        lines.append(f"- … and {len(rows) - MOST_SHOWN} more")
    lines += [f"Skipped {row['path']}: {row['reason']}." for row in data["skipped"]]
    return "\n".join(lines)

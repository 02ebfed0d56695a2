"""The codebase map."""

from memory_bank.bank.workspace import Workspace
from memory_bank.base.markdown import counted
from memory_bank.commands import map as codebase_map
from memory_bank.commands import search, show
from memory_bank.web.screens.screen import Done, Fields, Screen


def map_pages(ws: Workspace, fields: Fields) -> Screen:
    hits = search.list_entries(ws, types=["map"]).data["hits"]
    paths = sorted({hit["path"] for hit in hits}, key=lambda path: (path.count("/"), path))
    if not paths:
        return Screen("map", {"paths": [], "chosen": None, "text": ""})
    chosen = fields["id"] if fields.get("id") in paths else paths[0]
    return Screen("map", {"paths": paths, "chosen": chosen, "text": show.run(ws, chosen).data["text"]})


def map_now(ws: Workspace, fields: Fields) -> Done:
    mapped = codebase_map.run(ws).data
    message = f"Mapped {counted(mapped['files'], 'file')} with {mapped['lines']:,} lines"
    if mapped["unparsed"]:
        message += f"; {mapped['unparsed']} did not parse"
    return Done(f"{message}.", "map")

"""The codebase map."""

from memory_bank.bank.workspace import Workspace
from memory_bank.commands import map as codebase_map
from memory_bank.commands import search, show
from memory_bank.web.language import translator_for
from memory_bank.web.screens.screen import Done, Fields, Screen


def map_pages(ws: Workspace, fields: Fields) -> Screen:
    hits = search.list_entries(ws, types=["map"]).data["hits"]
    paths = sorted({hit["path"] for hit in hits}, key=lambda path: (path.count("/"), path))
    if not paths:
        return Screen("map", {"paths": [], "chosen": None, "text": ""})
    chosen = fields["id"] if fields.get("id") in paths else paths[0]
    return Screen("map", {"paths": paths, "chosen": chosen, "text": show.run(ws, chosen).data["text"]})


def map_now(ws: Workspace, fields: Fields) -> Done:
    _ = translator_for(ws)
    mapped = codebase_map.run(ws).data
    if mapped["unparsed"]:
        ws.tell(_("Files that did not parse: {count}", count=mapped["unparsed"]))
    counts = {"files": f"{mapped['files']:,}", "lines": f"{mapped['lines']:,}"}
    return Done(_("Mapped. Files: {files} · Lines: {lines}", **counts), "map")

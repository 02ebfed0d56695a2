"""`semantic`: choose the embedding model that `search` uses."""

import json
from typing import TypedDict

from memory_bank.bank.workspace import Workspace
from memory_bank.base import files
from memory_bank.base.extras import require_extra
from memory_bank.commands.result import Result
from memory_bank.search.models import DEFAULT_MODEL, choice_file, fetch


class Chosen(TypedDict):
    model: str
    path: str


def run(ws: Workspace, action: str, model: str | None = None) -> Result[Chosen]:
    if action == "off":
        files.save({choice_file(ws): None})
        return Result(Chosen(model="", path=""), "Search goes by words alone.")
    require_extra("semantic")
    from memory_bank.search.semantic import load

    model = model or DEFAULT_MODEL
    folder = fetch(ws, model)
    load(folder)  # a model that does not load is not chosen
    files.save({choice_file(ws): json.dumps({"folder": folder}).encode()})
    return Result(
        Chosen(model=model, path=folder), f"Search now also goes by meaning, with the model in {folder}."
    )

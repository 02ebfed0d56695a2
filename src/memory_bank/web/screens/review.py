"""Candidate lessons."""

from memory_bank.bank.model import RECORD_TYPES
from memory_bank.bank.workspace import Workspace
from memory_bank.commands import capture, promote, reconcile
from memory_bank.web.screens.screen import Done, Fields, Screen, chosen_type, paged


def review(ws: Workspace, fields: Fields) -> Screen:
    data = reconcile.run(ws).data
    candidates = [*data["candidates"], *data["corrections"]]
    return Screen("review", paged(candidates, fields) | {"types": RECORD_TYPES})


def promote_one(ws: Workspace, fields: Fields) -> Done:
    saved = promote.run(
        ws,
        name=fields.get("id", ""),
        title=fields.get("title"),
        kind=chosen_type(fields),
        text=fields.get("text"),
        scope="private" if "private" in fields else None,
    )
    return Done(saved.text, "review")


def dismiss(ws: Workspace, fields: Fields) -> Done:
    return Done(reconcile.run(ws, [fields.get("id", "")]).text, "review")


def capture_now(ws: Workspace, fields: Fields) -> Done:
    return Done(capture.run(ws).text, "review")

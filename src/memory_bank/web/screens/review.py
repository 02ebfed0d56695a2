"""Candidate lessons."""

from memory_bank.bank.model import RECORD_TYPES
from memory_bank.bank.workspace import Workspace
from memory_bank.commands import capture, promote, reconcile
from memory_bank.records.writing import writing
from memory_bank.review.candidates import as_undismissed, dismissed, redraft
from memory_bank.search.reading import recovering
from memory_bank.web.language import translator_for
from memory_bank.web.screens.screen import Done, Fields, Screen, chosen_type, paged

MOST_TO_UNDO = 20


def review(ws: Workspace, fields: Fields) -> Screen:
    data = reconcile.run(ws).data
    candidates = [*data["candidates"], *data["corrections"]]
    lately = dict(list(dismissed(ws).items())[:MOST_TO_UNDO])
    return Screen("review", paged(candidates, fields) | {"types": RECORD_TYPES, "dismissed": lately})


def promote_one(ws: Workspace, fields: Fields) -> Done:
    _ = translator_for(ws)
    saved = promote.run(
        ws,
        name=fields.get("id", ""),
        title=fields.get("title"),
        kind=chosen_type(fields),
        text=fields.get("text"),
        scope="private" if "private" in fields else None,
    ).data
    for similar in saved["similar"]:
        ws.tell(_("Check that it agrees with this: {title}", title=similar["title"]))
    return Done(_("Saved as `{path}`.", path=saved["path"]), "review")


def dismiss(ws: Workspace, fields: Fields) -> Done:
    name = fields.get("id", "")
    # The screen tells of it, beside the button that undoes it.
    reconcile.run(ws._replace(notices=[]), [name])
    return Done("", "review", {"dismissed": name})


@recovering
def undo_dismiss(ws: Workspace, fields: Fields) -> Done:
    _ = translator_for(ws)
    name = fields.get("id", "")
    with writing(ws) as writer:
        writer.lock("private")
        if name not in dismissed(ws):
            return Done(_("That candidate is not dismissed, so there was nothing to undo."), "review")
        writer.save(as_undismissed(ws, name))
    redraft(ws)
    return Done(_("It is no longer dismissed."), "review")


def capture_now(ws: Workspace, fields: Fields) -> Done:
    _ = translator_for(ws)
    captured = capture.run(ws).data
    for problem in captured["problems"][: capture.MOST_PROBLEMS]:
        ws.tell(_("Could not read all of `{path}`: {message}.", **problem))
    if not captured["captured"]:
        return Done(_("Nothing new to capture."), "review")
    return Done(_("Conversations captured: {count}", count=captured["captured"]), "review")

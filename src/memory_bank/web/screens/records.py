"""Finding, reading and changing records."""

from memory_bank.bank.model import ENTRY_TYPES, RECORD_TYPES
from memory_bank.bank.workspace import Workspace
from memory_bank.base import frontmatter
from memory_bank.commands import note, show
from memory_bank.web import edit, surroundings
from memory_bank.web.screens.screen import Done, Fields, Screen, chosen_type, found_hits


def records(ws: Workspace, fields: Fields) -> Screen:
    lists = {f"{name}s": [fields[name]] for name in ("type", "tag", "scope") if name in fields}
    found = found_hits(ws, fields, **lists, since=fields.get("since"), archived="archived" in fields)
    return Screen("records", found | {"types": ENTRY_TYPES})


def record(ws: Workspace, fields: Fields) -> Screen:
    shown = show.run(ws, fields.get("id", "")).data
    around = surroundings.run(ws, f"{shown['path']}:{shown['line']}")
    body = frontmatter.parse(shown["text"]).body
    return Screen("record", {"record": shown, "body": body, "around": around, "types": RECORD_TYPES})


def editor(ws: Workspace, fields: Fields) -> Screen:
    draft = edit.open_draft(ws, fields.get("id", ""))
    return Screen("edit", {"draft": draft, "text": draft.text})


def save(ws: Workspace, fields: Fields) -> Screen | Done:
    try:
        edit.save_draft(ws, fields.get("id", ""), fields.get("text", ""), fields.get("version", ""))
    except edit.Conflict as conflict:
        values = {"draft": conflict.theirs, "text": fields["text"], "conflict": str(conflict)}
        return Screen("edit", values, status=409)
    return Done("Saved.", "record", {"id": fields["id"]})


def supersede(ws: Workspace, fields: Fields) -> Done:
    saved = note.run(
        ws,
        title=fields.get("title", ""),
        text=fields.get("text"),
        kind=chosen_type(fields),
        tags=fields.get("tags"),
        supersedes=[fields.get("id", "")],
        code=[cited.strip() for cited in fields.get("code", "").split(",") if cited.strip()],
        # The form shows the old record's code, so an empty field was emptied on purpose.
        inherit_code=False,
    )
    return Done("Saved. The old record is kept, as superseded.", "record", {"id": saved.data["id"]})

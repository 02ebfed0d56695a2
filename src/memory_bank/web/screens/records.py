"""Finding, reading, adding, superseding, archiving and deleting records."""

import os

from memory_bank.bank.model import ENTRY_TYPES, RECORD_TYPES
from memory_bank.bank.scopes import Scope
from memory_bank.bank.workspace import Workspace
from memory_bank.base import frontmatter
from memory_bank.base.errors import Refusal
from memory_bank.base.markdown import one_line, plain_newlines
from memory_bank.base.redact import redact
from memory_bank.commands import forget, note, show
from memory_bank.records import archiving
from memory_bank.records.saving import save_record, typed_draft
from memory_bank.records.superseding import live_successors
from memory_bank.records.writing import writing
from memory_bank.search import catalog
from memory_bank.search.reading import reading, recovering
from memory_bank.web import edit, surroundings
from memory_bank.web.language import translator_for
from memory_bank.web.screens.screen import Done, Fields, Screen, chosen_type, found_hits

OWN_SCOPES: dict[str, Scope] = {"private": "private", "global": "global"}


def records(ws: Workspace, fields: Fields) -> Screen:
    lists = {f"{name}s": [fields[name]] for name in ("type", "tag", "scope") if name in fields}
    found = found_hits(ws, fields, **lists, since=fields.get("since"), archived="archived" in fields)
    return Screen("records", found | {"types": ENTRY_TYPES})


@recovering
def record(ws: Workspace, fields: Fields) -> Screen:
    shown = show.run(ws, fields.get("id", "")).data
    place = f"{shown['path']}:{shown['line']}"
    with reading(ws) as db:
        entry = catalog.find(db, ws, place, siblings=True)
        successors = live_successors(db, entry)
        similar = [catalog.with_id(db, similar_id) for similar_id in fields.get("similar", "").split()]
    values = {
        "record": shown,
        "body": frontmatter.parse(shown["text"]).body,
        "around": surroundings.run(ws, place),
        "types": RECORD_TYPES,
        "entry": entry,
        "can_move": archiving.can_move(entry),
        "successors": successors,
        "similar": list(filter(None, similar)),
        "typed": {},
    }
    return Screen("record", values)


def add_form(ws: Workspace, fields: Fields) -> Screen:
    return Screen("add", {"types": RECORD_TYPES})


def add(ws: Workspace, fields: Fields) -> Done:
    _ = translator_for(ws)
    saved = note.run(
        edit.from_top(ws),
        title=_title(ws, fields),
        text=plain_newlines(fields.get("text", "")),
        kind=chosen_type(fields),
        tags=fields.get("tags"),
        keys=fields.get("keys"),
        about=edit.listed(fields.get("about", "")),
        code=edit.listed(fields.get("code", "")),
        scope=OWN_SCOPES.get(fields.get("scope", "")),
    ).data
    similar = " ".join(row["id"] for row in saved["similar"])
    return Done(_("Saved."), "record", {"id": saved["id"], "similar": similar})


@recovering
def supersede(ws: Workspace, fields: Fields) -> Screen | Done:
    _ = translator_for(ws)
    done = _("Saved. The old record is kept, as superseded.")
    name = fields.get("id", "")
    draft = typed_draft(
        edit.from_top(ws),
        title=_title(ws, fields),
        text=plain_newlines(fields.get("text", "")),
        kind=chosen_type(fields),
        tags=fields.get("tags"),
        supersedes=[name],
        code=edit.listed(fields.get("code", "")),
        # The form shows the old record's code, so an empty field was emptied on purpose.
        inherit_code=False,
    )
    with writing(ws) as writer:
        successors = live_successors(writer.db, catalog.find(writer.db, ws, name, siblings=True))
        if not successors:
            return Done(done, "record", {"id": save_record(writer, draft).file.id})
    successor = successors[0]
    if successor.title == draft.title and one_line(draft.text) in one_line(show.full_text(successor)):
        return Done(done, "record", {"id": successor.id})  # a second click
    screen = record(ws, {"id": successor.id})
    return Screen("record", screen.values | {"typed": _typed(fields)}, status=409)


def archive_one(ws: Workspace, fields: Fields) -> Done:
    _ = translator_for(ws)
    path = _move(ws, fields.get("id", ""), to_archive=True)
    return Done(_("Archived."), "record", {"id": path})


def restore(ws: Workspace, fields: Fields) -> Done:
    _ = translator_for(ws)
    path = _move(ws, fields.get("id", ""), to_archive=False)
    return Done(_("Brought back from the archive."), "record", {"id": path})


@recovering
def _move(ws: Workspace, name: str, *, to_archive: bool) -> str:
    """Gives the path that it then has."""
    _ = translator_for(ws)
    with writing(ws) as writer:
        entry = catalog.find(writer.db, ws, name)
        if entry.archived == to_archive:
            return ws.shown(entry.path)
        if not archiving.can_move(entry):
            raise Refusal(_("Only a record with a file of its own in the bank can be moved."))
        target = archiving.other_place(ws, entry)
        if os.path.lexists(target):
            raise Refusal(_("`{path}` is in the way. Rename that file first.", path=ws.shown(target)))
        archiving.archive(writer, [archiving.Move(entry, target)])
    return ws.shown(target)


def ask_to_delete(ws: Workspace, fields: Fields) -> Screen:
    version = edit.open_draft(ws, fields.get("id", ""), whole=True).version
    return Screen("delete", record(ws, fields).values | {"version": version})


def delete(ws: Workspace, fields: Fields) -> Screen | Done:
    _ = translator_for(ws)
    asked = ask_to_delete(ws, fields)
    if asked.values["version"] != fields.get("version"):
        return Screen("delete", asked.values | {"has_changed": True}, status=409)
    forget.run(ws, fields["id"])
    return Done(_("Deleted."), "records")


def _title(ws: Workspace, fields: Fields) -> str:
    _ = translator_for(ws)
    if not fields.get("title", "").strip():
        raise Refusal(_("The title is empty. Say in one line what holds."))
    return fields["title"]


def _typed(fields: Fields) -> Fields:
    return {name: redact(value) for name, value in fields.items()}

"""The editor, and what it shows when someone else changed the file meanwhile."""

import difflib
from typing import Any

from memory_bank.bank.workspace import Workspace
from memory_bank.base.errors import Refusal
from memory_bank.base.redact import redact
from memory_bank.web import edit
from memory_bank.web.language import translator_for
from memory_bank.web.messages import for_the_page
from memory_bank.web.screens.screen import Done, Fields, Screen


def editor(ws: Workspace, fields: Fields) -> Screen:
    draft = edit.open_draft(ws, fields.get("id", ""), whole="whole" in fields)
    return Screen("edit", {"draft": draft, "words": draft.words, "marks": draft.words.marks})


def save(ws: Workspace, fields: Fields) -> Screen | Done:
    _ = translator_for(ws)
    name = fields.get("id", "")
    # An emptied field is not posted. A script that sends only the text leaves them all as they are.
    is_by_fields = any(key in fields for key in edit.FIELD_NAMES)
    typed = {key: fields.get(key, "") for key in edit.FIELD_NAMES} if is_by_fields else {}
    sent = edit.Edit(
        words=edit.Words(fields.get("text", ""), typed),
        version=fields.get("version", ""),
        marks=fields.get("marks", ""),
        is_merge="merge" in fields,
        may_drop="drop" in fields,
    )
    values: dict[str, Any] = {"marks": sent.marks}
    try:
        edit.save_draft(ws, name, sent)
    except edit.Conflict as conflict:
        values |= {"draft": conflict.theirs, "words": _redacted(conflict.mine), "is_merge": True}
        values |= {"conflict": conflict, "differences": _differences(conflict.theirs.words, values["words"])}
        values["was_warned"] = sent.version == conflict.theirs.version
        return Screen("edit", values, status=409)
    except Refusal as refusal:
        draft = edit.open_draft(ws, name, whole=not sent.version.startswith(edit.BY_FIELDS))
        words = _redacted(edit.Words(sent.words.text, typed or draft.words.fields))
        values |= {"draft": draft._replace(version=sent.version), "words": words, "is_merge": sent.is_merge}
        return Screen("edit", values | {"error": redact(for_the_page(str(refusal), _))}, status=400)
    return Done(_("Saved."), "record", {"id": name})


def _redacted(words: edit.Words) -> edit.Words:
    return edit.Words(redact(words.text), {name: redact(value) for name, value in words.fields.items()})


def _differences(theirs: edit.Words, mine: edit.Words) -> list[str]:
    """Lines that start with - are only in the file, and with + only in the form."""
    lines = list(difflib.unified_diff(theirs.lines, mine.lines, n=2, lineterm=""))[3:]
    return ["…" if line.startswith("@@") else line for line in lines]

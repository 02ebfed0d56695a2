"""Changing a record's fields, title or text, within what its type allows."""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from memory_bank.bank import wording
from memory_bank.bank.compose import NewFields
from memory_bank.bank.inputs import accept_text
from memory_bank.bank.model import PLAIN_TYPES, STATUSES, USUAL_STATUSES, Entry, record_type, task_state
from memory_bank.bank.workspace import Workspace
from memory_bank.base.errors import BadUsage, Refusal
from memory_bank.base.files import read_bytes
from memory_bank.base.markdown import one_line, shorten
from memory_bank.base.redact import hide_private
from memory_bank.records.changing import changed
from memory_bank.records.progress import note_progress
from memory_bank.records.rewriting import rewritten, with_body
from memory_bank.records.saving import Draft, given_or_inherited, inherited_from, inherited_type
from memory_bank.records.superseding import Successor, ids_to_name, live_successors, marked, with_successors
from memory_bank.records.tasks import find_tasks
from memory_bank.records.writer import Writer
from memory_bank.search import catalog

Fields = dict[str, str | list[str]]


class Amendment(NamedTuple):
    fields: Fields  # those that any record may have
    addition: str
    status: str | None
    type: str | None
    supersedes: Sequence[str] = ()  # IDs, labels or paths
    title: str = ""
    text: str = ""
    body: str | None = None  # all that follows the title, private parts included


class Amended(NamedTuple):
    is_changed: bool
    superseded: list[Entry]  # those that it was told to supersede


def amend(writer: Writer, entry: Entry, amendment: Amendment) -> Amended:
    ws = writer.ws
    named = [catalog.find(writer.db, ws, name, siblings=True) for name in amendment.supersedes]
    old = with_successors(writer, named, entry.id)
    fields: dict[str, str | Sequence[str]] = {}
    if old:
        _require_fit_to_supersede(writer, entry, old)
        fields |= _inherited(ws, entry, inherited_from(named, old, entry.scope))
        already_named = catalog.link_targets(writer.db, entry, "supersedes")
        fields["supersedes"] = list(dict.fromkeys(already_named + ids_to_name(writer, old, entry.scope)))
    had = {"tags": entry.tags, "keys": entry.details.keys, "expires": entry.expires}
    had["about"] = entry.details.about
    fields |= {name: value for name, value in amendment.fields.items() if value or had.get(name)}
    if amendment.type:
        if entry.type not in PLAIN_TYPES:
            cure = f"`memory-bank note TITLE --type {amendment.type} --supersedes {entry.id}`"
            raise Refusal(f"The type {entry.type} cannot be changed. Replace the record: {cure}.")
        fields["type"] = amendment.type
    status = ""
    if amendment.status:
        status = _checked_status(ws, entry, amendment.status)
        fields["status"] = status
    if amendment.addition and entry.type in ("hypothesis", "experiment"):  # the latest word on it
        fields.setdefault("outcome", shorten(one_line(hide_private(amendment.addition)), 300))
    outcome = str(fields.get("outcome", ""))
    addition = amendment.addition or ("" if outcome == entry.details.outcome else outcome)
    goal_heading = wording.words(writer.settings.language)["goal"]
    rewrite = partial(rewritten, entry, title=amendment.title, text=amendment.text, goal_heading=goal_heading)
    if amendment.body is not None:
        rewrite = partial(with_body, entry, title=amendment.title, body=amendment.body)
    changes = changed(entry, fields, addition, rewrite)
    changes |= marked(ws, old, Successor(entry.scope, entry.path, entry.label or entry.title))
    if all(data == read_bytes(path) for path, data in changes.items()):
        return Amended(is_changed=False, superseded=old)
    writer.save(changes)
    if entry.type == "task" and (state := task_state(status)):
        note_progress(ws, dict.fromkeys(find_tasks(writer.db, [entry.id]), state))
    return Amended(is_changed=True, superseded=old)


def _require_fit_to_supersede(writer: Writer, entry: Entry, old: Sequence[Entry]) -> None:
    if entry in old:
        raise Refusal(f"{entry.id} cannot supersede itself. Give the older record's ID.")
    if not record_type(entry.type):
        raise Refusal(f"{entry.id} is a {entry.type}, and only a record can supersede another.")
    if entry.status == "superseded":
        successors = live_successors(writer.db, entry)
        cure = f"Use its successor, {successors[0].id}." if successors else "Save a new record instead."
        raise Refusal(f"{entry.id} is superseded itself, so no record would be left live. {cure}")


def _inherited(ws: Workspace, entry: Entry, old: Sequence[Entry]) -> NewFields:
    """What it would have taken over, had it been saved with `--supersedes`."""
    details = entry.details
    own = {"tags": entry.tags, "keys": details.keys, "about": details.about}
    draft = Draft(entry.title, code=[] if details.code else None)
    offered = given_or_inherited(ws, draft, old, entry.scope)
    fields = {name: value for name, value in offered.items() if value and not own.get(name)}
    kind = inherited_type(old)
    if entry.type == "note" and kind in PLAIN_TYPES:
        fields["type"] = kind
    return fields


def _checked_status(ws: Workspace, entry: Entry, typed: str) -> str:
    status = accept_text(ws, typed).strip().lower()
    if entry.type == "plan":
        raise Refusal(
            f"A plan's status changes with `memory-bank plan close|pause|use {entry.id}` "
            f"or `memory-bank plan drop {entry.id} WHY`."
        )
    usual = STATUSES.get(entry.type, USUAL_STATUSES)
    if status in usual:
        return status
    if entry.type == "task" or not re.fullmatch(r"[\w -]{1,30}", status):
        raise BadUsage(f"{status!r} is not a status of a {entry.type}. Choose from {', '.join(usual)}.")
    ws.tell(f"{status!r} is kept as given. The usual statuses of a {entry.type}: {', '.join(usual)}.")
    return status

"""Making records and plans of a tracker's items, and keeping them in step with it.

An item keeps its ID when its source changes, since other tasks wait for it by that ID.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from memory_bank.bank.compose import NewFields, compose, new_record
from memory_bank.bank.foreign.spec_tasks import tasks_in, with_dependencies, with_ticks_of
from memory_bank.bank.foreign.tracked import FIELDS_LINE, Tracked, split_title
from memory_bank.bank.inputs import accept_tags, accept_text
from memory_bank.bank.links import relink
from memory_bank.bank.model import UNFINISHED, USUAL_PRIORITY, Entry, first_status, record_type
from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.base import dates, files, frontmatter
from memory_bank.base.files import Changes, is_inside
from memory_bank.base.frontmatter import Document
from memory_bank.base.markdown import plain_newlines
from memory_bank.base.names import derived_id, slug
from memory_bank.base.redact import hide_private
from memory_bank.base.redact_format1 import text_for_ids
from memory_bank.search import catalog
from memory_bank.search.store import Index

LONGEST_TEXT = 8_000_000


class Outcome(NamedTuple):
    origin: str
    # "updated": the source's words are the same, and what they mean for the record is not.
    kind: Literal["imported", "updated", "unchanged"]
    id: str
    path: str
    changes: Changes


class _Copy(NamedTuple):
    """An item and its place in the bank."""

    item: Tracked
    origin: str
    id: str
    earlier: Entry | None

    @property
    def checksum(self) -> str:
        return derived_id(text_for_ids(self.item.found.content))

    @property
    def has_same_source(self) -> bool:
        return self.earlier is not None and self.earlier.details.origin_sum == self.checksum


def import_tracked(
    ws: Workspace, db: Index, bank: Bank, tracker: str, items: Mapping[str, Tracked]
) -> Iterator[Outcome]:
    """`tracker` is the origin of the whole, and `items` are by their origins."""
    copies = _copies(db, bank, tracker, items)
    ids: dict[str, str] = {}
    for copy in copies:
        ids.setdefault(copy.item.key, "" if copy.item.deleted else copy.id)
    for copy in copies:
        if not copy.item.deleted:
            awaited = [ids.get(key, _id_if_there(db, bank, tracker, key)) for key in copy.item.after]
            yield _outcome(ws, bank, copy, [task_id for task_id in awaited if task_id not in ("", copy.id)])
        elif copy.earlier and copy.earlier.status in UNFINISHED:
            file = files.read_for_edit(copy.earlier.path)
            given_up = file.encode(frontmatter.update(file.text, {"status": "skipped"}))
            yield Outcome(copy.origin, "updated", copy.id, copy.earlier.path, {copy.earlier.path: given_up})


def _id_if_there(db: Index, bank: Bank, tracker: str, key: str) -> str:
    """For a task outside the part that is being imported. One that is nowhere holds nothing up."""
    entry = catalog.with_id(db, derived_id(bank.scope, tracker, key))
    return entry.id if entry else ""


def _copies(db: Index, bank: Bank, tracker: str, items: Mapping[str, Tracked]) -> list[_Copy]:
    """The current ones first: a tracker may give an archived item's name to a new one."""
    by_origin = {origin: _imported_from(db, bank, origin) for origin in items}
    taken = {entry.id for entry in by_origin.values() if entry}
    copies = []
    for origin, item in sorted(items.items(), key=lambda pair: pair[1].archived):
        if earlier := by_origin[origin]:
            copies.append(_Copy(item, origin, earlier.id, earlier))
            continue
        record_id = derived_id(bank.scope, tracker, item.key)
        if record_id in taken:
            record_id = derived_id(bank.scope, origin)
        while record_id in taken:
            record_id = derived_id(record_id)
        taken.add(record_id)
        copies.append(_Copy(item, origin, record_id, catalog.with_id(db, record_id)))
    return copies


def _imported_from(db: Index, bank: Bank, origin: str) -> Entry | None:
    """The first release made a new record of each version, and the last is the one that counts."""
    entries = catalog.linking_to(db, "origin", origin)
    return min(
        entries, key=lambda entry: (entry.status == "superseded", entry.scope != bank.scope), default=None
    )


def _outcome(ws: Workspace, bank: Bank, copy: _Copy, after: list[str]) -> Outcome:
    item, earlier = copy.item, copy.earlier
    found = item.found
    reading = derived_id(
        copy.origin, copy.checksum, text_for_ids(found.text), found.status, str(item.priority), *after
    )
    old = Document({}, "")
    if earlier:
        unchanged = Outcome(copy.origin, "unchanged", copy.id, earlier.path, {})
        if earlier.scope != bank.scope or earlier.status == "conflicted":
            return unchanged
        old = frontmatter.parse(plain_newlines(files.read_for_edit(earlier.path).text))
        if old.text("origin_reading") == reading:
            return unchanged

    title = accept_text(ws, found.title)
    header = {**_header(ws, copy, old, after), "origin_reading": reading}
    path = _path(bank, copy, title, str(header["created"]))
    text = accept_text(ws, found.text, f"text of {copy.origin}", LONGEST_TEXT)
    if is_inside(found.path, ws.project):
        text = relink(text, found.path, {found.path: path})
    if found.type == "plan":
        text = with_ticks_of(with_dependencies(text, copy.id), old.body, copy.id)
        header["status"] = _plan_status(copy, text)

    changes: Changes = {}
    if earlier:
        changes = {earlier.path: None, **_earlier_words(bank, earlier, old, f"{title}\n{text}")}
    changes[path] = compose(header, title, text)
    return Outcome(copy.origin, "updated" if copy.has_same_source else "imported", copy.id, path, changes)


def _header(ws: Workspace, copy: _Copy, old: Document, after: list[str]) -> NewFields:
    """What was set in the bank stays, until the source itself says otherwise."""
    found = copy.item.found
    said = {
        "status": accept_text(ws, found.status) or first_status(record_type(found.type) or "note"),
        "priority": "" if copy.item.priority == USUAL_PRIORITY else str(copy.item.priority),
    }
    said_before = {key: old.text(f"origin_{key}") for key in said}
    if copy.has_same_source and not said_before["status"] and old.text("type") == found.type:
        said_before["status"] = said["status"]  # the first release did not note it
    added = [task_id for task_id in old.items("after") if task_id not in old.items("origin_after")]
    return {
        **old.fields,
        "id": copy.id,
        "type": found.type,
        **{key: old.text(key) if said[key] == said_before[key] else said[key] for key in said},
        "tags": list(dict.fromkeys([*old.items("tags"), *accept_tags(ws, " ".join(found.tags))])),
        "created": old.text("created") or found.created or dates.now(),
        "after": list(dict.fromkeys([*after, *added])),
        "origin": copy.origin,
        "origin_sum": copy.checksum,
        **{f"origin_{key}": value for key, value in said.items()},
        "origin_after": after,
    }


def _plan_status(copy: _Copy, text: str) -> str:
    if copy.item.archived or not any(task.state in UNFINISHED for task in tasks_in(text, copy.id)):
        return "closed"
    if copy.earlier and copy.earlier.status in ("paused", "dropped"):
        return copy.earlier.status
    return "open"


def _path(bank: Bank, copy: _Copy, title: str, created: str) -> str:
    item, earlier = copy.item, copy.earlier
    is_plan = item.found.type == "plan"
    if earlier and (earlier.type == "plan") == is_plan:
        is_back = earlier.archived and not copy.has_same_source
        if earlier.archived == item.archived or (earlier.archived and not is_back):
            return earlier.path
    stamp = created[:10]
    if item.found.type == "task":  # tasks are offered in the order of their files
        stamp = item.position or re.sub(r"[T ]", "_", created[:19]).replace(":", "-")
    folders = ["plans" if is_plan else "notes"]
    if item.archived:
        folders.insert(0, "archive")
    return bank.path(*folders, f"{stamp}_{slug(hide_private(title))}_{copy.id}.md")


def _earlier_words(bank: Bank, earlier: Entry, old: Document, new_text: str) -> Changes:
    """The earlier version as an archived note, if it has a line that the new one lacks."""
    title, text = split_title(old.body)
    kept = _plain(new_text)
    lines = [line for line in text.split("\n") if not line.startswith(FIELDS_LINE)]
    if all(_plain(line) in kept for line in [title, *lines]):
        return {}
    note = new_record(bank, "note", f"Earlier version of {earlier.title}", fields={"status": "superseded"})
    path = bank.path("archive", files.relative(note.path, bank.root))
    return {path: note.data + b"\n" + relink(text, earlier.path, {earlier.path: path}).strip("\n").encode()}


def _plain(text: str) -> str:
    """Without what a tick or a move changes."""
    return " ".join(re.sub(r"\[.\]\*?|\]\([^)]*\)|<!-- [A-Z_:]+ -->", "", text).split())

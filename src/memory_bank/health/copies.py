"""Records that `import` once made of files that are read in place, and their retirement."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from memory_bank.bank.boilerplate import wording_of
from memory_bank.bank.compose import NewFile, new_record
from memory_bank.bank.findings import Finding
from memory_bank.bank.foreign.in_place import folder_holding, folders_read_in_place
from memory_bank.bank.links import link_to
from memory_bank.bank.model import Entry
from memory_bank.bank.scopes import PROJECT_SCOPES
from memory_bank.bank.statuses import status_of
from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.base import files, frontmatter, git
from memory_bank.base.errors import Refusal
from memory_bank.base.files import Changes
from memory_bank.base.frontmatter import Document
from memory_bank.base.markdown import heading, plain_newlines
from memory_bank.base.names import derived_id, unused_path
from memory_bank.base.redact import clean
from memory_bank.base.redact_format1 import text_for_ids
from memory_bank.health.findings import FIX
from memory_bank.records.moving import moved
from memory_bank.records.writing import writing
from memory_bank.search import catalog
from memory_bank.search.reading import reading
from memory_bank.search.store import Index

# Only a person gives a copy these.
ADDED_FIELDS = ("code", "fingerprints", "about", "keys")
BARE_STATUS = r"(?i)(status )?(accepted|approved|proposed|pending|draft)"


class Copy(NamedTuple):
    entry: Entry
    original: Entry


def copy_findings(ws: Workspace, db: Index) -> list[Finding]:
    return [
        Finding(
            "imported-copy",
            "warning",
            copy.entry.path,
            f"It is a copy of {ws.shown(copy.original.path)}, which is read in place, and does not follow "
            f"its changes. {FIX} That archives the copy and keeps what was added to it as a note.",
        )
        for copy in _copies(ws, db)
    ]


def _copies(ws: Workspace, db: Index) -> list[Copy]:
    folders = folders_read_in_place(ws)
    copies = []
    for origin in catalog.all_targets(db, "origin"):
        path = os.path.normpath(os.path.join(ws.project, origin.partition("#")[0].replace("\0", "")))
        if not folder_holding(path, folders) or not os.path.isfile(path):
            continue
        for original in catalog.matching(db, ws, path)[:1]:
            copies += [
                Copy(entry, original)
                for entry in catalog.linking_to(db, "origin", origin)
                if entry.details.origin_sum and entry.scope in PROJECT_SCOPES and entry.path != path
            ]
    return [copy for copy in copies if not _was_retired_by_hand(db, copy.entry)]


def _was_retired_by_hand(db: Index, entry: Entry) -> bool:
    """Such a copy hides its original, which someone meant to be rid of."""
    successors = catalog.linking_to(db, "supersedes", entry.id)
    return entry.archived or any(not successor.details.origin_sum for successor in successors)


def retire_copies(ws: Workspace) -> list[str]:
    """Each moves to the archive whole, where its ID and the links to it keep working."""
    with reading(ws) as db:
        if not _copies(ws, db):
            return []
    with writing(ws) as writer:
        moves: dict[str, str] = {}
        edited: Changes = {}
        notes: Changes = {}
        for copy in _copies(ws, writer.db):
            path = copy.entry.path
            bank = writer.lock(copy.entry.scope)
            with suppress(Refusal, OSError):  # the check that follows names what is left
                file = files.read_for_edit(path)
                if note := _additions(ws, bank, copy, frontmatter.parse(file.text)):
                    notes[note.path] = note.data
                    ws.tell(
                        f"What was added to the copy of {ws.shown(copy.original.path)} is now note {note.id}."
                    )
                # With these it would go on hiding its original, and answering to its label.
                retired = frontmatter.update(
                    file.text, {"status": "superseded", "origin_sum": "", "label": ""}
                )
                edited[path] = file.encode(retired)
                moves[path] = unused_path(bank.path("archive", os.path.relpath(path, bank.root)))
        writer.save(notes | moved(writer, moves, edited), link_from_pages=False)
    return list(moves)


def _additions(ws: Workspace, bank: Bank, copy: Copy, document: Document) -> NewFile | None:
    """A note of whatever the copy says and its original never did."""
    source = plain_newlines(files.read_text(copy.original.path))
    is_unchanged = derived_id(text_for_ids(source)) == copy.entry.details.origin_sum
    past = "" if is_unchanged else _past_lines(ws, copy.original.path)
    known = {wording_of(line) for line in f"{source}\n{clean(source)}\n{past}".split("\n")}
    added = "\n".join(_new_lines(document.body, known, copy.original.name)).strip()
    status = status_of(copy.entry.type, document.text("status"))
    if is_unchanged and status not in (copy.original.status, "superseded", "active", "accepted"):
        added = f"Status: {status}\n\n{added}"
    fields = {key: document.fields[key] for key in ADDED_FIELDS if document.fields.get(key)}
    tags = [tag for tag in document.items("tags") if tag.lower() not in source.lower()]
    if not (added or fields or tags):
        return None
    link = link_to(copy.original.path, bank.path("notes"))
    text = f"{added}\n\nAdded to a copy of [{os.path.basename(copy.original.path)}]({link})."
    return new_record(bank, "note", f"On “{copy.entry.title}”", text, {"tags": tags, **fields})


def _past_lines(ws: Workspace, path: str) -> str:
    """Every line that git has seen in the file."""
    _, patches = git.run(ws.project, "log", "-p", "--format=", "--no-ext-diff", "--no-textconv", "--", path)
    return clean(patches.decode(errors="replace"))


def _new_lines(body: str, known: set[str], name: str) -> Iterator[str]:
    for line in body.split("\n"):
        words = wording_of(line)
        found = heading(line)
        if found and found[0] == 1:  # the import took the title from some line, or from the file's name
            is_new = not any(words.removesuffix("…") in other for other in (*known, wording_of(name)))
        else:
            is_new = words not in known and not re.fullmatch(BARE_STATUS, words)
        if words and is_new:
            yield line

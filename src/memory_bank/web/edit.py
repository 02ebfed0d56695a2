"""Editing a file of the bank whole, without showing its hidden parts or overwriting someone's change."""

import os
import re
from itertools import groupby, zip_longest
from typing import NamedTuple

from memory_bank.bank.inputs import accept_text
from memory_bank.bank.local import local_folder
from memory_bank.bank.workspace import Workspace
from memory_bank.base import files
from memory_bank.base.errors import Refusal
from memory_bank.base.markdown import newline_of, plain_newlines
from memory_bank.base.names import derived_id, random_id
from memory_bank.base.redact import clean
from memory_bank.records.writing import writing
from memory_bank.search import catalog
from memory_bank.search.reading import reading, recovering

PLACEHOLDER = r"<!-- hidden lines (\w+) -->"


class Editable(NamedTuple):
    path: str
    text: str
    version: str


class Conflict(Refusal):
    def __init__(self, theirs: Editable, kept_at: str) -> None:
        super().__init__(
            f"{theirs.path} changed while you were editing, so it was not overwritten. Your text is "
            f"also in {kept_at}."
        )
        self.theirs = theirs


def _masked(text: str) -> tuple[str, dict[str, str]]:
    """Lines with private text or a secret become a placeholder, by which saving puts them back."""
    shown: list[str] = []
    hidden: dict[str, str] = {}
    flagged: list[tuple[bool, str]] = []
    for raw, safe in zip_longest(text.split("\n"), clean(text).split("\n"), fillvalue=""):
        # A blank line inside a private part must not split it in two.
        flagged.append((raw != safe or (not raw and bool(flagged) and flagged[-1][0]), raw))
    for flag, group in groupby(flagged, lambda each: each[0]):
        run = "\n".join(raw for _, raw in group)
        if flag:
            hidden[key := str(len(hidden) + 1)] = run.rstrip("\n")
            run = f"<!-- hidden lines {key} -->" + run[len(run.rstrip("\n")) :]
        shown.append(run)
    return "\n".join(shown), hidden


def _draft(ws: Workspace, path: str) -> Editable:
    text = plain_newlines(files.read_for_edit(path).text)
    return Editable(ws.shown(path), _masked(text)[0], derived_id(text))


@recovering
def open_draft(ws: Workspace, name: str) -> Editable:
    with reading(ws) as db:
        return _draft(ws, catalog.find(db, ws, name).path)


@recovering
def save_draft(ws: Workspace, name: str, text: str, version: str) -> None:
    if not (text := accept_text(ws, text)):
        raise Refusal("The text is empty. `memory-bank forget` deletes a record.")
    with writing(ws) as writer:
        entry = catalog.find(writer.db, ws, name)
        bank = writer.lock(entry.scope)
        if (current := _draft(ws, entry.path)).version != version:
            files.save(
                {(kept := os.path.join(local_folder(bank), f"unsaved-{random_id()}.md")): text.encode()}
            )
            raise Conflict(current, ws.shown(kept))
        file = files.read_for_edit(entry.path)
        hidden = _masked(plain_newlines(file.text))[1]
        text = re.sub(PLACEHOLDER, lambda found: hidden.get(found[1], found[0]), text) + "\n"
        writer.save({entry.path: file.encode(text.replace("\n", newline_of(file.text)))})

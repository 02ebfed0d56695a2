"""Editing a file of the bank whole, without showing its hidden parts or overwriting someone's change."""

import os
import re
from collections.abc import Iterator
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


def masked(text: str) -> tuple[str, dict[str, str]]:
    """Lines with private text or a secret become a placeholder, by which saving puts them back."""
    shown: list[str] = []
    hidden: dict[str, str] = {}
    for is_hidden, marked in groupby(_marked_lines(text), lambda pair: pair[0]):
        passage = "\n".join(line for _, line in marked)
        if is_hidden:
            key = str(len(hidden) + 1)
            hidden[key] = passage.rstrip("\n")
            blank_lines = passage.removeprefix(hidden[key])
            shown.append(f"<!-- hidden lines {key} -->{blank_lines}")
        else:
            shown.append(passage)
    return "\n".join(shown), hidden


def _marked_lines(text: str) -> Iterator[tuple[bool, str]]:
    """Each line, after whether it has to be hidden."""
    is_hidden = False
    for line, cleaned in zip_longest(text.split("\n"), clean(text).split("\n"), fillvalue=""):
        # A blank line inside a private part must not split it in two.
        is_hidden = line != cleaned or (is_hidden and not line)
        yield is_hidden, line


def unmasked(text: str, hidden: dict[str, str]) -> str:
    return re.sub(PLACEHOLDER, lambda placeholder: hidden.get(placeholder[1], placeholder[0]), text)


def _draft(ws: Workspace, path: str) -> Editable:
    text = plain_newlines(files.read_for_edit(path).text)
    shown, _ = masked(text)
    return Editable(path=ws.shown(path), text=shown, version=derived_id(text))


@recovering
def open_draft(ws: Workspace, name: str) -> Editable:
    with reading(ws) as db:
        return _draft(ws, catalog.find(db, ws, name).path)


@recovering
def save_draft(ws: Workspace, name: str, text: str, version: str) -> None:
    text = accept_text(ws, text)
    if not text:
        raise Refusal("The text is empty. `memory-bank forget` deletes a record.")
    with writing(ws) as writer:
        entry = catalog.find(writer.db, ws, name)
        bank = writer.lock(entry.scope)
        current = _draft(ws, entry.path)
        if current.version != version:
            kept_at = os.path.join(local_folder(bank), f"unsaved-{random_id()}.md")
            files.save({kept_at: text.encode()})
            raise Conflict(current, ws.shown(kept_at))
        file = files.read_for_edit(entry.path)
        _, hidden = masked(plain_newlines(file.text))
        text = unmasked(text, hidden) + "\n"
        writer.save({entry.path: file.encode(text.replace("\n", newline_of(file.text)))})

"""What was last taken in from a page.

An editor goes on saving the copy that it loaded, long after the page was rendered again. Each save is
compared with the one before, so that an edit counts once and can be undone.
"""

import os
from contextlib import suppress

from memory_bank.bank.local import local_folder, read_json, sealed_path, write_json
from memory_bank.bank.workspace import Bank
from memory_bank.base.light_typing import NamedTuple


class Buffer(NamedTuple):
    seal: str
    lines: dict[str, str]  # by a changed task's or record's ID: "CHECKSUM STATE"
    boxes: dict[str, str]  # by a new task's ID: "STATE WORDS"
    notes: dict[str, str]  # by the ID of the record that new text became: that text


def _path(folder: str, page: str) -> str:
    return sealed_path(folder, f"buffer-{os.path.basename(page).removesuffix('.md')}.json")


def last_buffer(bank: Bank, page: str, seal: str) -> Buffer:
    """Empty, unless the last edits were made to this same rendering."""
    saved = {}
    with suppress(OSError):
        saved = read_json(_path(bank.path(".local"), page))

    def texts(name: str) -> dict[str, str]:
        found = saved.get(name)
        if saved.get("seal") != seal or not isinstance(found, dict):
            return {}
        return {key: value for key, value in found.items() if isinstance(value, str)}

    return Buffer(seal, lines=texts("lines"), boxes=texts("boxes"), notes=texts("notes"))


def keep_buffer(bank: Bank, page: str, buffer: Buffer) -> None:
    write_json(_path(local_folder(bank), page), buffer._asdict())


def note_rendering(bank: Bank, page: str, seal: str) -> None:
    """When a page comes back to an earlier rendering, what was done to its tasks has been undone."""
    buffer = last_buffer(bank, page, seal)
    if buffer.lines or buffer.boxes:
        keep_buffer(bank, page, buffer._replace(lines={}, boxes={}))

"""The generated pages on the disk, and whether one was edited.

Every turn's stop hook asks that, so this module does without the index.
"""

import os
import zlib
from collections.abc import Iterable
from contextlib import suppress

from memory_bank.bank.layout import PAGES
from memory_bank.bank.page_buffers import last_buffer
from memory_bank.bank.workspace import BANK_FOLDER, SEAL, Bank, Workspace, is_generated
from memory_bank.base import files
from memory_bank.base.errors import Refusal

MAX_PAGE_BYTES = 100_000_000
HEAD_BYTES = 60  # they hold the seal, and so stand for the whole page unless it was edited


def seal(body: bytes | memoryview) -> bytes:
    return f"{SEAL}{zlib.crc32(body):08x} -->".encode()


def is_untouched(page: bytes) -> bool:
    if b"\r" in page:
        page = page.replace(b"\r\n", b"\n")
    first_line = page[:HEAD_BYTES].partition(b"\n")[0]
    return first_line == seal(memoryview(page)[len(first_line) + 1 :])


def seal_in(text: str) -> str:
    """Names the rendering that a page was edited from."""
    return text.partition(SEAL)[2][:8]


def seal_of(page: bytes) -> str:
    return seal_in(page[:HEAD_BYTES].decode(errors="replace"))


def banks_with_pages(ws: Workspace) -> list[Bank]:
    """Each lists its own records and no others, so nothing private is on a page in the work tree."""
    return [bank for bank in (ws.team, ws.private) if bank and bank.is_native()]


def pages_of(bank: Bank, most_bytes: int | None = None) -> dict[str, bytes]:
    return read_pages(map(bank.path, PAGES), most_bytes)


def read_pages(paths: Iterable[str], most_bytes: int | None = None) -> dict[str, bytes]:
    """Each page's content by path, empty if it is missing. One that is not a plain file is left alone."""
    found = {}
    for path in paths:
        with suppress(OSError, Refusal):
            if os.path.islink(path):
                continue
            found[path] = files.read_bytes(path, MAX_PAGE_BYTES, most_bytes) if os.path.exists(path) else b""
    return found


def leftover_pages(ws: Workspace) -> dict[str, bytes]:
    """Git leaves ignored files behind when it checks out a branch from before the bank."""
    bank = Bank("team", os.path.join(ws.project, BANK_FOLDER), limit=ws.project)
    if bank.is_native() or not bank.exists() or not bank.contains(bank.root):
        return {}
    return read_pages(filter(is_generated, map(bank.path, PAGES)))


def has_edits(bank: Bank, path: str, page: bytes) -> bool:
    if not page:
        return False
    if not is_untouched(page):
        return True
    # Undoing a tick that was taken in makes an editor's buffer the very page that it had loaded.
    return bool(last_buffer(bank, path, seal_of(page)).lines)


def edited_pages(ws: Workspace) -> dict[str, bytes]:
    edited = {path: page for path, page in leftover_pages(ws).items() if not is_untouched(page)}
    for bank in banks_with_pages(ws):
        if found := {path: page for path, page in pages_of(bank).items() if has_edits(bank, path, page)}:
            from memory_bank.bank.settings import FORMAT, bank_format

            if bank_format(bank) <= FORMAT:
                edited |= found
    return edited

"""The private file for page edits that have no place in the bank."""

import os
from contextlib import suppress

from memory_bank.bank.layout import INBOX
from memory_bank.bank.local import read_json, state_path, write_json
from memory_bank.bank.page_files import MAX_PAGE_BYTES
from memory_bank.bank.workspace import Workspace
from memory_bank.base import dates, files
from memory_bank.base.light_typing import TYPE_CHECKING
from memory_bank.base.redact import redact

if TYPE_CHECKING:
    from memory_bank.records.writer import Writer


def put_in_inbox(writer: "Writer", page: str, texts: list[str]) -> None:
    from memory_bank.bank.inputs import MAX_TEXT_BYTES

    path = writer.lock("private").path(INBOX)
    held = files.read_bytes(path, MAX_PAGE_BYTES) if os.path.exists(path) else b""
    # Past the limit, looking for secrets would outlast a hook. The inbox is neither indexed nor shown.
    if sum(map(len, texts)) <= MAX_TEXT_BYTES:
        texts = [redact(text) for text in texts]
    paragraphs = [f"\n{text}\n".encode(errors="replace") for text in texts]
    if new := [paragraph for paragraph in paragraphs if paragraph not in held]:
        title = f"## {page}, {dates.today()}\n".encode()
        files.save({path: (held + b"\n" + title).lstrip() + b"".join(new)})
        _tell(writer.ws)


def mention_inbox(ws: Workspace, preview: bool) -> None:
    """For the brief: once, and then not until the inbox has more."""
    with suppress(OSError):
        size = os.path.getsize(ws.private.path(INBOX))
        path = state_path(ws, "inbox.json")
        mentioned = {"size": size, "changed": os.path.getmtime(ws.private.path(INBOX))}
        if size and read_json(path) != mentioned:
            _tell(ws)
            if not preview:
                write_json(path, mentioned)


def _tell(ws: Workspace) -> None:
    path = ws.private.path(INBOX)
    ws.tell(f"Page edits that could not be placed are in {path}. Apply them, then delete it.", "edits-taken")

"""`doctor --fix`, for the banks."""

import os
from contextlib import suppress

from memory_bank.bank.layout import PAGES
from memory_bank.bank.local import locked
from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.base import files
from memory_bank.base.errors import Refusal
from memory_bank.records.pages import render_pages_now
from memory_bank.records.settling import settle_pages
from memory_bank.search.reading import UNHURRIED, recovering


@recovering
def fix_bank(ws: Workspace) -> list[str]:
    """Take page edits in, render the pages again and clear what killed writers left. No one's words
    change."""
    pages = [ws.project_bank.path(name) for name in PAGES] if ws.project_bank else []
    with suppress(Refusal, OSError):  # the check that follows names it
        before = {path: files.read_optional(path) for path in pages}
        settle_pages(ws, UNHURRIED.lock_seconds)
        removed = []
        for bank in ws.banks:
            if bank not in ws.mounted:
                removed += _remove_staged_files(bank)
        render_pages_now(ws)
        rewritten = [path for path in pages if files.read_optional(path) != before[path]]
        return removed + rewritten
    return []


def _remove_staged_files(bank: Bank) -> list[str]:
    staged = [
        os.path.join(parent, name)
        for parent, _, names in os.walk(bank.root)
        for name in names
        if name.endswith(files.TEMPORARY_SUFFIX) and bank.contains(parent)
    ]
    if staged:
        with locked(bank):  # a live writer finishes with its own first
            files.save(dict.fromkeys(staged))
    return staged

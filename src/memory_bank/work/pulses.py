"""The signs of life that keep a claim. Every hook gives one, so they stand apart from the ledger."""

import os
from contextlib import suppress

from memory_bank.bank.local import state_path
from memory_bank.bank.workspace import Workspace
from memory_bank.base import git
from memory_bank.base.names import derived_id


def claims_folder(ws: Workspace) -> str:
    if not ws.project_bank:
        return ""
    if checkout := git.find_checkout(ws.project):
        below_top = ws.project.removeprefix(checkout.top)  # a monorepo may have several banks
        return os.path.join(checkout.common_dir, f"memory-bank-claims-{derived_id(below_top)}")
    return state_path(ws, "claims") or ""


def pulse_of(folder: str, holder: str) -> str:
    """An empty file, whose time is when this conversation or worktree was last heard from."""
    return os.path.join(folder, f"pulse-{derived_id(holder)}")


def renew(ws: Workspace, session: str) -> None:
    """It takes no lock, and writes nothing for one who has never claimed a task."""
    if not (folder := claims_folder(ws)):
        return
    for holder in filter(None, (session, ws.project)):
        with suppress(OSError):
            os.utime(pulse_of(folder, holder))

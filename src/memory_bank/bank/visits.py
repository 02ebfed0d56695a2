"""The folders in which a project has been worked on. Its conversations stay filed under them for good."""

import os
from contextlib import suppress

from memory_bank.bank import private_key
from memory_bank.bank.workspace import BANK_FOLDER, Workspace
from memory_bank.base import git
from memory_bank.base.errors import Refusal
from memory_bank.base.files import read_bytes
from memory_bank.base.names import derived_id

FOLDERS_FILE = "memory-bank-folders"


def note_visit(ws: Workspace) -> None:
    """Every hook and command calls this, so it usually costs a few small reads, and it never fails."""
    if ws.private.exists():  # it may be from before `git init`, or from an older release
        private_key.pin(ws.private.root, ws.project)
    # After `init`, the workspace does not yet know of the bank.
    if not ws.project_bank and not os.path.isdir(os.path.join(ws.project, BANK_FOLDER)):
        return
    with suppress(OSError):
        top, path = _top_and_file(ws)
        if top not in _read(path) and "\n" not in top and not os.path.islink(path):
            with open(path, "ab") as file:
                file.write(os.fsencode(top) + b"\n")


def visited(ws: Workspace) -> list[str]:
    """The top of each checkout, or outside git the project's folder, oldest first."""
    with suppress(OSError):
        return _read(_top_and_file(ws)[1])
    return []


def _top_and_file(ws: Workspace) -> tuple[str, str]:
    """The list moves with the project, outlives its worktrees, and is in no clone."""
    if checkout := git.find_checkout(ws.project):
        return checkout.top, os.path.join(checkout.common_dir, FOLDERS_FILE)
    local = os.path.join(ws.project, BANK_FOLDER, ".local")
    # A rename keeps the inode, and whoever hands over a copy of the folder cannot know it.
    return ws.project, os.path.join(local, f"folders-{derived_id(str(os.lstat(local).st_ino))}")


def _read(path: str) -> list[str]:
    with suppress(OSError, Refusal):
        return [line for line in os.fsdecode(read_bytes(path)).split("\n") if os.path.isabs(line)]
    return []

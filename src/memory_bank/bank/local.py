"""The bank's .local folder: disposable state that belongs to this machine."""

import errno
import json
import os
import stat
from contextlib import AbstractContextManager, suppress

from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.base.errors import Refusal
from memory_bank.base.files import read_bytes, save
from memory_bank.base.light_typing import Any
from memory_bank.base.names import derived_id

LOCK_SECONDS = 20
IGNORE_ALL = b"*\n"


def local_folder(bank: Bank) -> str:
    """The folder, made if need be. Raises OSError where it cannot be written."""
    folder = bank.path(".local")
    if os.path.islink(folder) or os.path.isfile(folder):
        os.unlink(folder)
    os.makedirs(folder, exist_ok=True)
    ignore = os.path.join(folder, ".gitignore")
    if os.path.islink(ignore):
        os.unlink(ignore)
    if not os.path.isfile(ignore) or os.path.getsize(ignore) != len(IGNORE_ALL):
        save({ignore: IGNORE_ALL}, durable=False)
    if not os.access(folder, os.W_OK):
        raise PermissionError(errno.EACCES, "Permission denied", folder)
    _close_to_readers(folder)
    return folder


def _close_to_readers(folder: str) -> None:
    """The index holds private text. A folder that others may write stays open: they need its lock."""
    mode = stat.S_IMODE(os.stat(folder).st_mode)
    owners_mode = mode & ~(stat.S_IRWXG | stat.S_IRWXO)
    is_shared = mode & (stat.S_IWGRP | stat.S_IWOTH)
    if mode != owners_mode and not is_shared:
        with suppress(OSError):
            os.chmod(folder, owners_mode)


def sealed_path(folder: str, name: str) -> str:
    """The path for a piece of state. Its name holds the folder's inode and place, which a cloned
    repository cannot know, so an index or a test result that someone committed is never opened."""
    stem, suffix = os.path.splitext(name)
    return os.path.join(folder, f"{stem}-{derived_id(str(os.stat(folder).st_ino), folder)}{suffix}")


def state_path(ws: Workspace, name: str) -> str | None:
    """Where to keep this state: beside the project's bank, or with the user's if that is read-only."""
    banks = [ws.team, ws.private] if ws.team else ws.banks[:1]
    for bank in banks:
        if bank.scope != "mounted":
            with suppress(OSError):
                return sealed_path(local_folder(bank), name)
    return None


def read_json(path: str | None) -> dict[str, Any]:
    """Saved state, or none if it is missing or ruined."""
    try:
        state = json.loads(read_bytes(path)) if path else {}
    except (OSError, ValueError, Refusal, RecursionError):
        return {}
    return state if isinstance(state, dict) else {}


def write_json(path: str | None, state: dict[str, Any]) -> None:
    """Save state that the product can do without."""
    if path:
        with suppress(OSError):
            save({path: json.dumps(state).encode()}, durable=False)


def locked(bank: Bank, seconds: float = LOCK_SECONDS) -> AbstractContextManager[None]:
    return locked_file(os.path.join(local_folder(bank), "lock"), seconds)


def locked_file(path: str, seconds: float = LOCK_SECONDS) -> AbstractContextManager[None]:
    from memory_bank.base.locks import held

    return held(path, seconds)

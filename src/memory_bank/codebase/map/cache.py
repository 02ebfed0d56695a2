"""What one run of `map` keeps for the next. Only plain values fit: no named tuple."""

import marshal
import sys
from contextlib import suppress
from typing import Any

from memory_bank.bank.local import state_path
from memory_bank.bank.workspace import Workspace
from memory_bank.base.errors import Refusal
from memory_bank.base.files import read_bytes, save
from memory_bank.package import VERSION

MAX_BYTES = 1_000_000_000
FORMAT = 2  # raise it when an unchanged file measures or resolves differently


def load_cache(ws: Workspace, name: str) -> dict[str, Any]:
    """Empty if it is missing or damaged."""
    if path := _path(ws, name):
        with suppress(OSError, Refusal, ValueError, EOFError, TypeError):
            return dict(marshal.loads(read_bytes(path, MAX_BYTES)))
    return {}


def save_cache(ws: Workspace, name: str, cache: dict[str, Any]) -> None:
    if path := _path(ws, name):
        with suppress(OSError):
            save({path: marshal.dumps(cache)}, durable=False)


def _path(ws: Workspace, name: str) -> str | None:
    return state_path(ws, f"{name}-{FORMAT}-{VERSION}-{sys.version_info.minor}.cache")

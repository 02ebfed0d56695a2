"""Reading a project's own files, where a missing or broken one just says nothing."""

import json
import os
import tomllib
from typing import Any

from memory_bank.base.errors import Refusal
from memory_bank.base.files import is_inside, read_text


def project_text(root: str, name: str) -> str:
    path = os.path.join(root, name)
    try:
        return read_text(path) if is_inside(path, root) else ""
    except (OSError, Refusal):
        return ""


def manifest(root: str, name: str) -> dict[str, Any]:
    """A JSON or TOML file of the project; a broken one says nothing."""
    try:
        text = project_text(root, name)
        parsed = tomllib.loads(text) if name.endswith(".toml") else json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return parsed if isinstance(parsed, dict) else {}


def dig(table: object, *keys: str) -> Any:
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table

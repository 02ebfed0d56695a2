"""The files and folders that a prompt or a shell command names."""

import os
from collections.abc import Callable

from memory_bank.bank.workspace import Workspace


def files_named_in(ws: Workspace, text: str) -> list[str]:
    """The words of a prompt or a shell command that are files."""
    return [path for path in _path_words(text) if _is_there(ws, path, os.path.isfile)]


def places_named_in(ws: Workspace, text: str) -> list[str]:
    """Also folders, files with a line number, and files still to be made in a folder that exists."""
    paths = (word.rstrip(":0123456789") if ":" in word else word for word in _path_words(text))
    return [path for path in paths if _is_there(ws, os.path.dirname(path) or path, os.path.exists)]


def _path_words(text: str) -> list[str]:
    words = (
        word.strip("\"'`@,;()<>?!").rstrip(".").rstrip("\"'`)").partition("::")[0]
        for word in text.split()[:300]
    )
    return [word for word in dict.fromkeys(words) if "." in word or "/" in word]


def _is_there(ws: Workspace, path: str, test: Callable[[str], bool]) -> bool:
    return any(test(os.path.join(base, path)) for base in (ws.cwd, ws.project))

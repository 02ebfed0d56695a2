"""What the word after `map` names: one page of the map, or one folder of the code."""

import os
import re
from collections.abc import Set
from typing import NamedTuple

from memory_bank.bank.workspace import Workspace
from memory_bank.base.errors import Refusal
from memory_bank.codebase.tree import folders_above

OTHER_NAMES = {
    "frontend": ("web", "client", "ui", "webapp"),
    "backend": ("server", "api"),
    "api": ("server", "backend"),
}


class Focus(NamedTuple):
    page_names: list[str]
    folder: str = ""  # with its closing slash, or nothing for the whole project


def choose_focus(ws: Workspace, typed: str, paths: list[str], page_names: list[str]) -> Focus:
    if typed in ("", "all"):
        return Focus(page_names)
    if typed == "arch":
        return Focus(["architecture"])
    if typed in page_names:
        return Focus([typed])

    folders = {folder for path in paths for folder in folders_above(path)}
    for base in (ws.cwd, ws.project):
        whole = os.path.realpath(os.path.join(base, typed))
        if whole == ws.project:
            return Focus(page_names)
        if ws.shown(whole) in folders:
            return Focus(page_names, f"{ws.shown(whole)}/")
    named = folder_named(typed, folders)
    if named is not None:
        return Focus(page_names, f"{named}/")

    tops = sorted(folder for folder in folders if folder and "/" not in folder and not folder.startswith("."))
    listed = ", ".join(tops[:15]) or "none"
    raise Refusal(f"No folder or page matches {typed!r}. Folders: {listed}. Pages: {', '.join(page_names)}.")


def folder_named(typed: str, folders: Set[str]) -> str | None:
    """The outermost one of that name, or else of a usual name for it, or else with that word in its name."""
    word = typed.lower().strip("/")
    patterns = [re.escape(name) for name in (word, *OTHER_NAMES.get(word, ()))]
    patterns.append(rf"(.*[-_.])?{re.escape(word)}([-_.].*)?")
    for pattern in patterns:
        matching = [folder for folder in folders if re.fullmatch(pattern, folder.rpartition("/")[2].lower())]
        if not matching:
            continue
        least_depth = min(folder.count("/") for folder in matching)
        outermost = sorted(folder for folder in matching if folder.count("/") == least_depth)
        if len(outermost) > 1:
            raise Refusal(f"{typed} matches {', '.join(outermost[:8])}. Name one.")
        return outermost[0]
    return None

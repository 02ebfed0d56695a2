"""Where task trackers and spec tools keep their files."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

USUAL_FOLDERS = ("backlog", ".backlog", "openspec", ".kiro", "specs", ".specify")
BACKLOG_FILE = r"(?i)[a-z]+-[\d.]+ - .*\.md"


class Tracker(NamedTuple):
    tool: str
    root: str


def trackers_in(project: str) -> Iterator[Tracker]:
    for name in USUAL_FOLDERS:
        root = os.path.join(project, name)
        if tool := _tool_at(root):
            yield Tracker(tool, root)


def tracker_around(path: str) -> Tracker | None:
    """The tracker whose folder this is, or lies in."""
    found = None
    while path != os.path.dirname(path) and not os.path.exists(os.path.join(path, ".git")):
        if tool := _tool_at(path):
            found = Tracker(tool, path)
            if tool != "spec-kit":  # the others have a specs/ of their own
                break
        path = os.path.dirname(path)
    return found


def _tool_at(root: str) -> str:
    name = os.path.basename(root)
    if name not in USUAL_FOLDERS:
        return ""
    inside = _names_in(root)
    if name == "openspec" and inside & {"changes", "specs"}:
        return "openspec"
    if name == ".kiro" and inside & {"specs", "steering"}:
        return "kiro"
    if name == ".specify" and inside:
        return "spec-kit"
    if name == "specs" and any(_is_feature(root, folder) for folder in inside):
        return "spec-kit"
    if name in ("backlog", ".backlog") and _is_backlog(root):
        return "backlog.md"
    return ""


def _is_feature(root: str, folder: str) -> bool:
    uses_spec_kit = os.path.isdir(os.path.join(os.path.dirname(root), ".specify"))
    if not uses_spec_kit and not re.match(r"\d{3,}-", folder):
        return False
    return bool(_names_in(os.path.join(root, folder)) & {"spec.md", "tasks.md"})


def _is_backlog(root: str) -> bool:
    if {"config.yml", "tasks"} <= _names_in(root):
        return True
    folders = (os.path.join(root, name) for name in ("tasks", "completed", "drafts", "archive/tasks"))
    return any(re.fullmatch(BACKLOG_FILE, name) for folder in folders for name in _names_in(folder))


def _names_in(folder: str) -> set[str]:
    try:
        return set(os.listdir(folder))
    except OSError:
        return set()

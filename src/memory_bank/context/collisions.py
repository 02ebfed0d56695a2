"""Telling an agent, once, that another live conversation has just changed the file that it is on.

Each edit leaves a small file, named for the path and the conversation, where all worktrees see it.
"""

import json
import os
import time
from contextlib import suppress

from memory_bank.bank import block
from memory_bank.bank.local import read_json
from memory_bank.bank.workspace import BANK_FOLDER, Workspace
from memory_bank.base import git
from memory_bank.base.files import relative
from memory_bank.base.light_typing import NamedTuple
from memory_bank.base.markdown import shorten_sent
from memory_bank.base.names import derived_id
from memory_bank.context.conversation import Conversation
from memory_bank.context.moment import Moment

LIVE_SECONDS = 30 * 60
MOST_FILES = 5


class Edit(NamedTuple):
    time: float
    client: str
    branch: str
    project: str  # its folder in the worktree where it was made


def collision(
    ws: Workspace, moment: Moment, conversation: Conversation, paths: list[str], may_tell: bool
) -> str:
    """Note this call's edits, and name the first of its files that another conversation changed."""
    if not conversation.folder or ws.project_bank is None:
        return ""
    own_name = derived_id(moment.session)
    told = ""
    for path in _project_paths(ws, paths):
        folder = os.path.join(_edits_folder(ws), derived_id(path))
        edit = _latest_of_others(ws, folder, own_name, conversation) if may_tell and not told else None
        if edit and conversation.mark(f"seen-{derived_id(moment.agent, 'edit', path)}"):
            told = block.wrap(_warning(ws, path, edit))
        if moment.is_edit:
            _note_edit(ws, os.path.join(folder, own_name), moment.client)
    return told


def forget_old_edits(ws: Workspace) -> None:
    for folder, _, names in os.walk(_edits_folder(ws)):
        with suppress(OSError):
            for name in names:
                if time.time() - os.stat(os.path.join(folder, name)).st_mtime > LIVE_SECONDS:
                    os.unlink(os.path.join(folder, name))
            os.rmdir(folder)  # fails unless it is empty


def _edits_folder(ws: Workspace) -> str:
    return ws.private.path(".local", "edits")


def _project_paths(ws: Workspace, paths: list[str]) -> list[str]:
    found = (
        relative(os.path.realpath(os.path.join(ws.cwd, path)), ws.project) for path in paths[:MOST_FILES]
    )
    return [path for path in found if not os.path.isabs(path) and not path.startswith(BANK_FOLDER)]


def _note_edit(ws: Workspace, path: str, client: str) -> None:
    with suppress(OSError):
        os.makedirs(ws.private.root, 0o700, exist_ok=True)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "w", encoding="utf-8") as file:
            json.dump(Edit(time.time(), client, git.branch(ws.project), ws.project)._asdict(), file)


def _latest_of_others(ws: Workspace, folder: str, own_name: str, conversation: Conversation) -> Edit | None:
    edits = []
    with suppress(OSError):
        for name in set(os.listdir(folder)) - {own_name}:
            with suppress(TypeError):  # it is being written
                edits.append(Edit(**read_json(os.path.join(folder, name))))
    return max((edit for edit in edits if _is_news(ws, edit, conversation)), default=None)


def _is_news(ws: Workspace, edit: Edit, conversation: Conversation) -> bool:
    if time.time() - edit.time > LIVE_SECONDS or not os.path.isdir(edit.project):
        return False
    # An earlier edit in this worktree is the work that this conversation took over.
    return edit.project != ws.project or edit.time > conversation.began()


def _warning(ws: Workspace, path: str, edit: Edit) -> str:
    minutes = max(round((time.time() - edit.time) / 60), 1)
    who = f"Another conversation ({edit.client}) changed {shorten_sent(path, 120)} {minutes} min ago"
    if edit.project == ws.project:
        return f"{who}, in this worktree. Keep its changes."
    where = f"on {shorten_sent(edit.branch, 60)}" if edit.branch else "in another worktree"
    return f"{who}, {where}. Unless that is merged here, your edit may conflict with it."

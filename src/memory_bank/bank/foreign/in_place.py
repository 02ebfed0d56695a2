"""Which of a project's files are read where they stand, so that a copy could only fall behind."""

import os

from memory_bank.bank.layout import decisions_folder
from memory_bank.bank.workspace import Workspace
from memory_bank.base.files import is_inside


def folders_read_in_place(ws: Workspace) -> list[str]:
    if ws.team is None:
        return []
    return list(filter(None, [ws.team.root, decisions_folder(ws)]))


def folder_holding(path: str, folders: list[str]) -> str:
    return next((folder for folder in folders if is_inside(path, os.path.realpath(folder))), "")

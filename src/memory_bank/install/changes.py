"""One planned change to one file, and making it."""

import os
from typing import Literal, NamedTuple

from memory_bank.base import files


class FileChange(NamedTuple):
    path: str
    action: Literal["create", "update", "remove"]
    data: bytes | None = None
    executable: bool = False
    keep_hard_links: bool = True
    set_aside_as: str = ""  # where the file that is there now goes first
    put_back_from: str = ""  # a file that was set aside, and takes the place of the removed one


def make(change: FileChange) -> None:
    if change.set_aside_as:
        os.rename(change.path, change.set_aside_as)
    try:
        files.save({change.path: change.data}, keep_hard_links=change.keep_hard_links)
    except OSError:
        if change.set_aside_as:
            os.rename(change.set_aside_as, change.path)
        raise
    if change.executable:
        os.chmod(change.path, 0o755)
    if change.put_back_from:
        os.rename(change.put_back_from, change.path)

"""Moving files within a bank so that links keep working."""

import os
from collections.abc import Mapping

from memory_bank.bank.links import relink
from memory_bank.base import files
from memory_bank.base.files import Changes
from memory_bank.records.writer import Writer
from memory_bank.search import catalog


def moved(
    writer: Writer, moves: Mapping[str, str], edited: Mapping[str, bytes | None] | None = None
) -> Changes:
    """The changes that move each file, with the content in `edited` if it has one there."""
    from memory_bank.base.encoding import decode

    edited = edited or {}
    linking = [entry.path for path in moves for entry in catalog.linking_to(writer.db, "link", path)]
    changes: Changes = {}
    for path in dict.fromkeys([*moves, *filter(writer.may_write, linking)]):
        data = edited.get(path) or files.read_bytes(path)
        file = decode(data)
        text = relink(file.text, path, moves) if file.codec else file.text
        changes[moves.get(path, path)] = data if text == file.text else file.encode(text)
    # Git takes an emptied folder for a renamed one, and a file that another branch adds there would conflict.
    for folder in {os.path.dirname(path) for path in moves}:
        all_leave = all(os.path.join(folder, name) in moves for name in os.listdir(folder))
        some_arrive = any(path.startswith(folder + os.sep) for path in changes)
        if all_leave and not some_arrive:
            changes[os.path.join(folder, ".gitkeep")] = b""
    deletions = dict.fromkeys(moves)
    return changes | deletions

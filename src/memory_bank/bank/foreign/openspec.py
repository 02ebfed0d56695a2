"""The folder of OpenSpec: specs/ says what holds today, and changes/ what is proposed or was done."""

import os
import re

from memory_bank.bank.foreign.importers import MarkdownFile
from memory_bank.bank.foreign.specs import change_file, standing_file
from memory_bank.bank.foreign.tracked import Tracked, skipped
from memory_bank.base import dates


def read_file(file: MarkdownFile, place: list[str]) -> Tracked:
    match place:
        case ["changes", "archive", folder, first, *rest]:
            change = re.sub(r"^\d{4}-\d\d-\d\d-", "", folder)
            tracked = change_file(file, change, [first, *rest], archived=True)
            return tracked._replace(found=tracked.found._replace(created=dates.find_date(folder)))
        case ["changes", change, first, *rest] if change != "archive":
            return change_file(file, change, [first, *rest])
        case ["AGENTS.md"] | ["schemas", *_]:
            return skipped(file.path, "it is OpenSpec's own instructions or template")
    name = " ".join(place[1:] or place)
    return standing_file(file, place, os.path.splitext(name)[0])

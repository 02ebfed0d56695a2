"""The folder of Kiro: specs/ has one for each feature, and steering/ the standing guidance."""

import os
import re

from memory_bank.bank.foreign.importers import MarkdownFile
from memory_bank.bank.foreign.specs import change_file, standing_file
from memory_bank.bank.foreign.tracked import Tracked
from memory_bank.bank.links import in_prose

MARKS = {"-": "~", "~": " "}  # Kiro's marks for "under way" and "queued", and ours
BOX = r"^(\s*[-*+] )\[(.)\](\\?\*)? "
ARCHIVES = ("archive", "_archive", "archived", "completed", "done")


def read_file(file: MarkdownFile, place: list[str]) -> Tracked | None:
    """None for the tool's own settings and templates."""
    if place[-1] == "tasks.md":
        body = in_prose(file.document.body, lambda line: re.sub(BOX, _our_box, line))
        file = file._replace(document=file.document._replace(body=body))
    match place:
        case ["specs", folder, feature, first, *rest] if folder in ARCHIVES:
            return change_file(file, feature, [first, *rest], archived=True)
        case ["specs", feature, first, *rest]:
            return change_file(file, feature, [first, *rest])
        case ["specs" | "steering", *_, name]:
            return standing_file(file, place, os.path.splitext(name)[0])
    return None


def _our_box(box: re.Match[str]) -> str:
    opening = f"{box[1]}[{MARKS.get(box[2], box[2])}] "
    return f"{opening}(optional) " if box[3] else opening

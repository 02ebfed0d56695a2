"""The folders of spec-kit: specs/ has one for each feature, and .specify/ the project's constitution."""

import os

from memory_bank.bank.foreign.importers import MarkdownFile
from memory_bank.bank.foreign.specs import change_file, standing_file
from memory_bank.bank.foreign.tracked import Tracked


def read_file(file: MarkdownFile, place: list[str]) -> Tracked | None:
    """None for the tool's own templates and commands."""
    is_in_specify = file.path.split(os.sep)[-len(place) - 1] == ".specify"
    if is_in_specify and place[0] == "specs":
        place = place[1:]
    elif is_in_specify and place[0] != "memory":
        return None
    if len(place) == 1 or place[0] == "memory":
        return standing_file(file, place, os.path.splitext(place[-1])[0])
    if place[0] in ("archive", "_archive", "archived") and len(place) > 2:
        return change_file(file, place[1], place[2:], archived=True)
    return change_file(file, place[0], place[1:])

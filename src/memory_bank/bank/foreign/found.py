"""One thing that another tool holds, on its way to being a record."""

from collections.abc import Sequence
from typing import NamedTuple


class Found(NamedTuple):
    path: str
    title: str = ""
    text: str = ""
    type: str = "note"
    status: str = ""
    created: str = ""
    tags: Sequence[str] = ()
    label: str = ""
    part: str = ""  # tells apart the records of one file
    content: str = ""  # what, when it changes, makes this a new version
    skipped: str = ""  # why it is not imported
    guess: str = ""  # at its file's encoding
    is_only_an_update: bool = False  # a finished task matters only if it was imported while open

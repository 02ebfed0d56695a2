"""What `doctor` reports."""

from typing import Literal, NamedTuple


class Finding(NamedTuple):
    code: str
    severity: Literal["error", "warning", "info"]
    path: str
    message: str  # the cause, then the cure
    line: int = 0
    client: str = ""  # the one that it is about, if there is one

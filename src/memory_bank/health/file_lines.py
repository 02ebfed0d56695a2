"""Reading a bank's file, to say on which line a fault is. One that cannot be read has no lines to blame."""

from contextlib import suppress

from memory_bank.base import files
from memory_bank.base.errors import Refusal
from memory_bank.base.markdown import plain_newlines


def file_text(path: str) -> str:
    with suppress(OSError, Refusal):
        return plain_newlines(files.read_text(path))
    return ""


def numbered_lines(path: str) -> list[tuple[int, str]]:
    return list(enumerate(file_text(path).split("\n"), 1))


def line_with(path: str, text: str) -> int:
    """The first one's number, or 0."""
    return next((number for number, line in numbered_lines(path) if text in line), 0)

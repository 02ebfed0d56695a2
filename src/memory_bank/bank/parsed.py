"""What reading one file of a bank gives."""

from memory_bank.bank.model import (
    Entry,
    Link,
    Problem,
    Task,
)
from memory_bank.base.light_typing import NamedTuple


class Item(NamedTuple):
    entry: Entry
    text: str  # cleaned for showing
    text_line: int  # the line of the file at which the text starts
    links: list[Link]


class ParsedFile(NamedTuple):
    items: list[Item]
    tasks: list[Task]
    problem: Problem | None = None

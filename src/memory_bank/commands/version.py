"""`version`."""

from typing import TypedDict

from memory_bank.bank.settings import FORMAT
from memory_bank.bank.workspace import Workspace
from memory_bank.commands.result import Result
from memory_bank.package import VERSION


class Version(TypedDict):
    version: str
    format: int


def run(ws: Workspace) -> Result[Version]:
    return Result({"version": VERSION, "format": FORMAT}, f"memory-bank {VERSION}")

"""What a command hands back, for any door to render."""

from collections.abc import Sequence
from typing import Generic, NamedTuple, TypedDict, TypeVar

from memory_bank.bank import block

Data = TypeVar("Data", covariant=True)


class Result(NamedTuple, Generic[Data]):
    data: Data  # the JSON object
    text: str  # compact, for a model or a pipe
    ok: bool = True
    table: Sequence[Sequence[str]] = ()  # for a terminal; the first row is the header
    footer: str = ""  # goes below the table
    recalled: bool = False  # the text comes from the bank, so a model gets it inside the marked block

    def for_a_model(self) -> str:
        return "\n".join(
            filter(None, (block.wrap(self.text) if self.recalled and self.text else self.text, self.footer))
        )


class Saved(TypedDict):
    id: str
    path: str
    scope: str


class Change(TypedDict):
    path: str
    action: str

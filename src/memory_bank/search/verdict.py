"""Whether a record is given to the model, and why."""

from collections.abc import Mapping, Sequence

from memory_bank.bank.model import Entry
from memory_bank.base.light_typing import NamedTuple


class Verdict(NamedTuple):
    entry: Entry
    chosen: bool
    why: str  # `reasons.reason` adds the shared words
    rival_of: str = ""  # the ID of a chosen record that it comes along with
    weights: Mapping[str, float] = {}  # of the terms by which to find the passage that answers
    shared: Sequence[str] = ()  # terms of the prompt that the record has too
    is_by_error: bool = False

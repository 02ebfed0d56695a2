"""Whether a record is given to the model, and why."""

from collections.abc import Mapping
from typing import NamedTuple

from memory_bank.bank.model import Entry


class Verdict(NamedTuple):
    entry: Entry
    chosen: bool
    why: str  # it quotes only terms that the record has too, so a log of it holds nothing of the prompt
    rival_of: str = ""  # the ID of a chosen record that it comes along with
    weights: Mapping[str, float] = {}  # of the terms by which to find the passage that answers

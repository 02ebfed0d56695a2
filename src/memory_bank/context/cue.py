"""What recall has to go on, and how much it may say."""

from collections.abc import Sequence

from memory_bank.base.light_typing import NamedTuple

PROMPT_BYTES = 1500
TOOL_BYTES = 600


class Cue(NamedTuple):
    prompt: str = ""
    paths: Sequence[str] = ()
    error: str = ""

    @property
    def budget(self) -> int:
        return PROMPT_BYTES if self.prompt else TOOL_BYTES

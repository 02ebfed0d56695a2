"""A moment of a conversation, whichever client it is in, and how long a hook may take over it."""

from typing import NamedTuple

ECHO_SECONDS = 30  # the same start within this time is one start, fired twice
INDEX_SECONDS = 0.55
LOCK_SECONDS = 0.2


class Moment(NamedTuple):
    """A hook's payload, in our words."""

    client: str
    session: str = ""
    agent: str = ""  # a subagent, which has not seen what its parent was told
    source: str = "startup"  # or resume, clear, fork, compact
    transcript: str = ""
    prompt: str = ""
    paths: tuple[str, ...] = ()  # files that a tool read or changed
    command: str = ""
    failure: str = ""  # what a failed command printed
    keeps_history: bool = False  # a resumed conversation still holds what hooks said
    asks_each_time: bool = False  # a plugin that puts our answer in the system prompt and guards itself
    starts_silently: bool = False  # no hook at the start can reach the model, so a later one must
    can_inject: bool = True

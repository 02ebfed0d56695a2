"""How long a capture may take, and how a read is broken off so that it can go on later."""

import math
import time

from memory_bank.base.light_typing import Any, NamedTuple
from memory_bank.history.events import Cursor

LEAST_RECORDS = 50  # so that every read gets somewhere, however slow the machine


class Deadlines(NamedTuple):
    """On the monotonic clock."""

    finding: float = math.inf
    own: float = math.inf  # for the conversation that the capture runs in
    newest: float = math.inf  # for the newest other conversation that has news
    rest: float = math.inf


NO_HURRY = Deadlines()


def in_passing(has_own: bool) -> Deadlines:
    now = time.monotonic()
    finding_seconds = 0.8 if has_own else 0.2
    return Deadlines(finding=now + finding_seconds, own=now + 2.5, newest=now + 1.5, rest=now + 0.4)


class OutOfTime(Exception):
    pass


class TimedCursor(dict[str, Any]):
    """A cursor that will not move on after its deadline.

    A reader moves the offset between two records, the only place where it can stop with nothing half told.
    """

    def __init__(self, cursor: Cursor, deadline: float) -> None:
        super().__init__(cursor)
        self.deadline = deadline
        self.moves = 0

    def __setitem__(self, key: str, value: Any) -> None:
        if key == "offset":
            self.moves += 1
            if self.moves > LEAST_RECORDS and time.monotonic() > self.deadline:
                raise OutOfTime
        super().__setitem__(key, value)

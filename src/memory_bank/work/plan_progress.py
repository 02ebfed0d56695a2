"""How far a plan has come, counted in one way for the brief and the page."""

from collections.abc import Iterable, Sequence

from memory_bank.bank.model import Task
from memory_bank.base.light_typing import NamedTuple
from memory_bank.work.queue import Queued


class Tally(NamedTuple):
    done: int
    total: int  # a skipped task is in neither


def as_they_stand(tasks: Iterable[Task], queue: Sequence[Queued]) -> list[Queued]:
    """In their own order, with what claims and other worktrees say of the unfinished ones."""
    known = {(queued.task.path, queued.task.id): queued for queued in queue}
    return [known.get((task.path, task.id), Queued(task)) for task in tasks]


def tally(tasks: Sequence[Queued]) -> Tally:
    states = [queued.task.state for queued in tasks]
    return Tally(done=states.count("done"), total=len(states) - states.count("skipped"))

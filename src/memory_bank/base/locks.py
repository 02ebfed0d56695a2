"""A lock between processes, on a file."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from memory_bank.base.errors import Refusal


@contextmanager
def held(path: str, seconds: float) -> Iterator[None]:
    if os.path.islink(path):
        os.unlink(path)
    with ExitStack() as on_exit:
        if not _take_if_free(path, on_exit):
            _wait_for(path, seconds, on_exit)
        yield


def _take_if_free(path: str, on_exit: ExitStack) -> bool:
    """The same lock that filelock takes, without loading it, which costs four starts of Python.

    Making the file is left to filelock: on a disk with no locks, the file's presence is its lock.
    """
    if sys.platform == "win32":
        return False
    import fcntl

    with ExitStack() as unless_taken:
        try:
            descriptor = os.open(path, os.O_RDWR | os.O_NOFOLLOW | os.O_NONBLOCK)
            unless_taken.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            # Closing alone would leave the lock with any forked child that still runs.
            unless_taken.callback(fcntl.flock, descriptor, fcntl.LOCK_UN)
            if os.fstat(descriptor).st_nlink == 0:  # its last holder removed it meanwhile
                return False
        except OSError:
            return False
        on_exit.enter_context(unless_taken.pop_all())
    return True


def _wait_for(path: str, seconds: float, on_exit: ExitStack) -> None:
    from filelock import FileLock, Timeout

    try:
        on_exit.enter_context(FileLock(path).acquire(timeout=seconds, poll_interval=0.02))
    except Timeout:
        raise Refusal(
            f"Another memory-bank process holds the lock {path}. Try again when it has ended."
        ) from None

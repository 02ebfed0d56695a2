import multiprocessing
import os
import time

import pytest
from filelock import FileLock, Timeout

from memory_bank.base.errors import Refusal
from memory_bank.base.locks import held


@pytest.mark.parametrize("exists", [False, True])
def test_it_is_the_lock_that_older_releases_take(tmp_path, exists):
    path = tmp_path / "lock"
    if exists:
        path.touch()
    with held(str(path), 0), pytest.raises(Timeout):
        FileLock(path).acquire(timeout=0)
    with FileLock(path, timeout=0), pytest.raises(Refusal, match="holds the lock"), held(str(path), 0):
        pass


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_does_not_keep_it(tmp_path):
    path = tmp_path / "lock"
    path.touch()
    with held(str(path), 0):
        child = multiprocessing.get_context("fork").Process(target=time.sleep, args=(60,))
        child.start()
    try:
        with FileLock(path, timeout=0) as lock:
            assert lock.is_locked
    finally:
        child.kill()
        child.join()

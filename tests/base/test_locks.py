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

"""Running one of the project's commands under a time limit."""

import os
import signal
import subprocess
import tempfile
import time
from contextlib import suppress
from typing import NamedTuple

from memory_bank.base.encoding import decode
from memory_bank.base.folders import Environment

KEPT_BYTES = 64_000


class Ran(NamedTuple):
    code: int | None  # None if it ran out of time
    output: str  # the end of it
    seconds: float


def run_command(command: str | list[str], folder: str, env: Environment, limit: float) -> Ran:
    started = time.monotonic()
    # A file, not a pipe: a server that the command leaves running would hold a pipe open.
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(
            command,
            shell=isinstance(command, str),
            cwd=folder,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        try:
            code = process.wait(limit)
        except subprocess.TimeoutExpired:
            code = None
        finally:
            if process.returncode is None:
                _end_with_children(process)
        size = log.seek(0, os.SEEK_END)
        log.seek(max(size - KEPT_BYTES, 0))
        return Ran(code, decode(log.read()).text, round(time.monotonic() - started, 1))


def _end_with_children(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError):
        if os.name == "nt":
            subprocess.run(
                ["taskkill", "/T", "/F", "/PID", str(process.pid)], capture_output=True, check=False
            )
        else:
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()

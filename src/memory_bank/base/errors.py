"""Errors that a door shows as one line: the cause, then the next step."""

import errno
import os

from memory_bank.base.folders import NO_HOME


class Refusal(Exception):
    exit_code = 1


class BadUsage(Refusal):
    exit_code = 2


def explain(error: OSError) -> str:
    if str(error.filename).startswith(NO_HOME + os.sep):
        return "You have no home folder to save this in. Set HOME, or MB_HOME, to a folder of your own."
    where = f" ({error.filename})" if error.filename else ""
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return f"No space left on the disk{where}. Free some and run the command again."
    if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        return (
            f"Permission denied or read-only{where}. In a client's sandbox, run memory-bank as a plain "
            "command: no cd, pipe or redirect. If it was one, ask to run it outside the sandbox; "
            "`memory-bank doctor` names any setting that helps."
        )
    return f"{error.strerror or error}{where}."

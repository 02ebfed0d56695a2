"""What a crash leaves behind: versions and a traceback, in a file that a user can attach to a bug report."""

import os
import platform
import sqlite3
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from memory_bank.base.folders import Environment, home_folder
from memory_bank.base.log import MAX_LOG_BYTES, is_debugging, log_path
from memory_bank.base.redact import clean
from memory_bank.package import DISTRIBUTION, VERSION

CRASH_FILE = "crash.log"
MOST_FRAMES = 40
MOST_ERRORS = 8
MAX_MESSAGE_CHARACTERS = 200
# These speak of the program's names and types. Any other message may quote a prompt, as KeyError's does.
ABOUT_CODE = (AttributeError, ImportError, IndexError, NameError, RecursionError, TypeError)


class Crash(NamedTuple):
    message: str  # for whoever gave the input, since it may quote that
    message_to_keep: str  # the same, fit to be stored


def report_crash(error: BaseException, doing: str, env: Environment) -> Crash:
    """Save the report, or else print it on stderr. `doing` names a verb or an event, never its arguments."""
    report = clean(_report(error, doing)).replace(home_folder(env).rstrip(os.sep) + os.sep, f"~{os.sep}")
    try:
        where = f"Attach {_save(report, env)} to a bug report."
    except Exception as failure:  # a broken install may lack platformdirs too
        where = f"The report could not be saved ({_without_input(failure)}), so it went to stderr."
        _print(report)
    if is_debugging():
        _print(clean("".join(traceback.format_exception(error))))
    cause = _one_line(f"{type(error).__name__}: {error}")
    return Crash(f"Crashed with {cause}. {where}", f"Crashed with {_without_input(error)}. {where}")


def _report(error: BaseException, doing: str) -> str:
    lines = [
        f"=== {time.strftime('%Y-%m-%d %H:%M:%S %z')} crash in {doing}",
        f"memory-bank {VERSION}, Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, "
        f"{platform.system()} {platform.release()} {platform.machine()}",
        ", ".join(_library_versions()),
    ]
    for link in reversed(_with_causes(error)):
        frames = traceback.format_tb(link.__traceback__, limit=-MOST_FRAMES)
        lines += ["Traceback (most recent call last):", "".join(frames) + _without_input(link)]
    return "\n".join(lines) + "\n"


def _library_versions() -> Iterator[str]:
    """Those of our declared dependencies that are installed."""
    from importlib import metadata

    with suppress(ImportError):
        from packaging.requirements import Requirement

        for requirement in map(Requirement, metadata.requires(DISTRIBUTION) or ()):
            if requirement.marker and requirement.marker.evaluate({"extra": "dev"}):
                continue
            with suppress(metadata.PackageNotFoundError):
                yield f"{requirement.name} {metadata.version(requirement.name)}"


def _with_causes(error: BaseException) -> list[BaseException]:
    """The error, then those that led to it."""
    chain: list[BaseException] = []
    waiting = [error]
    while waiting and len(chain) < MOST_ERRORS:
        link = waiting.pop(0)
        chain.append(link)
        if isinstance(link, BaseExceptionGroup):
            waiting.extend(link.exceptions)
        if cause := link.__cause__ or link.__context__:
            waiting.append(cause)
    return chain


def _without_input(error: BaseException) -> str:
    name = type(error).__name__
    if isinstance(error, ABOUT_CODE):
        return _one_line(f"{name}: {error}")
    if isinstance(error, OSError) and error.errno:
        return f"{name}: {os.strerror(error.errno)}"
    if code := getattr(error, "sqlite_errorname", ""):
        return f"{name}: {code}"
    return name


def _one_line(text: str) -> str:
    # Redacted before it is cut, since half a secret is no longer recognised.
    return " ".join(clean(text).split())[:MAX_MESSAGE_CHARACTERS].rstrip(".:")


def _save(report: str, env: Environment) -> str:
    # Not through logging, whose handlers keep it to themselves when a write fails.
    path = log_path(env, CRASH_FILE)
    data = report.encode(errors="replace") + b"\n"
    with suppress(FileNotFoundError):
        if os.path.getsize(path) + len(data) > MAX_LOG_BYTES:
            os.replace(path, f"{path}.1")
    with open(path, "ab") as file:
        file.write(data)
    return path


def _print(text: str) -> None:
    if sys.stderr:
        with suppress(OSError):
            print(text, end="", file=sys.stderr, flush=True)

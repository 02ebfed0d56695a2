"""What MB_DEBUG=1 shows. Loading `logging` would slow every hook, so that waits until it is asked for."""

import os
import sys

from memory_bank.base.folders import Environment

ROOT_LOGGER = "memory_bank"
DEBUG_FILE = "debug.log"
MAX_LOG_BYTES = 500_000  # for each file; one older file is kept beside it
LINE = "%(asctime)s [%(process)d] +%(relativeCreated)dms %(name)s: %(message)s"

_is_on = False


def debug(message: str, *arguments: object) -> None:
    """As `logging.debug`, under the name of the caller's module. Never pass it a prompt or a note's text."""
    if not _is_on:
        return
    import logging

    module = sys._getframe(1).f_globals["__name__"]
    logging.getLogger(module).debug(message, *arguments, stacklevel=2)


def is_debugging() -> bool:
    return _is_on


def start_logging(env: Environment) -> None:
    """If MB_DEBUG is set, log to stderr and to the log folder. Stdout belongs to the answer."""
    global _is_on
    if _is_on or env.get("MB_DEBUG", "").lower() in ("", "0", "off", "false", "no"):
        return
    import logging
    from logging.handlers import RotatingFileHandler

    from memory_bank.base.redact import printable, redact

    class Redacting(logging.Formatter):
        def format(self, record: logging.LogRecord) -> str:
            return redact(printable(super().format(record)))

    def send_to(handler: logging.Handler) -> None:
        handler.setFormatter(Redacting(LINE))
        logger.addHandler(handler)

    logger = logging.getLogger(ROOT_LOGGER)
    logger.setLevel(logging.DEBUG)
    logger.propagate = False  # a library's handler on the root logger would not redact
    send_to(logging.StreamHandler(sys.stderr))
    _is_on = True
    try:
        path = log_path(env, DEBUG_FILE)
        send_to(RotatingFileHandler(path, "a", MAX_LOG_BYTES, 1, "utf-8", errors="replace"))
        debug("also logging to %s", path)
    except OSError as error:
        debug("no log file: %s", error)


def log_path(env: Environment, name: str) -> str:
    """A file in the log folder, which is made if need be. Raises OSError where it cannot be."""
    if env.get("MB_HOME"):
        folder = os.path.join(os.path.abspath(env["MB_HOME"]), "log")
    else:
        from platformdirs import user_log_dir

        folder = user_log_dir("memory-bank", appauthor=False)
    os.makedirs(folder, mode=0o700, exist_ok=True)
    return os.path.join(folder, name)

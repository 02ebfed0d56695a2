"""Reading within limits, and writing so that no file is ever half-written."""

import os
import stat
from collections.abc import Mapping
from contextlib import suppress

from memory_bank.base.encoding import Decoded, decode
from memory_bank.base.errors import Refusal
from memory_bank.base.log import debug

MAX_FILE_BYTES = 8_000_000
TEMPORARY_SUFFIX = ".mb-tmp"

# New content by path; None removes the file.
Changes = dict[str, bytes | None]


class Undecodable(Refusal):
    def __init__(self, path: str, problem: str) -> None:
        super().__init__(f"Cannot change {path}: {problem}.")
        self.problem = problem


def read_bytes(path: str, limit: int = MAX_FILE_BYTES, most_bytes: int | None = None) -> bytes:
    """A file over the limit is refused. `most_bytes` asks for its start alone."""
    status = os.stat(path)
    if not stat.S_ISREG(status.st_mode):
        raise Refusal(f"{path} is not a regular file. Move it away.")
    if status.st_size > limit:
        raise Refusal(f"{path} is over the {limit // 1_000_000} MB limit for one file. Split it.")
    with open(path, "rb") as file:
        return file.read(most_bytes)


def read_optional(path: str) -> bytes | None:
    try:
        return read_bytes(path)
    except (FileNotFoundError, NotADirectoryError):
        return None


def read_text(path: str) -> str:
    """A file's text, or nothing if it is missing."""
    return decode(read_optional(path) or b"").text


def read_for_edit(path: str) -> Decoded:
    """A file's text, provided that saving it again would damage nothing."""
    decoded = decode(read_optional(path) or b"")
    if not decoded.codec:
        raise Undecodable(path, decoded.problem)
    return decoded


def is_inside(path: str, folder: str) -> bool:
    """Whether the path, with links followed, is the folder or lies below it."""
    real = os.path.normcase(os.path.realpath(path))
    top = os.path.normcase(os.path.realpath(folder))
    return real == top or real.startswith(top.rstrip(os.sep) + os.sep)


def relative(path: str, folder: str) -> str:
    """The path from the folder with forward slashes, or the whole path if it lies elsewhere."""
    prefix = folder.rstrip(os.sep) + os.sep
    return path[len(prefix) :].replace(os.sep, "/") if path.startswith(prefix) else path


def missing_folders(folder: str) -> list[str]:
    """The folders that would have to be made for this one to exist, outermost first."""
    missing: list[str] = []
    while not os.path.lexists(folder) and folder != os.path.dirname(folder):
        missing.insert(0, folder)
        folder = os.path.dirname(folder)
    return missing


def save(changes: Mapping[str, bytes | None], *, durable: bool = True, keep_hard_links: bool = False) -> None:
    """Write every file or none: all new content is on the disk before the first file is replaced.

    Links and modes stay. Removals come last, so an interrupted move leaves two copies and never none.
    A hard link survives only a write in place, which is not atomic, so that has to be asked for.
    """
    debug("saving %s", list(changes))
    staged: dict[str, str] = {}
    made: list[str] = []
    target = ""
    try:
        for path, data in changes.items():
            if data is None:
                continue
            target = os.path.realpath(path)
            folder, name = os.path.split(target)
            made += missing_folders(folder)
            os.makedirs(folder, exist_ok=True)
            staged[target] = os.path.join(folder, f".{name[:20]}.{os.urandom(4).hex()}{TEMPORARY_SUFFIX}")
            _stage(staged[target], target, data, durable)
        for target, temporary in staged.items():
            _replace(temporary, target, keep_hard_links)
    except BaseException as error:
        for temporary in staged.values():
            with suppress(OSError):
                os.unlink(temporary)
        remove_empty_folders(made)
        if isinstance(error, OSError):
            error.filename = target
        raise
    for path, data in changes.items():
        if data is None:
            with suppress(FileNotFoundError):
                os.unlink(path)


def remove_empty_folders(folders: list[str]) -> None:
    for folder in sorted(folders, key=len, reverse=True):
        with suppress(OSError):
            os.rmdir(folder)


def _stage(temporary: str, target: str, data: bytes, durable: bool) -> None:
    with open(temporary, "xb") as file:
        with suppress(FileNotFoundError):
            old = os.stat(target)
            os.chmod(temporary, stat.S_IMODE(old.st_mode))
            if hasattr(os, "geteuid") and os.geteuid() == 0:  # under sudo, the file stays its owner's
                with suppress(PermissionError):
                    os.chown(temporary, old.st_uid, old.st_gid)
        file.write(data)
        if durable:
            file.flush()
            os.fsync(file.fileno())


def _replace(temporary: str, target: str, keep_hard_links: bool) -> None:
    if keep_hard_links and os.path.exists(target) and os.stat(target).st_nlink > 1:
        with open(target, "r+b") as file:
            file.write(read_bytes(temporary))
            file.truncate()
        os.unlink(temporary)
    elif os.name == "nt":
        _replace_patiently(temporary, target)
    else:
        os.replace(temporary, target)


def _replace_patiently(temporary: str, target: str) -> None:
    """Windows refuses while a reader or a virus scanner has the target open."""
    import time

    for _ in range(40):
        with suppress(PermissionError):
            os.replace(temporary, target)
            return
        time.sleep(0.05)
    os.replace(temporary, target)

"""The project's files as they are now, and a fingerprint of them."""

import hashlib
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from memory_bank.bank.workspace import BANK_FOLDER, Workspace
from memory_bank.base import git
from memory_bank.base.files import relative

TOOL_FOLDERS = (
    ".git",
    ".venv",
    "venv",
    "node_modules",
    "__pycache__",
    ".pytest_cache",
    ".mypy_cache",
    ".ruff_cache",
    ".tox",
    "htmlcov",
)
# Running tests rewrites these, and says nothing about the code.
TEST_OUTPUT = (
    r"(.*/)?(\.coverage(\..*)?|(coverage|cobertura|junit|test-results|TEST-)[^/]*\.xml|lcov\.info|"
    r"cover(age)?\.out)"
)


def walk(top: str) -> Iterator[str]:
    """Every file that is not in a tool's own folder, ignored by git or not. Linked folders are not
    entered."""
    for parent, below, names in os.walk(top):
        below[:] = sorted(name for name in below if name not in (*TOOL_FOLDERS, BANK_FOLDER))
        yield from (relative(os.path.join(parent, name), top) for name in sorted(names))


def project_files(project: str) -> list[str]:
    """Tracked and untracked files, without those that git ignores."""
    if git.find_checkout(project) is None:
        return list(walk(project))
    listed = git.paths(project, "ls-files", "--cached", "--others", "--exclude-standard")
    return sorted({path for path in listed if not _is_tools(path)})


def _is_tools(path: str) -> bool:
    return any(part in TOOL_FOLDERS or part == BANK_FOLDER for part in path.split("/")[:-1])


def is_code(ws: Workspace, path: str) -> bool:
    in_bank = ws.team is not None and path.startswith(ws.shown(ws.team.root) + "/")
    return not (in_bank or _is_tools(path) or re.fullmatch(TEST_OUTPUT, path))


def contents(ws: Workspace) -> dict[str, str]:
    """A hash of each file but the bank's. Staging and committing change none of them."""
    return {path: digest for path, digest in _hashes(ws.project).items() if is_code(ws, path)}


def _hashes(top: str) -> dict[str, str]:
    if git.find_checkout(top) is None:
        return {path: _own_hash(os.path.join(top, path)) for path in walk(top)}
    staged = [line.split("\t", 1) for line in git.paths(top, "ls-files", "--stage")]
    hashes = {path: facts.split()[1] for facts, path in staged}
    nested = [path for facts, path in staged if facts.startswith("160000")]
    dirty = [*git.paths(top, "ls-files", "--modified", "--others", "--exclude-standard"), *nested]
    plain = []
    for path in (each.rstrip("/") for each in dict.fromkeys(dirty) if not _is_tools(each)):
        whole = os.path.join(top, path)
        hashes.pop(path, None)
        if os.path.isfile(whole) and not os.path.islink(whole) and path.isprintable() and path[0] != '"':
            plain.append(path)
        elif os.path.lexists(whole):
            hashes[path] = _own_hash(whole)
    # Git hashes them as it would store them, whatever it does to line ends.
    listed = b"".join(os.fsencode(os.path.join(top, path)) + b"\n" for path in plain)
    ok, answer = git.run(top, "hash-object", "--stdin-paths", stdin=listed) if plain else (True, b"")
    digests = answer.decode().split() if ok else [_own_hash(os.path.join(top, path)) for path in plain]
    return hashes | dict(zip(plain, digests, strict=True))


def _own_hash(path: str) -> str:
    if os.path.islink(path):
        target = os.fsencode(os.readlink(path))
        return hashlib.sha1(b"blob %d\0%s" % (len(target), target)).hexdigest()
    if os.path.isdir(path):
        return fingerprint(_hashes(path)) if git.checkout_at(path) else ""
    with suppress(OSError):
        if os.path.isfile(path):
            with open(path, "rb") as file:
                return hashlib.file_digest(file, "sha1").hexdigest()
    return ""


def fingerprint(hashes: Mapping[str, str]) -> str:
    return hashlib.sha256(ascii(sorted(hashes.items())).encode()).hexdigest()[:16]

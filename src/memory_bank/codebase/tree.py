"""The project's files as they are now, and a fingerprint of them."""

import os
import re
from collections.abc import Container, Iterable, Iterator, Mapping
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
SUBMODULE_MODE = "160000"


def folders_above(path: str) -> Iterator[str]:
    """From the nearest to the top of the project, which is the empty string."""
    while path:
        path = path.rpartition("/")[0]
        yield path


def walk(top: str, without: Container[str] = ()) -> Iterator[str]:
    """Every file that is not in a tool's own folder, ignored by git or not. Linked folders are not
    entered, nor those in `without`."""
    for parent, below, names in os.walk(top):
        below[:] = sorted(
            name
            for name in below
            if name not in (*TOOL_FOLDERS, BANK_FOLDER)
            and relative(os.path.join(parent, name), top) not in without
        )
        yield from (relative(os.path.join(parent, name), top) for name in sorted(names))


def project_files(project: str) -> list[str]:
    """Tracked and untracked files, without those that git ignores."""
    if git.find_checkout(project) is None:
        return list(walk(project))
    return without_tool_folders(listed_files(project))


def listed_files(top: str) -> list[str]:
    return git.paths(top, "ls-files", "--cached", "--others", "--exclude-standard")


def without_tool_folders(paths: Iterable[str]) -> list[str]:
    return sorted({path for path in paths if not _in_tool_folder(path)})


def ignored_paths(top: str) -> list[str]:
    """A folder's ends with a slash, and git does not look into one that is itself ignored."""
    return git.paths(top, "ls-files", "--others", "--ignored", "--exclude-standard", "--directory")


def wholly_ignored(ignored: list[str]) -> list[str]:
    """The folders among them, less those that only happen to hold nothing but ignored files."""
    looked_into = {folder for path in ignored for folder in folders_above(path.rstrip("/"))}
    return [path[:-1] for path in ignored if path.endswith("/") and path[:-1] not in looked_into]


def _in_tool_folder(path: str) -> bool:
    return any(part in TOOL_FOLDERS or part == BANK_FOLDER for part in path.split("/")[:-1])


def is_code(ws: Workspace, path: str) -> bool:
    in_bank = ws.team is not None and path.startswith(ws.shown(ws.team.root) + "/")
    return not (in_bank or _in_tool_folder(path) or re.fullmatch(TEST_OUTPUT, path))


def contents(ws: Workspace) -> dict[str, str]:
    """A hash of each file but the bank's. Staging and committing change none of them."""
    return {path: digest for path, digest in _hashes(ws.project).items() if is_code(ws, path)}


def _hashes(top: str) -> dict[str, str]:
    if git.find_checkout(top) is None:
        return {path: _own_hash(os.path.join(top, path)) for path in walk(top)}
    hashes = {}
    unwatched = []  # git does not say when these change
    for line in git.paths(top, "ls-files", "--stage", "-v"):
        facts, path = line.split("\t", 1)
        tag, mode, digest, _ = facts.split()
        hashes[path] = digest
        is_assumed_unchanged = tag.islower()
        is_skipped_but_there = tag == "S" and os.path.lexists(os.path.join(top, path))
        if mode == SUBMODULE_MODE or is_assumed_unchanged or is_skipped_but_there:
            unwatched.append(path)
    changed = git.paths(top, "ls-files", "--modified", "--others", "--exclude-standard")
    for_git = []
    for listed in dict.fromkeys([*changed, *unwatched]):
        if _in_tool_folder(listed):
            continue
        path = listed.rstrip("/")
        whole = os.path.join(top, path)
        hashes.pop(path, None)
        fits_on_a_line = path.isprintable() and not path.startswith('"')
        if os.path.isfile(whole) and not os.path.islink(whole) and fits_on_a_line:
            for_git.append(path)
        elif os.path.lexists(whole):
            hashes[path] = _own_hash(whole)
    return hashes | _git_hashes(top, for_git)


def _git_hashes(top: str, paths: list[str]) -> dict[str, str]:
    """Git hashes them as it would store them, whatever it does to line ends."""
    if not paths:
        return {}
    asked = b"".join(os.fsencode(os.path.join(top, path)) + b"\n" for path in paths)
    ok, answer = git.run(top, "hash-object", "--stdin-paths", stdin=asked)
    if not ok:
        return {path: _own_hash(os.path.join(top, path)) for path in paths}
    return dict(zip(paths, answer.decode().split(), strict=True))


def _own_hash(path: str) -> str:
    import hashlib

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
    import hashlib

    return hashlib.sha256(ascii(sorted(hashes.items())).encode()).hexdigest()[:16]

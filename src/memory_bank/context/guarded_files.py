"""Which path guards a write breaks, under whatever name it reaches the file."""

import os
import sys
from collections.abc import Iterator, Sequence
from itertools import takewhile

from memory_bank.bank.guards import Guard
from memory_bank.bank.workspace import Workspace
from memory_bank.base import git
from memory_bank.base.files import relative
from memory_bank.base.globs import is_anchored, is_glob, matches
from memory_bank.base.light_typing import NamedTuple
from memory_bank.base.names import folded

IGNORES_CASE = sys.platform in ("darwin", "win32")  # as their usual disks do
MOST_FILES_OUTSIDE_GIT = 5000  # looked at in a folder that is moved or deleted


class Place(NamedTuple):
    top: str  # the project's folder, in whichever worktree holds the path
    path: str  # from there; empty for the top itself


def forbidden_writes(ws: Workspace, guards: Sequence[Guard], writes: Sequence[str]) -> dict[Guard, str]:
    """Each broken guard, and the first file that breaks it. The writes are absolute paths."""
    forbidden: dict[Guard, str] = {}
    for write in dict.fromkeys(writes):
        for place in _places(ws, write):
            for guard, path in _broken_at(place, guards):
                if guard not in forbidden and not _is_waived(ws, path):
                    forbidden[guard] = path
    return forbidden


def _is_waived(ws: Workspace, path: str) -> bool:
    from memory_bank.bank.waivers import is_waived_ahead

    return is_waived_ahead(ws, path)


def _places(ws: Workspace, write: str) -> list[Place]:
    """The name as it was given, the same in its real folder, and where its links lead."""
    folder, name = os.path.split(write)
    in_real_folder = os.path.normpath(os.path.join(os.path.realpath(folder), name))
    names = dict.fromkeys([os.path.normpath(write), in_real_folder, os.path.realpath(write)])
    places = [place for name in names if (place := _place_of(ws, name))]
    if os.path.isfile(write) and os.stat(write).st_nlink > 1:
        places += _hard_links(ws, write)
    return places


def _place_of(ws: Workspace, path: str) -> Place | None:
    top = _project_in_worktree(ws, path)
    inside = relative(_caseless(path + os.sep), _caseless(top))
    if os.path.isabs(inside):
        return None
    depth = inside.count("/")
    return Place(top, "/".join(path.split(os.sep)[-depth:]) if depth else "")


def _project_in_worktree(ws: Workspace, path: str) -> str:
    """An agent that was started in one worktree often edits in another."""
    ours = git.find_checkout(ws.project)
    theirs = git.find_checkout(os.path.dirname(path))
    if ours and theirs and ours.common_dir == theirs.common_dir:
        return theirs.top + ws.project.removeprefix(ours.top)
    return ws.project


def _hard_links(ws: Workspace, write: str) -> list[Place]:
    names = _files_in(Place(ws.project, ""))
    paths = {name: os.path.join(ws.project, name) for name in names}
    return [
        Place(ws.project, name)
        for name, path in paths.items()
        if os.path.isfile(path) and os.path.samefile(path, write)
    ]


def _broken_at(place: Place, guards: Sequence[Guard]) -> Iterator[tuple[Guard, str]]:
    whole = os.path.join(place.top, place.path)
    is_folder = os.path.isdir(whole) and not os.path.islink(whole.rstrip(os.sep))
    names = [f"{place.path}/", *_files_in(place)] if is_folder else [place.path]
    committed: set[str] | None = None
    for guard in guards:
        candidates = [*names, *_ignored_but_named(place, guard)] if is_folder else names
        covered = _covered(guard, candidates)
        if covered and guard.kind == "edit":
            committed = _committed(place) if committed is None else committed
            covered = [path for path in covered if _caseless(path) in committed]
        yield from ((guard, path) for path in covered)


def _covered(guard: Guard, paths: Sequence[str]) -> list[str]:
    pattern = _caseless(guard.pattern)
    return [path for path in paths if matches(pattern, _caseless(path))]


def _caseless(text: str) -> str:
    return folded(text) if IGNORES_CASE else text


def _files_in(folder: Place) -> list[str]:
    """Not those that git ignores: a rule about `*.lock` is not about what node_modules holds."""
    if git.find_checkout(folder.top):
        listing = ("--cached", "--others", "--exclude-standard", "--", f":(literal){folder.path or '.'}")
        return git.paths(folder.top, "ls-files", *listing)
    found: list[str] = []
    for parent, _, names in os.walk(os.path.join(folder.top, folder.path)):
        found += [relative(os.path.join(parent, name), folder.top) for name in names]
        if len(found) > MOST_FILES_OUTSIDE_GIT:
            break
    return found


def _ignored_but_named(folder: Place, guard: Guard) -> list[str]:
    """What is on the disk where the guard's own path leads into the folder, such as `config/.env`."""
    parts = [part for part in guard.pattern.split("/") if part not in ("", ".")]
    start = "/".join(takewhile(lambda part: not is_glob(part), parts))
    is_within = not folder.path or f"{start}/".startswith(f"{folder.path}/")
    if not start or not is_within or not (is_anchored(guard.pattern) or not folder.path):
        return []
    whole = os.path.join(folder.top, start)
    if os.path.isdir(whole):
        return [f"{start}/{name}" for name in sorted(os.listdir(whole))]
    return [start] if os.path.lexists(whole) else []


def _committed(place: Place) -> set[str]:
    """The files at or under the place that HEAD has. Outside git, those that exist."""
    if git.find_checkout(place.top) is None:
        whole = os.path.join(place.top, place.path)
        files = [place.path] if os.path.isfile(whole) else _files_in(place)
    elif git.head_commit(place.top):
        # ls-tree cannot ignore case, so there it lists everything.
        where = "." if IGNORES_CASE or not place.path else f":(literal){place.path}"
        files = git.paths(place.top, "ls-tree", "-r", "--name-only", "HEAD", "--", where)
    else:
        files = []
    return {_caseless(file) for file in files}

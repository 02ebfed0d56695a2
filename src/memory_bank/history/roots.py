"""The project's folder in each of its worktrees, present and past."""

import math
import os
import time
from collections.abc import Mapping
from contextlib import suppress

from memory_bank.bank.visits import visited
from memory_bank.bank.workspace import Workspace
from memory_bank.base import git
from memory_bank.history.events import listing

# By folder, the time until which it was this project's. A conversation there after that is another's.
Roots = dict[str, float]
STILL_OURS = math.inf


def project_roots(ws: Workspace, earlier: Mapping[str, object] | None = None) -> Roots:
    """`earlier` is what the last capture found."""
    earlier = earlier or {}
    checkout = git.find_checkout(ws.project)
    below_top = ws.project.removeprefix(checkout.top if checkout else ws.project)
    tops = [*(_known_to_git(checkout) if checkout else []), *visited(ws)]
    roots = {ws.project: STILL_OURS}
    for root in [*(top + below_top for top in tops), *earlier]:
        if root in roots:
            continue
        top = root.removesuffix(below_top)
        if checkout and _is_checkout_of(checkout, top):
            roots[root] = STILL_OURS
        else:
            left = earlier.get(root)
            roots[root] = min(_taken_over(top), left if isinstance(left, float) else STILL_OURS)
    return roots


def _known_to_git(checkout: git.Checkout) -> list[str]:
    tops = [checkout.top, checkout.main_top]
    for worktree in listing(os.path.join(checkout.common_dir, "worktrees")):
        if git_file := git.first_line(os.path.join(worktree.path, "gitdir")):
            top = os.path.realpath(os.path.dirname(os.path.join(worktree.path, git_file)))
            tops.append(top)
            # Until it is repaired, a worktree points to where the main checkout was before a move.
            main_top, _, name = _pointer(top).rpartition("/.git/worktrees/")
            if name == worktree.name and os.path.isabs(main_top):
                tops.append(os.path.realpath(main_top))
    return tops


def _pointer(top: str) -> str:
    return git.first_line(os.path.join(top, ".git")).removeprefix("gitdir:").strip()


def _is_checkout_of(ours: git.Checkout, top: str) -> bool:
    if top == ours.main_top:
        return True
    if there := git.checkout_at(top):
        return os.path.realpath(there.common_dir) == os.path.realpath(ours.common_dir)
    # A worktree that was cut off by a move of the main checkout.
    name = os.path.basename(_pointer(top))
    return bool(name) and os.path.isdir(os.path.join(ours.common_dir, "worktrees", name))


def _taken_over(top: str) -> float:
    """The earliest that whatever is now in the folder can have come there; now, if nothing is."""
    there = git.checkout_at(top)
    times = [time.time()]
    for entry in listing(there.git_dir if there else top):
        with suppress(OSError):
            times.append(entry.stat(follow_symlinks=False).st_mtime)
    return min(times)

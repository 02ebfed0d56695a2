"""The key that names a project's private bank: it follows its repository, and no other.

A key is made from the project's path, and then pinned in .git, so that it survives a move. Since another
project may come to that path, the data folder also notes who owns each key.
"""

import json
import os
from contextlib import suppress
from itertools import count

from memory_bank.base import git
from memory_bank.base.files import relative, save
from memory_bank.base.light_typing import TypedDict
from memory_bank.base.names import derived_id

# Its first line is the repository's key. Each later one is `KEY FOLDER`, for a project that predates git.
KEY_FILE = "memory-bank-key"
KEY_FILE_WITHOUT_GIT = os.path.join(".memory-bank", ".local", "private-key")


class Owner(TypedDict, total=False):
    inode: int  # of a folder that is in no repository
    origin: str  # a repository's; a new clone is still the same repository
    commit: str  # one that it has


def key_of(data: str, project: str) -> str:
    """All worktrees of a repository give the same key."""
    checkout = git.find_checkout(project)
    if checkout is None:
        return _unpinned_key(data, project, None)
    key = _repository_key(data, checkout)
    if project == checkout.top:
        return key
    folder = relative(project, checkout.top)
    inner_key = f"{key}-{derived_id(folder)}"
    if os.path.isdir(bank_folder(data, inner_key)):
        return inner_key
    for line in _pinned_lines(checkout)[1:]:
        pinned, _, pinned_folder = line.partition(" ")
        if pinned_folder == folder and _is_key(pinned):
            return pinned
    earlier_key = _unpinned_key(data, project, checkout)
    return earlier_key if os.path.isdir(bank_folder(data, earlier_key)) else inner_key


def bank_folder(data: str, key: str) -> str:
    return os.path.join(data, "projects", key)


def pin(private_root: str, project: str) -> None:
    """Tie the private bank to the project. Once that is done it costs two small reads. It never fails."""
    projects, key = os.path.split(private_root)
    data = os.path.dirname(projects)
    with suppress(OSError):
        if checkout := git.find_checkout(project):
            _pin_in_git(data, key, project, checkout)
        else:
            _pin_without_git(data, key, project)


def _pin_in_git(data: str, key: str, project: str, checkout: git.Checkout) -> None:
    repository_key = _repository_key(data, checkout)
    pinned = _pinned_lines(checkout)
    lines = [repository_key, *pinned[1:]]
    owned = [repository_key]
    folder = relative(project, checkout.top)
    if project != checkout.top and key != f"{repository_key}-{derived_id(folder)}":
        lines = list(dict.fromkeys([*lines, f"{key} {folder}"]))
        owned.append(key)
    # The pin comes first: an owner with no pin would lock this very repository out.
    if lines != pinned:
        save({os.path.join(checkout.common_dir, KEY_FILE): os.fsencode("\n".join(lines) + "\n")})
    for owned_key in owned:
        owner = _owner(data, owned_key)
        if not owner or not owner.get("commit"):
            _note_owner(data, owned_key, Owner(origin=_origin(checkout), commit=_head(checkout)))


def _pin_without_git(data: str, key: str, project: str) -> None:
    _note_owner(data, key, Owner(inode=os.stat(project).st_ino))
    path = os.path.join(project, KEY_FILE_WITHOUT_GIT)
    local = os.path.dirname(path)
    if os.path.isdir(local) and os.path.realpath(path) == path and git.first_line(path) != key:
        save({path: f"{key}\n".encode()})


def _repository_key(data: str, checkout: git.Checkout) -> str:
    pinned = git.first_line(os.path.join(checkout.common_dir, KEY_FILE))
    return pinned if _is_key(pinned) else _unpinned_key(data, checkout.main_top, checkout)


def _unpinned_key(data: str, top: str, checkout: git.Checkout | None) -> str:
    """The first key for this path that no other project owns."""
    # A file in the project may be a stranger's, so it counts only if its owner is this very folder.
    carried = git.first_line(os.path.join(top, KEY_FILE_WITHOUT_GIT))
    if _is_key(carried) and (_owner(data, carried) or {}).get("inode") == _inode(top):
        return carried
    name = "".join(filter(str.isalnum, os.path.basename(top)))[:30]
    first = f"{name}-{derived_id(os.path.normcase(top))}"
    keys = (first if number == 1 else f"{first}-{number}" for number in count(1))
    return next(key for key in keys if _may_use(_owner(data, key), top, checkout))


def _may_use(owner: Owner | None, top: str, checkout: git.Checkout | None) -> bool:
    if owner is None:
        return True
    if "inode" in owner:
        # Inodes change on some disks and with a restore, so they only tell `git init` from a newcomer.
        return checkout is None or owner["inode"] == _inode(top)
    if checkout is None:
        return False
    origin = _origin(checkout)
    if origin and owner.get("origin"):
        return origin == owner["origin"]
    return bool(owner.get("commit")) and bool(git.commit_of(checkout.top, owner["commit"]))


def _owner_file(data: str, key: str) -> str:
    return os.path.join(data, "owners", f"{key}.json")


def _owner(data: str, key: str) -> Owner | None:
    with suppress(ValueError):
        owner: Owner = json.loads(git.first_line(_owner_file(data, key)))
        return owner if isinstance(owner, dict) else None
    return None


def _note_owner(data: str, key: str, owner: Owner) -> None:
    if owner != _owner(data, key):
        save({_owner_file(data, key): json.dumps(owner).encode()})


def _origin(checkout: git.Checkout) -> str:
    """A digest of the first remote's path, without the host and any token: SSH and HTTPS give the same."""
    for line in _lines_of(os.path.join(checkout.common_dir, "config")):
        name, _, url = line.partition("=")
        if name.strip() == "url":
            parts = url.strip().rstrip("/").removesuffix(".git").replace(":", "/").split("/")
            return derived_id(*parts[-2:])
    return ""


def _head(checkout: git.Checkout) -> str:
    """Read from a file or not at all, since a hook may ask again and again before the first commit."""
    head = git.first_line(os.path.join(checkout.git_dir, "HEAD"))
    if not head.startswith("ref: "):
        return head
    reference = head.removeprefix("ref: ")
    if commit := git.first_line(os.path.join(checkout.common_dir, reference)):
        return commit
    packed = _lines_of(os.path.join(checkout.common_dir, "packed-refs"))
    return next((line.split()[0] for line in packed if line.endswith(f" {reference}")), "")


def _pinned_lines(checkout: git.Checkout) -> list[str]:
    return _lines_of(os.path.join(checkout.common_dir, KEY_FILE))


def _lines_of(path: str) -> list[str]:
    with suppress(OSError), open(path, "rb") as file:
        return os.fsdecode(file.read()).splitlines()
    return []


def _inode(folder: str) -> int:
    with suppress(OSError):
        return os.stat(folder).st_ino
    return -1


def _is_key(text: str) -> bool:
    return text.replace("-", "").isalnum()

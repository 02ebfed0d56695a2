"""The optional post-commit hook. It takes one line in a shell hook, and stands in front of any other kind.

Our line is known by its mark, so the install record needs only the hook's path. A project's record, which is
committed, has not even that: each clone has its own hooks.
"""

import os
import re

from memory_bank.base import files, git
from memory_bank.base.errors import Refusal
from memory_bank.install.changes import FileChange
from memory_bank.install.launcher import PROGRAM, WIDEN_PATH, find_launcher, shell_word
from memory_bank.install.ledger import Ledger, Site
from memory_bank.install.pieces import Piece
from memory_bank.package import data_text

KIND = "git-hook"
MARK = b"# memory-bank-cli"
OUR_LINE = rb"(?m)^.* hook commit\).*" + MARK + rb"\r?\n"
SHELL_HEADER = rb"#![^\n]*\b(?:ba|z|da)?sh\b[^\n]*\n"
EARLIER = ".before-memory-bank"


def hook_file(project: str) -> str:
    checkout = git.find_checkout(project)
    if checkout is None:
        raise Refusal("--git-hook needs a git repository. Run it in one.")
    settings = git.lookup(project, "config", "--show-scope", "--type=path", "--get-all", "core.hooksPath")
    moved_to = [line.partition("\t")[2] for line in settings.splitlines() if not line.startswith("command")]
    if moved_to:
        folder = os.path.normpath(os.path.join(checkout.top, moved_to[-1]))
    else:
        folder = os.path.join(checkout.common_dir, "hooks")
    # Husky generates the hooks in .husky/_, and they run the files above it.
    if folder.endswith(f".husky{os.sep}_"):
        folder = os.path.dirname(folder)
    return os.path.join(folder, "post-commit")


def wanted_hooks(ledger: Ledger, added: str) -> list[Piece]:
    """The one being added, and the recorded ones. A repository that is gone is not brought back."""
    paths = {path for path in ledger.git_hooks if os.path.isdir(os.path.dirname(path))}
    if added:
        paths.add(added)
    launcher = ledger.launcher or find_launcher()
    return [Piece(KIND, path, value=_our_line(path, launcher)) for path in sorted(paths)]


def possible_hooks(site: Site, ledger: Ledger) -> list[str]:
    """Every file in which this install may have put our line."""
    if site.scope == "user":
        return ledger.git_hooks
    return [hook_file(site.project)] if git.find_checkout(site.project) else []


def _our_line(path: str, launcher: str) -> bytes:
    """A hook that a team may commit names no launcher."""
    program = shell_word(launcher) if f"{os.sep}.git{os.sep}" in path else PROGRAM
    return f"({WIDEN_PATH}{program} hook commit) </dev/null >/dev/null 2>&1 || true ".encode() + MARK + b"\n"


def diff_hook(path: str, piece: Piece | None) -> FileChange | None:
    """The change that gives the hook our line, or with no piece takes it out."""
    change = _putting(path, piece.value) if piece else _taking_out(path)
    # A hard link would carry our line into another repository.
    return change._replace(keep_hard_links=False) if change else None


def _putting(path: str, line: bytes) -> FileChange | None:
    old = files.read_optional(path)
    if old is not None and MARK in old:
        new = re.sub(OUR_LINE, lambda _: line, old)
        return FileChange(path, "update", new) if new != old else None
    if old is not None and _takes_a_line(path, old):
        header = re.match(SHELL_HEADER, old)
        start = header.end() if header else 0
        return FileChange(path, "update", old[:start] + line + old[start:])

    change = FileChange(path, "create" if old is None else "update", _own_script(line), executable=True)
    if not os.path.lexists(path):
        return change
    if os.path.lexists(path + EARLIER):
        raise Refusal(f"it would be set aside as {path + EARLIER}, which exists. Move that away")
    return change._replace(set_aside_as=path + EARLIER)


def _takes_a_line(path: str, script: bytes) -> bool:
    """Whether a shell runs this file, and it is this repository's alone."""
    if os.path.islink(path):
        return False
    if ".husky" in path.split(os.sep) and script and not script.startswith(b"#!"):
        return True  # Husky hands the file to sh
    return bool(re.match(SHELL_HEADER, script)) and os.access(path, os.X_OK)


def _taking_out(path: str) -> FileChange | None:
    old = files.read_optional(path) or b""
    rest = re.sub(OUR_LINE, b"", old)
    if rest == old:
        return None
    if rest != _own_script(b""):
        return FileChange(path, "update", rest)
    earlier = path + EARLIER
    return FileChange(path, "remove", put_back_from=earlier if os.path.lexists(earlier) else "")


def _own_script(line: bytes) -> bytes:
    return data_text("hooks", "post-commit").encode().replace(b"__LINE__\n", line)

"""The optional post-commit hook. It takes one line in a shell hook, and stands in front of any other kind."""

import os
import re

from memory_bank.base import files, git
from memory_bank.base.errors import Refusal
from memory_bank.install.launcher import PROGRAM, WIDEN_PATH, shell_word
from memory_bank.package import data_text

MARK = b"# memory-bank-cli"
OUR_LINE = rb"(?m)^.* hook commit\).*" + MARK + rb"\r?\n"
SHELL = rb"#![^\n]*\b(?:ba|z|da)?sh\b[^\n]*\n"
EARLIER = ".before-memory-bank"


def hook_file(project: str) -> str:
    if (checkout := git.find_checkout(project)) is None:
        raise Refusal("--git-hook needs a git repository. Run it in one.")
    settings = git.output(
        project, "config", "--show-scope", "--type=path", "--get-all", "core.hooksPath"
    ).splitlines()
    moved = [line.partition("\t")[2] for line in settings if not line.startswith("command")]
    folder = (
        os.path.normpath(os.path.join(checkout.top, moved[-1]))
        if moved
        else os.path.join(checkout.common_dir, "hooks")
    )
    # Husky generates the hooks in .husky/_, and they run the files above it.
    return os.path.join(
        folder.removesuffix(f"{os.sep}_") if folder.endswith(f".husky{os.sep}_") else folder, "post-commit"
    )


def add(path: str, launcher: str, dry_run: bool) -> str:
    """The action taken, or nothing. A hook that a team may commit names no launcher."""
    program = shell_word(launcher) if f"{os.sep}.git{os.sep}" in path else PROGRAM
    line = f"({WIDEN_PATH}{program} hook commit) </dev/null >/dev/null 2>&1 || true ".encode() + MARK + b"\n"
    old = files.read_optional(path)
    header = re.match(SHELL, old or b"")
    is_husky = ".husky" in path.split(os.sep) and not (old or b"#!").startswith(b"#!")
    in_place = (
        old is not None and not os.path.islink(path) and (is_husky or (header and os.access(path, os.X_OK)))
    )
    if old is not None and in_place:
        start = header.end() if header else 0
        new = re.sub(OUR_LINE, lambda _: line, old) if MARK in old else old[:start] + line + old[start:]
    else:
        new = _own_script(line)
    if new == old or dry_run:
        return "" if new == old else "create" if old is None else "update"
    if os.path.lexists(path) and not in_place and MARK not in (old or b""):
        os.rename(path, path + EARLIER)
    files.save({path: new})
    if not in_place:
        os.chmod(path, 0o755)
    return "create" if old is None else "update"


def remove(path: str, dry_run: bool) -> str:
    old = files.read_optional(path) or b""
    if (rest := re.sub(OUR_LINE, b"", old)) == old:
        return ""
    only_ours = rest == _own_script(b"")
    if not dry_run:
        files.save({path: None if only_ours else rest})
        if only_ours and os.path.lexists(path + EARLIER):
            os.rename(path + EARLIER, path)
    return "remove" if only_ours else "update"


def _own_script(line: bytes) -> bytes:
    return data_text("hooks", "post-commit").encode().replace(b"__LINE__\n", line)

"""Turning a typed `--about PATH|GLOB` into a record's subject, as its front matter holds it."""

import os

from memory_bank.bank.citations import covers
from memory_bank.bank.workspace import Workspace
from memory_bank.base import globs
from memory_bank.base.errors import Refusal
from memory_bank.base.files import is_inside, relative
from memory_bank.codebase import tree
from memory_bank.codebase.citing import similar_paths


def typed_subject(ws: Workspace, typed: str) -> str:
    """It is looked for from the working folder, and then from the top of the project."""
    written = typed.strip().replace("\\", "/")
    if "::" in written:
        raise Refusal(f"--about takes a file, a folder or a glob. For a definition, use --code {typed}.")
    bases = [base for base in (ws.cwd, ws.project) if _stays_inside(ws, base, written)]
    if not bases:
        raise Refusal(f"--about {typed} is not inside the project. Name one of its files or folders.")
    for base in bases:
        whole = os.path.realpath(os.path.join(base, written))
        if os.path.isdir(whole) and not any(tree.walk(whole)):
            raise Refusal(f"--about {typed} is a folder with no files. Name one that has some.")
        if os.path.exists(whole):
            return relative(whole, ws.project)
    files = tree.project_files(ws.project)
    if not globs.is_glob(written):
        raise Refusal(f"--about {typed} does not exist. {similar_paths(written, files)}")
    for base in bases:
        glob = _from_the_top(ws, base, written)
        if any(covers(glob, file) for file in files):
            return glob
    raise Refusal(f"--about {typed} matches no file, other than ignored ones. Globs are as in .gitignore.")


def _stays_inside(ws: Workspace, base: str, written: str) -> bool:
    if "\0" in written or not written:
        return False
    whole = os.path.realpath(os.path.join(base, written))
    return is_inside(whole, ws.project) and whole != ws.project


def _from_the_top(ws: Workspace, base: str, written: str) -> str:
    """The glob as if it stood in a .gitignore in `base`."""
    if not globs.is_anchored(written):
        if base == ws.project:
            return written
        written = f"**/{written}"
    glob = relative(os.path.realpath(os.path.join(base, written)), ws.project)
    if not globs.is_anchored(glob):
        glob = f"/{glob}"
    return f"{glob}/" if written.endswith("/") else glob

"""Turning a guard as it was typed into one that can stand under a rule."""

import os
import re
from collections.abc import Iterable

from memory_bank.bank.guards import Guard, is_regex, problem_with
from memory_bank.bank.inputs import MAX_LINE_BYTES
from memory_bank.bank.scopes import Scope
from memory_bank.bank.workspace import Workspace
from memory_bank.base import globs
from memory_bank.base.errors import Refusal
from memory_bank.base.files import is_inside, relative
from memory_bank.base.markdown import one_line, size
from memory_bank.base.redact import redact
from memory_bank.codebase.matching import ProjectFiles

FLAGS = {"path": "--deny-path", "edit": "--deny-edit", "command": "--deny-command", "about": "--about"}
OUTSIDE = "it is not inside the project. Give a path from the project's top"


def accept_guards(ws: Workspace, typed: Iterable[Guard], scope: Scope | None) -> list[Guard]:
    """Paths become globs from the top of the project. One guard that cannot work refuses them all."""
    files = ProjectFiles(ws.project)
    # A global rule holds in every project, so the folder that it was typed in means nothing.
    folder = ws.project if scope == "global" else ws.cwd
    return list(dict.fromkeys(_accepted(guard, folder, files) for guard in typed))


def _accepted(typed: Guard, folder: str, files: ProjectFiles) -> Guard:
    pattern = typed.pattern.strip()
    if size(pattern) > MAX_LINE_BYTES or re.search(r"[\x00-\x1f\x7f-\x9f\udc80-\udcff]", pattern):
        raise Refusal(f"Nothing was saved. {FLAGS[typed.kind]} takes one short line of UTF-8 text.")
    if redact(pattern) != pattern:
        raise _unusable(typed, "it seems to hold a secret. Leave that part out")
    if typed.kind == "command":
        guard = Guard(typed.kind, one_line(pattern))
    elif not pattern or pattern.startswith("!") or is_regex(pattern):  # as a path, its fault would not show
        guard = Guard(typed.kind, pattern)
    else:
        guard = Guard(typed.kind, _project_glob(Guard(typed.kind, pattern), folder, files))
    if problem := problem_with(guard):
        raise _unusable(typed, problem)
    return guard


def _unusable(typed: Guard, cause: str) -> Refusal:
    return Refusal(f"Nothing was saved. {FLAGS[typed.kind]} '{typed.pattern}': {cause.rstrip('.')}.")


def _project_glob(guard: Guard, folder: str, files: ProjectFiles) -> str:
    """It counts from the folder, unless it matches only from the top of the project."""
    written = guard.pattern.replace("\\", "/")
    if os.path.isabs(written) and is_inside(written, files.project):
        glob = _from_the_top(os.path.realpath(written), written, files.project)
    elif _is_elsewhere(written, files.project):
        glob = ""
    elif written.startswith("/"):  # as in .gitignore
        glob = written
    else:
        here = _from_folder(folder, written, files.project)
        top = _from_folder(files.project, written, files.project)
        only_from_the_top = (
            here and top and here != top and not files.has_match(here) and files.has_match(top)
        )
        glob = top if only_from_the_top else here
    if not glob:
        raise _unusable(guard, OUTSIDE)
    return glob


def _is_elsewhere(written: str, project: str) -> bool:
    """`/etc/hosts` is, where `/dist` counts from the top of the project."""
    if re.match(r"~/|~$|[A-Za-z]:/|//", written):
        return True
    if not written.startswith("/"):
        return False
    first = written.split("/")[1]
    return os.path.lexists(f"/{first}") and not os.path.lexists(os.path.join(project, first))


def _from_folder(folder: str, written: str, project: str) -> str:
    """The glob as if it stood in a .gitignore there, or nothing if it leaves the project."""
    whole = os.path.normpath(os.path.join(folder, written))
    if not globs.is_anchored(written) and written.rstrip("/") not in (".", ".."):
        if folder == project:
            return written
        if not os.path.lexists(whole):
            whole = os.path.join(folder, "**", written.rstrip("/"))
    return _from_the_top(whole, written, project)


def _from_the_top(whole: str, written: str, project: str) -> str:
    if whole == project:
        return "**"
    glob = relative(whole, project)
    if glob == whole:
        return ""
    if not globs.is_anchored(glob):
        glob = f"/{glob}"
    return f"{glob}/" if written.endswith("/") else glob

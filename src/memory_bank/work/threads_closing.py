"""Which other threads a `done` closes: those that it names, and those that it clearly carried on."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from memory_bank.bank.workspace import Workspace
from memory_bank.base.errors import Refusal
from memory_bank.search import catalog
from memory_bank.search.store import Index
from memory_bank.work.identity import Own
from memory_bank.work.threads import Thread, recent_work, still_open, threads_at


class Closer(NamedTuple):
    """The work that is being closed."""

    own: Own
    author: str
    branch: str
    plan: str
    files: Sequence[str]


def threads_named_by(ws: Workspace, db: Index, names: Sequence[str]) -> list[Thread]:
    entries = [catalog.find(db, ws, name) for name in names]
    for name, entry in zip(names, entries, strict=True):
        if entry.type not in ("session", "conversation"):
            raise Refusal(f"{name} is a {entry.type}, not a thread. `memory-bank start` shows the threads.")
    return threads_at(db, dict.fromkeys(entries))


def threads_carried_on(ws: Workspace, db: Index, closer: Closer) -> list[Thread]:
    """Only this person's, on this branch: a teammate in the same files has a next step of their own."""
    return [
        thread
        for thread in still_open(recent_work(db, closer.branch))
        if thread.is_on(closer.branch, ws.project)
        and (thread.details.author == closer.author or not thread.is_session)
        and not (closer.own.id and thread.conversation == closer.own.id)
        and _is_same_work(ws, db, thread, closer)
    ]


def _is_same_work(ws: Workspace, db: Index, thread: Thread, closer: Closer) -> bool:
    if closer.plan and closer.plan == thread.details.plan:
        return True
    if closer.own.captured and closer.own.captured.details.files:
        ours = set(closer.files)
    elif thread.is_session:
        # Git also lists what that session left uncommitted.
        ours = {path for path in closer.files if _changed_after(ws, path, thread.time)}
    else:
        return False  # git cannot tell that conversation's edits from ours
    if thread.is_session and ours.intersection(re.findall(r"[\w./-]*\w", thread.details.next)):
        return True
    theirs = _files_of(db, thread)
    shared = len(ours & theirs)
    return 2 * shared > len(theirs) or (shared > 1 and 2 * shared > len(ours))


def _files_of(db: Index, thread: Thread) -> set[str]:
    if thread.is_session:
        return set(re.findall(r"(?m)^- `([^`]+)`$", catalog.text_of(db, thread.entry)))
    return set(thread.details.files)


def _changed_after(ws: Workspace, path: str, moment: float) -> bool:
    try:
        return os.lstat(os.path.join(ws.project, path)).st_mtime > moment
    except OSError:
        return False

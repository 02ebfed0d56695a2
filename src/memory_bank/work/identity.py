"""Who is at work: the person, and the conversation that a command or a hook belongs to."""

import time

from memory_bank.bank.model import Entry
from memory_bank.bank.workspace import Workspace
from memory_bank.base import git
from memory_bank.base.light_typing import NamedTuple
from memory_bank.base.markdown import one_line, shorten
from memory_bank.base.names import derived_id
from memory_bank.base.redact import clean
from memory_bank.records.progress import Caller
from memory_bank.search import timeline
from memory_bank.search.store import Index

LIVE_SECONDS = 600


class Own(NamedTuple):
    """The caller's conversation."""

    id: str = ""  # empty if it is unknown
    captured: Entry | None = None


def author_of(ws: Workspace) -> str:
    """Never empty, since that is how a session from an older release is told."""
    is_set, configured = git.run(ws.project, "config", "user.name")
    names = [configured.decode(errors="replace").strip()] if is_set else []
    names += [ws.env.get(variable, "").strip() for variable in ("GIT_AUTHOR_NAME", "USER", "USERNAME")]
    return shorten(one_line(clean(next(filter(None, names), "unknown"))), 60)


def own_conversation(db: Index, caller: Caller) -> Own:
    if not caller.session:
        return Own()
    # By the client's ID alone, because clients run each other's hooks.
    if captured := timeline.conversation_known_as(db, caller.session):
        return Own(captured.id, captured)
    return Own(derived_id(caller.client, caller.session))


def closing_conversation(ws: Workspace, db: Index, caller: Caller) -> Own:
    """Where the shell does not say which one runs `done`, it is the client's only live one here, if any."""
    if caller.session or not caller.client:
        return own_conversation(db, caller)
    live = [
        entry
        for entry in timeline.conversations_after(db, time.time() - LIVE_SECONDS)
        if entry.details.client == caller.client and entry.details.worktree in ("", ws.project)
    ]
    if live and all(earlier.details.closed for earlier in live[1:]):
        return Own(live[0].id, live[0])
    return Own()

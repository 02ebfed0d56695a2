"""What happens around the brief when a conversation opens."""

import sqlite3
from contextlib import closing, suppress

from memory_bank.bank.settings import Settings, load_settings
from memory_bank.bank.workspace import Workspace
from memory_bank.base.errors import Refusal
from memory_bank.context.brief import Brief, write_brief
from memory_bank.records.pages import refresh_pages
from memory_bank.records.progress import begin_work
from memory_bank.records.settling import settle_pages
from memory_bank.review.capture import capture_recent
from memory_bank.search.reading import UNHURRIED, Limits, open_index, recovering
from memory_bank.search.refresh import is_complete


@recovering
def preview(ws: Workspace) -> str:
    """The brief for a person to look at: it starts no session and uses up no reminder."""
    settings = load_settings(ws)
    capture_recent(ws, settings, "auto")
    with closing(open_index(ws)) as db:
        return write_brief(ws, db, settings, preview=True).text


@recovering
def open_session(
    ws: Workspace,
    settings: Settings,
    topic: str = "",
    limits: Limits = UNHURRIED,
    new_conversation: bool = False,
    session: str = "",
) -> Brief:
    capture_recent(ws, settings, "auto")
    settle_pages(ws, limits.lock_seconds)
    with closing(open_index(ws, limits)) as db:
        if ws.project_bank:
            begin_work(ws, new_conversation=new_conversation)
        # The brief matters more than the pages: it must arrive from a full disk or a broken config too.
        with suppress(OSError, Refusal, sqlite3.OperationalError):
            if is_complete(db):
                refresh_pages(ws, db, settings, {})
        own = {session} if session else _sessions_of_this_shell(ws)
        return write_brief(ws, db, settings, topic, own)


def _sessions_of_this_shell(ws: Workspace) -> set[str]:
    """By these, `start` in an agent's shell knows its own conversation from an earlier one."""
    from memory_bank.install.adapters import session_ids_in

    return session_ids_in(ws.env)

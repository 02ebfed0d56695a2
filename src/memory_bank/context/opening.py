"""What happens around the brief when a conversation opens."""

import sqlite3
from contextlib import closing, suppress

from memory_bank.bank.settings import Settings, load_settings
from memory_bank.bank.workspace import Workspace
from memory_bank.base.errors import Refusal
from memory_bank.context.brief import Brief, write_brief
from memory_bank.context.brief_threads import Asking, as_activity
from memory_bank.context.conversation import conversation_of
from memory_bank.context.listener import Listener
from memory_bank.context.moment import Moment
from memory_bank.records.pages import refresh_pages
from memory_bank.records.progress import Caller, begin_work, caller_in, note_outset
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
        return write_brief(ws, db, settings, Asking(), preview=True).text


@recovering
def open_session(
    ws: Workspace,
    settings: Settings,
    topic: str = "",
    limits: Limits = UNHURRIED,
    moment: Moment | None = None,
) -> Brief:
    """A hook gives its moment. `start` in an agent's shell knows its conversation from the environment."""
    caller = Caller(moment.client, moment.session) if moment and moment.session else caller_in(ws.env)
    is_returning = moment is not None and moment.source in ("compact", "resume")
    capture_recent(ws, settings, "auto", own_session=caller.session if is_returning else "")
    settle_pages(ws, limits.lock_seconds)
    with closing(open_index(ws, limits)) as db:
        if ws.project_bank:
            begin_work(ws, new_conversation=moment is not None and moment.is_new_conversation)
            if moment is None or moment.is_new_conversation:
                note_outset(ws, new_conversation=moment is not None)
        # The brief matters more than the pages: it must arrive from a full disk or a broken config too.
        with suppress(OSError, Refusal, sqlite3.OperationalError):
            if is_complete(db):
                refresh_pages(ws, db, settings, {})
        brief = write_brief(ws, db, settings, Asking(topic, caller, is_returning))
    conversation = conversation_of(ws, caller.session)
    Listener(conversation).has_heard(brief.rules)
    if brief.threads:
        conversation.mark(f"seen-{brief.threads[0].id}")
        ws.activity.append(as_activity(brief.threads[0], is_own=is_returning))
    return brief

"""The thread that a prompt such as "continue the fish escaping fix" asks for."""

from contextlib import closing

from memory_bank.bank import block
from memory_bank.bank.settings import load_settings
from memory_bank.bank.wording import Translator
from memory_bank.bank.workspace import Workspace
from memory_bank.base import git
from memory_bank.base.budget import fit
from memory_bank.base.markdown import sent_size
from memory_bank.context.brief_threads import as_activity, in_full
from memory_bank.context.conversation import Conversation
from memory_bank.context.cue import PROMPT_BYTES
from memory_bank.context.moment import INDEX_SECONDS, LOCK_SECONDS, Moment
from memory_bank.install.record import chosen_language
from memory_bank.records.progress import Caller
from memory_bank.search.reading import Limits, open_index, recovering
from memory_bank.work.identity import own_conversation
from memory_bank.work.threads_choice import Choice
from memory_bank.work.threads_named import thread_named

POINTER_BYTES = 120


@recovering
def thread_asked_for(ws: Workspace, moment: Moment, conversation: Conversation, topic: str) -> str:
    """Once in a conversation, and not if the brief gave it."""
    settings = load_settings(ws)
    _ = Translator(chosen_language(ws, settings))
    is_capturing = settings.auto_capture != "off"
    limits = Limits(every_file=False, index_seconds=INDEX_SECONDS, lock_seconds=LOCK_SECONDS)
    with closing(open_index(ws, limits)) as db:
        own = own_conversation(db, Caller(moment.client, moment.session))
        thread = thread_named(db, topic, own.id, with_conversations=is_capturing)
        if thread is None or (own.id and thread.conversation == own.id):
            return ""
        room = PROMPT_BYTES - sent_size(block.wrap("")) - 1
        sections = in_full(db, Choice(thread), git.branch(ws.project), room - POINTER_BYTES, _)
    if not conversation.mark(f"seen-{thread.id}"):
        return ""
    ws.activity.append(as_activity(thread))
    return block.wrap(fit(sections, room, _("Left out")))

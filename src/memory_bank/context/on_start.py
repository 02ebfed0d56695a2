"""A conversation starts, resumes or has been compacted."""

from memory_bank.bank.workspace import Delivered, Workspace
from memory_bank.base.errors import Refusal
from memory_bank.base.light_typing import TYPE_CHECKING
from memory_bank.base.names import derived_id
from memory_bank.context.conversation import Conversation, conversation_of, forget_old_conversations
from memory_bank.context.moment import ECHO_SECONDS, INDEX_SECONDS, LOCK_SECONDS, Moment

if TYPE_CHECKING:
    from memory_bank.context.brief import Brief


def answer(ws: Workspace, moment: Moment) -> str:
    from memory_bank.install.record import rules_for_hook

    if moment.agent:  # a subagent was compacted, which leaves its parent's context as it was
        from memory_bank.context import on_subagent
        from memory_bank.context.listener import Listener

        if moment.forgot_everything:
            Listener(conversation_of(ws, moment.session), moment.agent).forget()
        return on_subagent.answer(ws, moment) if moment.can_inject else ""
    conversation = conversation_of(ws, moment.session)
    if moment.asks_each_time and moment.source == "startup" and _was_told(conversation):
        # A plugin cannot tell, since it forgets when its client ends.
        moment = moment._replace(source="resume")
    if moment.forgot_everything:
        conversation.clear("seen-", "told-")
    if not moment.can_inject:
        conversation.mark("owed")
        return ""
    text = rules_for_hook(ws, moment.client, moment.from_plugin)
    gist = derived_id(text)
    if brief := _brief(ws, moment):
        text = f"{text}\n\n{brief.text}".lstrip()
        gist += brief.gist
    is_news = conversation.mark(f"told-{gist}")
    if moment.asks_each_time:
        if is_news:
            _count(ws, moment, brief)
        return text
    is_echo = not conversation.mark(f"echo-{moment.source}-{gist}", ECHO_SECONDS)
    if is_echo:
        return ""
    if moment.remembers_everything and not is_news:
        return ""
    _count(ws, moment, brief)
    return text


def _count(ws: Workspace, moment: Moment, brief: "Brief | None") -> None:
    if brief is None:
        return
    ws.delivered.append(Delivered("brief"))
    # A conversation that returns gets its own thread back, which is no hand-over.
    if brief.threads and moment.source not in ("compact", "resume"):
        ws.delivered.append(Delivered("hand-over"))


def _brief(ws: Workspace, moment: Moment) -> "Brief | None":
    from memory_bank.bank.prose import opening_rules
    from memory_bank.bank.settings import Settings, load_settings
    from memory_bank.context.collisions import forget_old_edits
    from memory_bank.context.opening import open_session
    from memory_bank.search.reading import Limits

    if ws.project_bank is None and not opening_rules(ws).lines:
        return None
    try:
        settings = load_settings(ws)
    except Refusal as refusal:
        ws.tell(str(refusal))
        settings = Settings(auto_capture="off")
    forget_old_conversations(ws)
    forget_old_edits(ws)
    limits = Limits(index_seconds=INDEX_SECONDS, lock_seconds=LOCK_SECONDS)
    return open_session(ws, settings, limits=limits, moment=moment)


def late_start(ws: Workspace, moment: Moment, conversation: Conversation) -> str:
    """The brief, for a conversation that was compacted or started without a hook that could give it."""
    if moment.agent:  # what is owed is owed to the parent
        return ""
    if "memory-bank start" in moment.command:
        conversation.clear("owed")
        conversation.mark("told-by-command")
    never_told = moment.starts_silently and _was_never_told(conversation)
    if conversation.clear("owed"):
        return answer(ws, moment._replace(source="compact"))
    if never_told:
        return answer(ws, moment._replace(source="startup"))
    return ""


def _was_never_told(conversation: Conversation) -> bool:
    """With nowhere to keep marks that is unknown, and the brief must not come with every prompt."""
    return bool(conversation.folder) and not _was_told(conversation)


def _was_told(conversation: Conversation) -> bool:
    return any(mark.startswith("told-") for mark in conversation.marks())

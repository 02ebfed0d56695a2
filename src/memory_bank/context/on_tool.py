"""A tool has run."""

from memory_bank.bank.workspace import Delivered, Workspace
from memory_bank.context.conversation import Conversation, conversation_of
from memory_bank.context.cue import Cue
from memory_bank.context.moment import Moment
from memory_bank.context.on_start import late_start
from memory_bank.context.tool_cue import failure_of, files_of
from memory_bank.context.unasked import postpone_rules, recall_unasked


def answer(ws: Workspace, moment: Moment) -> str:
    conversation = conversation_of(ws, moment.session)
    if not moment.can_inject:
        return ""
    if moment.agent:
        texts = [_late_subagent_start(ws, moment, conversation), _recall(ws, moment, conversation)]
        return "\n\n".join(text for text in texts if text)
    conversation.clear("echo-compact")
    if brief := late_start(ws, moment, conversation):
        postpone_rules(ws, moment._replace(prompt=""), conversation)
        return brief
    return _recall(ws, moment, conversation)


def _late_subagent_start(ws: Workspace, moment: Moment, conversation: Conversation) -> str:
    """For a client that has no hook at a subagent's start, or does not run ours.

    With nowhere to keep marks, it would come with every tool result.
    """
    if not conversation.folder or not conversation.meet(moment.agent):
        return ""
    from memory_bank.context.on_subagent import subagent_brief

    text = subagent_brief(ws, moment)
    if text:
        ws.delivered.append(Delivered("subagent"))
    return text


def _recall(ws: Workspace, moment: Moment, conversation: Conversation) -> str:
    has_cue = moment.paths or (moment.command and not moment.command.startswith("memory-bank "))
    if not has_cue or not ws.banks:
        return ""
    paths = files_of(ws, moment)
    recalled = recall_unasked(ws, moment, conversation, Cue(paths=paths, error=failure_of(moment)))
    if not paths:
        return recalled
    from memory_bank.context.collisions import collision

    # One call's budget has no room for both, so the warning waits for the file's next use.
    warning = collision(ws, moment, conversation, paths, may_tell=not recalled)
    return recalled or warning

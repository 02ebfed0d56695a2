"""The user has sent a prompt."""

import os
import re

from memory_bank.bank.workspace import Delivered, Workspace
from memory_bank.base.names import derived_id
from memory_bank.context.conversation import Conversation, conversation_of
from memory_bank.context.cue import Cue
from memory_bank.context.moment import ECHO_SECONDS, Moment
from memory_bank.context.on_start import late_start
from memory_bank.context.unasked import postpone_rules, recall_unasked

SKILL_CALLS = (["/mb"], ["$mb"], ["/memory-bank:mb"], ["$memory-bank:mb"])
CARRY_ON = (
    *("continu", "resume", "carry on", "pick up", "keep going", "keep working", "back to", "finish"),
    *("继续", "繼續", "接着", "продолж", "continúa", "sigue con"),
)
CARRY_ON_WITHIN = 50  # characters: further on, the word is part of some other request


def answer(ws: Workspace, moment: Moment) -> str:
    conversation = conversation_of(ws, moment.session)
    if not moment.can_inject:
        return ""
    if moment.prompt_id and not conversation.mark(f"echo-prompt-{derived_id(moment.prompt_id)}"):
        return ""  # it would replace what our other hook has said
    if text := late_start(ws, moment, conversation) or _dropped_skill(ws, moment, conversation):
        postpone_rules(ws, moment, conversation)
        return text
    # The skill's verbs fetch what they need.
    is_ours = moment.prompt.removeprefix("The user typed: ").split()[:1] in SKILL_CALLS
    if is_ours or not moment.prompt or not ws.banks:
        return ""
    if thread := _thread_to_continue(ws, moment, conversation):
        postpone_rules(ws, moment, conversation)
        ws.delivered.append(Delivered("hand-over"))
        return thread
    return recall_unasked(ws, moment, conversation, Cue(moment.prompt))


def _thread_to_continue(ws: Workspace, moment: Moment, conversation: Conversation) -> str:
    prompt = moment.prompt[:300]
    lowered = prompt[:CARRY_ON_WITHIN].lower()
    cue = next((cue for cue in CARRY_ON if cue in lowered), "")
    if not cue:
        return ""
    # The rest of that word says nothing, and the next sentence is about what to do with the thread.
    after = re.sub(r"^[a-zа-я]+", "", prompt[lowered.index(cue) + len(cue) :])
    topic = re.split(r"[.,;!?]\s|[\n。，；！？]", after.lstrip(" ,:，："))[0]
    if not topic.strip(" .!"):
        return ""
    from memory_bank.context.continuing import thread_asked_for

    return thread_asked_for(ws, moment, conversation, topic)


def _dropped_skill(ws: Workspace, moment: Moment, conversation: Conversation) -> str:
    """Some clients load nothing for `$mb` if the skill is in two folders, or only in a plugin."""
    if "$mb" not in moment.prompt.split():
        return ""
    from memory_bank.base.folders import home_folder
    from memory_bank.base.git import ancestors
    from memory_bank.install.adapters import adapter_named
    from memory_bank.package import data_text

    adapter = adapter_named(moment.client)
    if adapter is None or not adapter.drops_doubled_skill:
        return ""
    in_project = [folder for folder in ancestors(ws.cwd) if folder.startswith(ws.project)]
    copies = {
        os.path.realpath(os.path.join(folder, adapter.drops_doubled_skill))
        for folder in (home_folder(ws.env), *in_project)
    }
    found = sum(map(os.path.isfile, copies))
    is_dropped = found > 1 or (found == 0 and moment.from_plugin)
    if is_dropped and conversation.mark("echo-skill", ECHO_SECONDS):
        return data_text("skill", "mb", "SKILL.md").split("---\n", 2)[2].strip()
    return ""

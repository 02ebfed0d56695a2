"""What happens at each moment of a conversation, whichever client it is in."""

import os
from typing import NamedTuple

from memory_bank.bank.block import CLOSE
from memory_bank.bank.errors import Refusal
from memory_bank.bank.names import derived_id
from memory_bank.bank.workspace import Workspace
from memory_bank.commands.conversation import Conversation, conversation_of, forget_old_conversations

ECHO_SECONDS = 30  # the same start within this time is one start, fired twice
INDEX_SECONDS = 0.55
LOCK_SECONDS = 0.2


class Moment(NamedTuple):
    """A hook's payload, in our words."""

    client: str
    session: str = ""
    agent: str = ""  # a subagent, which has not seen what its parent was told
    source: str = "startup"  # or resume, clear, fork, compact
    transcript: str = ""
    prompt: str = ""
    paths: tuple[str, ...] = ()  # files that a tool read or changed
    command: str = ""
    failure: str = ""  # what a failed command printed
    keeps_history: bool = False  # a resumed conversation still holds what hooks said
    asks_each_time: bool = False  # a plugin that puts our answer in the system prompt and guards itself
    starts_silently: bool = False  # no hook at the start can reach the model, so a later one must
    can_inject: bool = True


def session_start(ws: Workspace, moment: Moment) -> str:
    from memory_bank.install.record import rules_for_hook

    conversation = conversation_of(ws, moment.session)
    if moment.source in ("compact", "clear"):
        conversation.clear("seen-", "told-")
    if not moment.can_inject:
        conversation.claim("owed")
        return ""
    brief = _brief(ws, moment)
    text = "\n\n".join(filter(None, (rules_for_hook(ws, moment.client), brief)))
    # The list of records is left out of the comparison: it grows while an index catches up.
    gist = derived_id(
        text.partition("\n## Records")[0].partition("\n## Upkeep")[0].rstrip().removesuffix(CLOSE).rstrip()
    )
    is_news = conversation.claim(f"told-{gist}")
    if moment.asks_each_time:
        return text
    if not conversation.claim(f"echo-{moment.source}-{gist}", ECHO_SECONDS):
        return ""
    return "" if moment.source == "resume" and moment.keeps_history and not is_news else text


def _brief(ws: Workspace, moment: Moment) -> str:
    from memory_bank.bank.settings import Settings, load_settings
    from memory_bank.commands.brief import rule_lines
    from memory_bank.commands.reading import Patience
    from memory_bank.commands.start import open_session

    if ws.home is None and not rule_lines(ws):
        return ""
    try:
        settings = load_settings(ws)
    except Refusal as refusal:
        ws.tell(str(refusal))
        settings = Settings(auto_capture="off")
    forget_old_conversations(ws)
    patience = Patience(index_seconds=INDEX_SECONDS, lock_seconds=LOCK_SECONDS)
    return open_session(ws, settings, "", patience, moment.source in ("startup", "clear"), moment.session)


def prompt(ws: Workspace, moment: Moment) -> str:
    conversation = conversation_of(ws, moment.session)
    if not moment.can_inject:
        return ""
    if text := _late_start(ws, moment, conversation) or _skill_that_codex_dropped(ws, moment, conversation):
        return text
    # The skill's verbs fetch what they need.
    is_ours = moment.prompt.removeprefix("The user typed: ").split()[:1] in (["/mb"], ["$mb"])
    return _recall(ws, moment, conversation) if ws.banks and moment.prompt and not is_ours else ""


def tool(ws: Workspace, moment: Moment) -> str:
    conversation = conversation_of(ws, moment.session)
    conversation.clear("echo-compact")
    if not moment.can_inject:
        return ""
    if text := _late_start(ws, moment, conversation):
        return text
    has_cue = moment.paths or (moment.command and not moment.command.startswith("memory-bank "))
    return _recall(ws, moment._replace(prompt=""), conversation) if ws.banks and has_cue else ""


def _recall(ws: Workspace, moment: Moment, conversation: Conversation) -> str:
    from contextlib import closing

    from memory_bank.commands.reading import Patience, open_index, recovering
    from memory_bank.commands.recall import Cue, Recall, files_named_in, recall
    from memory_bank.commands.staleness import HOOK_SECONDS, checker_for

    # Codex has no tool for reading: it names files in shell commands.
    cue = Cue(moment.prompt, [*moment.paths, *files_named_in(ws, moment.command)], moment.failure)
    if not any(cue):
        return ""

    def is_new(record_id: str) -> bool:
        return conversation.claim(f"seen-{derived_id(moment.agent, record_id)}")

    @recovering
    def look(ws: Workspace) -> Recall:
        with closing(open_index(ws, Patience(False, INDEX_SECONDS, LOCK_SECONDS))) as db:
            return recall(ws, db, cue, checker_for(ws, db, HOOK_SECONDS), is_new)

    found = look(ws)
    if given := [each for each in found.verdicts if each.chosen]:
        from memory_bank.bank.dates import now
        from memory_bank.commands.recall_log import Recalled, append_log

        append_log(
            ws,
            [
                Recalled(
                    time=now(), client=moment.client, id=each.entry.id, title=each.entry.title, why=each.why
                )
                for each in given
            ],
        )
    return found.text


def stop(ws: Workspace, moment: Moment) -> str:
    from memory_bank.commands.pages import settle_pages

    conversation_of(ws, moment.session).clear("echo-")
    _note_transcript(ws, moment)
    settle_pages(ws, LOCK_SECONDS)
    return ""


def commit(ws: Workspace, moment: Moment) -> str:
    """From the optional git hook."""
    from memory_bank.bank.settings import load_settings
    from memory_bank.commands.candidates import redraft

    if ws.home and load_settings(ws).auto_capture != "off":
        redraft(ws)
    return ""


def _note_transcript(ws: Workspace, moment: Moment) -> None:
    """These clients' transcripts can be anywhere, or do not say which project they are from."""
    if ws.home and moment.transcript and moment.client in ("cursor", "windsurf", "pi"):
        from memory_bank.bank.local import state_path, write_json

        folder = state_path(ws, "transcripts")
        if folder and not os.path.exists(path := os.path.join(folder, derived_id(moment.transcript))):
            write_json(path, {"client": moment.client, "id": moment.session, "path": moment.transcript})


def _late_start(ws: Workspace, moment: Moment, conversation: Conversation) -> str:
    """The brief, for a conversation that was compacted or started without a hook that could give it."""
    if "memory-bank start" in moment.command:
        conversation.clear("owed")
        conversation.claim("told-by-command")
    never_told = (
        moment.starts_silently
        and conversation.folder
        and not any(m.startswith("told-") for m in conversation.marks())
    )
    if conversation.clear("owed"):
        return session_start(ws, moment._replace(source="compact"))
    return session_start(ws, moment._replace(source="startup")) if never_told else ""


def _skill_that_codex_dropped(ws: Workspace, moment: Moment, conversation: Conversation) -> str:
    """With a skill in both the user's folder and the project's, Codex loads neither for `$mb`."""
    if moment.client != "codex" or "$mb" not in moment.prompt.split():
        return ""
    from memory_bank.bank.folders import home_folder
    from memory_bank.bank.git import ancestors
    from memory_bank.package import data_text

    folders = [home_folder(ws.env), *(each for each in ancestors(ws.cwd) if each.startswith(ws.project))]
    copies = {os.path.realpath(os.path.join(each, ".agents", "skills", "mb", "SKILL.md")) for each in folders}
    if sum(map(os.path.isfile, copies)) > 1 and conversation.claim("echo-skill", ECHO_SECONDS):
        return data_text("skill", "mb", "SKILL.md").split("---\n", 2)[2].strip()
    return ""

"""Recall for a hook: each record once in a conversation, and logged."""

from memory_bank.bank.workspace import Workspace
from memory_bank.base.names import derived_id
from memory_bank.context.conversation import Conversation
from memory_bank.context.moment import INDEX_SECONDS, LOCK_SECONDS, Moment


def recall_unasked(ws: Workspace, moment: Moment, conversation: Conversation) -> str:
    from contextlib import closing

    from memory_bank.context.recall import Cue, Recall, files_named_in, recall
    from memory_bank.records.staleness import HOOK_SECONDS, checker_for
    from memory_bank.search.reading import Patience, open_index, recovering

    # Codex has no tool for reading: it names files in shell commands.
    cue = Cue(moment.prompt, [*moment.paths, *files_named_in(ws, moment.command)], moment.failure)
    if not any(cue):
        return ""

    def is_new(record_id: str) -> bool:
        return conversation.mark(f"seen-{derived_id(moment.agent, record_id)}")

    @recovering
    def look(ws: Workspace) -> Recall:
        with closing(open_index(ws, Patience(False, INDEX_SECONDS, LOCK_SECONDS))) as db:
            return recall(ws, db, cue, checker_for(ws, db, HOOK_SECONDS), is_new)

    found = look(ws)
    if given := [each for each in found.verdicts if each.chosen]:
        from memory_bank.base.dates import now
        from memory_bank.context.recall_log import Recalled, append_log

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

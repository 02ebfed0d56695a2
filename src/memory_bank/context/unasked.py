"""Recall for a hook: each record once in a conversation, and logged."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from memory_bank.bank.workspace import Workspace
from memory_bank.base.names import derived_id
from memory_bank.context.conversation import Conversation
from memory_bank.context.moment import INDEX_SECONDS, LOCK_SECONDS, Moment

if TYPE_CHECKING:
    from memory_bank.search.verdict import Verdict


def recall_unasked(
    ws: Workspace, moment: Moment, conversation: Conversation, paths: Sequence[str] = ()
) -> str:
    from contextlib import closing

    from memory_bank.context.recall import TOOL_BYTES, Cue, Recall, recall
    from memory_bank.context.tool_cue import failure_of
    from memory_bank.records.staleness import HOOK_SECONDS, checker_for
    from memory_bank.search.reading import Limits, open_index, recovering

    cue = Cue(prompt=moment.prompt, paths=paths, error=failure_of(moment))
    if not any(cue):
        return ""

    def is_new(record_id: str) -> bool:
        return conversation.mark(f"seen-{derived_id(moment.agent, record_id)}")

    @recovering
    def look(ws: Workspace) -> Recall:
        limits = Limits(every_file=False, index_seconds=INDEX_SECONDS, lock_seconds=LOCK_SECONDS)
        with closing(open_index(ws, limits)) as db:
            # `recall` falls back on a cure, but the records of a file must not keep one waiting.
            if cue.error and cue.paths:
                from memory_bank.context.cures import known_cure

                if cure := known_cure(ws, db, cue.error, TOOL_BYTES, is_new):
                    return Recall([], cure, [])
            return recall(ws, db, cue, checker_for(ws, db, HOOK_SECONDS), is_new)

    found = look(ws)
    if given := [verdict for verdict in found.verdicts if verdict.chosen]:
        _log(ws, moment.client, given)
    return found.text


def _log(ws: Workspace, client: str, given: "list[Verdict]") -> None:
    from memory_bank.base.dates import now
    from memory_bank.context.recall_log import Recalled, append_log

    rows = [
        Recalled(time=now(), client=client, id=verdict.entry.id, title=verdict.entry.title, why=verdict.why)
        for verdict in given
    ]
    append_log(ws, rows)

"""Recall for a hook: each rule and record once in a conversation, and logged."""

from contextlib import closing, suppress

from memory_bank.bank.layout import PROSE, files_named
from memory_bank.bank.workspace import Activity, Bank, Delivered, Workspace
from memory_bank.base.errors import Refusal
from memory_bank.base.files import read_text
from memory_bank.base.light_typing import TYPE_CHECKING
from memory_bank.base.names import derived_id
from memory_bank.context.conversation import Conversation
from memory_bank.context.cue import Cue
from memory_bank.context.moment import INDEX_SECONDS, LOCK_SECONDS, Moment

if TYPE_CHECKING:
    from memory_bank.search.store import Index
    from memory_bank.search.verdict import Verdict


def recall_unasked(ws: Workspace, moment: Moment, conversation: Conversation, cue: Cue) -> str:
    """The rules and records for a prompt, or for a tool's files and what it printed if it failed."""
    rule_files = files_with_about(ws)
    if not rule_files:
        return _records(ws, moment, conversation, cue, taken=0)
    from memory_bank.context.about_rules import rules_for
    from memory_bank.context.listener import Listener

    rules = rules_for(ws, rule_files, cue, Listener(conversation, moment.agent))
    ws.delivered.extend(Delivered("rule", rule.id, rule.title, rule.why) for rule in rules.given)
    ws.activity.extend(Activity("recall", rule.title) for rule in rules.given)
    return rules.before(_records(ws, moment, conversation, cue, rules.bytes_taken))


def postpone_rules(ws: Workspace, moment: Moment, conversation: Conversation) -> None:
    """Something else fills this answer, so the rules about its files come with the next."""
    if rule_files := files_with_about(ws):
        from memory_bank.context.about_rules import due_rules
        from memory_bank.context.listener import Listener
        from memory_bank.context.tool_cue import files_of

        cue = Cue(moment.prompt, files_of(ws, moment))
        due_rules(ws, rule_files, cue, Listener(conversation, moment.agent))


def files_with_about(ws: Workspace) -> list[tuple[Bank, str, str]]:
    """The bank, path and text of each that may have an `About` line. With none, no parser is loaded."""
    found = []
    for bank in ws.banks:
        with suppress(OSError, Refusal):  # the index names unreadable files
            for path in files_named(bank, PROSE["rules"]):
                text = read_text(path)
                starts = (line.lstrip(" \t-*+•_.)0123456789") for line in text.lower().split("\n"))
                if any(start.startswith("about") for start in starts):
                    found.append((bank, path, text))
    return found


def _can_bring_no_record(cue: Cue) -> bool:
    """Most calls end here, before the index is loaded."""
    if cue.paths or cue.error:
        return False
    if not cue.prompt:
        return True
    from memory_bank.search.vocabulary import is_about_nothing

    return is_about_nothing(cue.prompt)


def _records(ws: Workspace, moment: Moment, conversation: Conversation, cue: Cue, taken: int) -> str:
    if _can_bring_no_record(cue):
        return ""
    from memory_bank.context.recall import cure_for, recall
    from memory_bank.records.staleness import HOOK_SECONDS, checker_for
    from memory_bank.search.reading import Limits, open_index, recovering

    def mark_of(record_id: str) -> str:
        return f"seen-{derived_id(moment.agent, record_id)}"

    def is_new(record_id: str) -> bool:
        return conversation.mark(mark_of(record_id))

    def was_given(record_id: str) -> bool:
        return conversation.has(mark_of(record_id))

    @recovering
    def look(ws: Workspace) -> str:
        limits = Limits(every_file=False, index_seconds=INDEX_SECONDS, lock_seconds=LOCK_SECONDS)
        with closing(open_index(ws, limits)) as db:
            # `recall` falls back on a cure, but the records of a file must not keep one waiting.
            if cue.paths and (cure := cure_for(ws, db, cue, is_new, taken)):
                ws.delivered.append(Delivered("error"))
                return cure
            found = recall(ws, db, cue, checker_for(ws, db, HOOK_SECONDS), is_new, taken, was_given)
            chosen = [_delivered(db, cue, verdict) for verdict in found.verdicts if verdict.chosen]
        ws.activity.extend(Activity("recall", record.title) for record in chosen)
        if found.text:
            ws.delivered.extend(chosen or [Delivered("error")])  # with no record, it is a cure
        return found.text

    return look(ws)


def _delivered(db: "Index", cue: Cue, verdict: "Verdict") -> Delivered:
    entry = verdict.entry
    if verdict.is_by_error:
        return Delivered("error", entry.id, entry.title, verdict.why)
    if not cue.prompt:
        return Delivered("file", entry.id, entry.title, verdict.why)
    from memory_bank.search.reasons import reason

    return Delivered("prompt", entry.id, entry.title, reason(db, verdict))

"""`forget`: delete a record or a hard rule."""

from memory_bank.bank import block
from memory_bank.bank.rules import Rule
from memory_bank.bank.workspace import Workspace
from memory_bank.base.errors import Refusal
from memory_bank.base.markdown import shorten
from memory_bank.commands.result import Result, Saved
from memory_bank.context.counts import drop_from_log
from memory_bank.records.changing import editable
from memory_bank.records.rules import remove_rule, rule_named
from memory_bank.records.writer import Writer
from memory_bank.records.writing import writing
from memory_bank.search import store
from memory_bank.search.reading import recovering


@recovering
def run(ws: Workspace, name: str) -> Result[Saved]:
    with writing(ws) as writer:
        if rule := rule_named(ws, writer.db, name):
            return _forget_rule(writer, rule)
        entry = editable(writer, name)
        if entry.type == "page" or entry.details.role:
            raise Refusal(f"{ws.shown(entry.path)} is a page of prose, not a record. Edit it instead.")
        writer.save({entry.path: None})
        drop_from_log(ws, entry.id)
        if entry.type == "conversation":
            from memory_bank.review.capture import forget_conversation

            forget_conversation(ws, entry.id)
        writer.on_exit.callback(store.purge_deleted_words, writer.db)
    data = Saved(id=entry.id, path=ws.shown(entry.path), scope=entry.scope)
    history = " If it was committed, git history still has it." if entry.scope == "team" else ""
    return Result(data, f"Deleted {entry.id} ({entry.scope}): {data['path']}.{history}")


def _forget_rule(writer: Writer, rule: Rule) -> Result[Saved]:
    ws = writer.ws
    removed = {gone.id: gone for gone in remove_rule(writer, rule.id)}
    for rule_id in removed:
        drop_from_log(ws, rule_id)
    writer.on_exit.callback(store.purge_deleted_words, writer.db)
    data = Saved(id=rule.id, path=ws.shown(rule.path), scope=rule.bank.scope)
    lines = [f"Deleted rule {rule.id} ({data['scope']}) from {data['path']}: {shorten(rule.title, 160)}"]
    lines += [f"And under it: {shorten(gone.title, 160)}" for gone in removed.values() if gone.id != rule.id]
    return Result(data, block.defuse("\n".join(lines)))

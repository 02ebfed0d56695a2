"""`set`: change a record's fields, title or text."""

import os
import re
from collections.abc import Sequence

from memory_bank.bank.inputs import accept_keys, accept_line, accept_tags, accept_text
from memory_bank.bank.layout import PROSE, files_named
from memory_bank.bank.model import LABEL, Entry
from memory_bank.bank.workspace import Workspace
from memory_bank.base.errors import BadUsage, Refusal
from memory_bank.commands.result import Result, Saved
from memory_bank.records.amending import Amendment, Fields, amend
from memory_bank.records.changing import editable, expiry
from memory_bank.records.rules import rule_named
from memory_bank.records.writer import Writer
from memory_bank.records.writing import writing
from memory_bank.search.reading import recovering
from memory_bank.work.experiment import pass_result_on


@recovering
def run(
    ws: Workspace,
    name: str,
    status: str | None = None,
    tags: str | None = None,
    append: str | None = None,
    expires: str | None = None,
    outcome: str | None = None,
    label: str | None = None,
    kind: str | None = None,
    keys: str | None = None,
    supersedes: Sequence[str] = (),
    title: str | None = None,
    text: str | None = None,
) -> Result[Saved]:
    addition = accept_text(ws, append)
    new_title = "" if title is None else accept_line(ws, title, "title")
    new_text = accept_text(ws, text)
    if text is not None and not new_text:
        raise Refusal("The text is empty. Give it as a quoted argument.")
    fields: Fields = {}
    if tags is not None:
        fields["tags"] = accept_tags(ws, tags)
    if keys is not None:
        fields["keys"] = accept_keys(ws, keys)
    if expires:
        fields["expires"] = expiry(expires)
    if outcome:
        fields["outcome"] = accept_line(ws, outcome, "outcome")
    if label:
        if not re.fullmatch(LABEL, label.upper()):
            raise BadUsage(f"A label looks like ADR-012 or H-003, not {label!r}.")
        fields["label"] = label.upper()
    if not (status or fields or addition or kind or supersedes or new_title or new_text):
        raise BadUsage(
            "Nothing to change. Give --title, --text, --status, --type, --tags, --keys, --append, "
            "--outcome, --label, --expires or --supersedes."
        )
    with writing(ws) as writer:
        entry = _unless_rules(writer, name)
        amendment = Amendment(
            fields, addition, status=status, type=kind, supersedes=supersedes, title=new_title, text=new_text
        )
        amended = amend(writer, entry, amendment)
        has_result = (status or outcome) and entry.type in ("experiment", "hypothesis")
        settled = pass_result_on(writer, entry) if has_result else []
    data = Saved(id=entry.id, path=ws.shown(entry.path), scope=entry.scope)
    if not amended.is_changed:
        return Result(data, "\n".join([f"Nothing changed: {entry.id} already says that.", *settled]))
    lines = [f"Changed {entry.id} ({entry.scope}): {data['path']}"]
    lines += [f"It supersedes {old.id}." for old in amended.superseded]
    if new_text and entry.type == "plan":
        lines.append("The text is its new goal. Its tasks and criteria are as they were.")
    return Result(data, "\n".join(lines + settled))


def _unless_rules(writer: Writer, name: str) -> Entry:
    """Clients run `set` without asking, so it must be no way to add or weaken a hard rule."""
    if rule := rule_named(writer.ws, writer.db, name):
        raise Refusal(
            f"{name} is a hard rule. To reword it: `memory-bank remember TEXT --replaces {rule.id}`."
        )
    entry = editable(writer, name)
    rule_files = [path for bank in writer.ws.banks for path in files_named(bank, PROSE["rules"])]
    if any(os.path.samefile(path, entry.path) for path in rule_files):
        raise Refusal(
            f"{writer.ws.shown(entry.path)} holds the hard rules. "
            "Change them with `memory-bank remember` or `memory-bank forget`."
        )
    return entry

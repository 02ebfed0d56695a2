"""`adr`: record a decision with its reasons."""

from collections.abc import Sequence
from typing import Any

from memory_bank.bank.inputs import accept_line, accept_text
from memory_bank.bank.new_adr import Reasons
from memory_bank.bank.workspace import Workspace
from memory_bank.commands.result import Result, SavedRecord, record_result
from memory_bank.records.adding import add_record
from memory_bank.records.saving import typed_draft


def run(
    ws: Workspace,
    title: str,
    status: str | None = None,
    context: str | None = None,
    options: Sequence[str] = (),
    decision: str | None = None,
    consequences: str | None = None,
    **as_for_a_note: Any,
) -> Result[SavedRecord]:
    listed = "\n".join(f"- {accept_line(ws, option, 'option')}" for option in options)
    reasons = Reasons(
        context=accept_text(ws, context),
        options=accept_text(ws, listed),
        decision=accept_text(ws, decision),
        consequences=accept_text(ws, consequences),
    )
    draft = typed_draft(ws, title, kind="decision", **as_for_a_note)
    return record_result(ws, add_record(ws, draft._replace(reasons=reasons, status=status or "accepted")))

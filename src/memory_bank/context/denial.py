"""What a model is told when a guard stops it, and the note of that in the recall log."""

from memory_bank.bank import block
from memory_bank.bank.guards import LABELS
from memory_bank.bank.workspace import Bank, Delivered, Workspace
from memory_bank.base.markdown import shorten, size
from memory_bank.base.names import derived_id
from memory_bank.base.redact import clean
from memory_bank.context.deliveries import log_answer
from memory_bank.context.guards import Denial

BUDGET = 400
PATTERN_BYTES = 60
FILE_BYTES = 60


def denial_text(denial: Denial) -> str:
    label = (
        f"Denied by {_whose(denial.rule.bank)} hard rule {denial.rule.id[:8]}; nothing ran. "
        "Find a way that keeps the rule, or ask the user."
    )
    cause = _cause(denial)
    room = BUDGET - size(block.wrap(f"Rule: \n{cause}", label))
    return block.wrap(f"Rule: {shorten(denial.rule.title, room)}\n{cause}", label)


def log_denial(ws: Workspace, denial: Denial, client: str, call: str) -> None:
    """The command itself stays out: it may hold a secret."""
    why = f"denied ({_cause(denial)})"
    ws.delivered.append(Delivered("denial", denial.rule.id, denial.rule.title, why))
    log_answer(ws, client, denial_text(denial), derived_id(call))


def _whose(bank: Bank) -> str:
    if bank.scope == "team":
        return "the team's"
    if bank.scope == "mounted":
        return f"the {block.defuse(shorten(bank.mount, 20))} bank's"
    return "the user's"


def _cause(denial: Denial) -> str:
    guard = denial.guard
    cause = f"{LABELS[guard.kind]}: {shorten(clean(guard.pattern), PATTERN_BYTES)}"
    if guard.kind == "command" or denial.what == guard.pattern:
        return cause
    return f"{cause} covers {shorten(clean(denial.what), FILE_BYTES)}"

"""Closing, pausing, dropping and resuming a plan."""

import os

from memory_bank.bank.model import Entry
from memory_bank.base import dates
from memory_bank.base.errors import Refusal
from memory_bank.base.markdown import counted, shorten
from memory_bank.base.names import unused_path
from memory_bank.records.changing import changed
from memory_bank.records.moving import moved
from memory_bank.records.writer import Writer
from memory_bank.work.proof import Proof, prove, read_plan


def close_plan(writer: Writer, plan: Entry, force: bool) -> tuple[str, Proof]:
    """Move it to plans/done. Gives its new path, and what was known of it."""
    bank = writer.lock(plan.scope)
    proof = prove(writer.ws, read_plan(writer.ws, plan))
    messages = [problem["message"] for problem in proof.problems]
    if messages and not force:
        raise Refusal(
            f"The plan does not pass verify ({counted(len(messages), 'problem')}; "
            f"{shorten(messages[0], 160)}). "
            f"See `memory-bank verify {plan.id}`, or close it with --force."
        )
    fields = {"status": "done", "closed": dates.now()}
    if messages:
        fields["forced"] = shorten("; ".join(messages), 1000)
    target = unused_path(bank.path("plans", "done", os.path.basename(plan.path)))
    writer.save(moved(writer, {plan.path: target}, changed(plan, fields)))
    return target, proof

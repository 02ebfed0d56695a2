"""The folder and record that `plan experiment` adds to its plan."""

import os
import re

from memory_bank.bank import wording
from memory_bank.bank.compose import NewFields, NewFile, compose
from memory_bank.bank.links import link_to
from memory_bank.bank.model import STATUSES, Entry
from memory_bank.bank.workspace import Bank
from memory_bank.base import dates
from memory_bank.base.errors import Refusal
from memory_bank.base.names import random_id, slug, unused_path
from memory_bank.base.redact import hide_private
from memory_bank.records.saving import next_label
from memory_bank.records.writer import Writer
from memory_bank.search import catalog
from memory_bank.search.filters import Filters


def tested_hypothesis(writer: Writer, name: str | None, plan_text: str) -> Entry | None:
    """The one that is named, or that the plan mentions, or else the only open one."""
    ws = writer.ws
    db = writer.db
    mentioned = (label for label in re.findall(r"\bH-\d+", plan_text) if catalog.matching(db, ws, label))
    name = name or next(mentioned, None)
    if name:
        entry = catalog.find(db, ws, name)
        if entry.type != "hypothesis":
            raise Refusal(
                f"{name} is a {entry.type}. `memory-bank list --type hypothesis` shows the hypotheses."
            )
        return entry
    untested = Filters(types=["hypothesis"], statuses=["open", "testing"], scopes=[ws.bank(None).scope])
    candidates = catalog.entries(db, untested, 2)
    if len(candidates) == 1:
        ws.tell(f"It tests {candidates[0].name}, the only open hypothesis.")
        return candidates[0]
    ws.tell("The experiment is linked to no hypothesis; --hypothesis H-NNN does that.")
    return None


def new_experiment(
    writer: Writer, bank: Bank, topic: str, tested: Entry | None, plan_id: str, plan_path: str
) -> NewFile:
    record_id = random_id()
    label = next_label(writer.db, "experiment", bank.scope)
    folder = unused_path(bank.path("experiments", f"{label}_{slug(hide_private(topic))}"))
    words = wording.words(writer.settings.language)
    header: NewFields = {
        "id": record_id,
        "type": "experiment",
        "status": STATUSES["experiment"][0],
        "created": dates.now(),
        "label": label,
        "hypothesis": tested.id if tested else "",
        "plan": plan_id,
    }
    parts = []
    if tested:
        parts.append(f"{words['tests_hypothesis']} [{tested.name}]({link_to(tested.path, folder)})")
    parts.append(f"[{words['method']}]({link_to(plan_path, folder)})")
    parts.append(f"## {words['results']}")
    return NewFile(record_id, os.path.join(folder, "README.md"), compose(header, topic, "\n\n".join(parts)))

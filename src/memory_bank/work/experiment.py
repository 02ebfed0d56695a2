"""The folder and record that `plan experiment` adds to its plan, and what its result settles."""

import os
import re

from memory_bank.bank import wording
from memory_bank.bank.compose import NewFields, NewFile, compose
from memory_bank.bank.links import link_to
from memory_bank.bank.model import STATUSES, VERDICTS, Entry
from memory_bank.bank.workspace import Bank
from memory_bank.base import dates
from memory_bank.base.errors import Refusal
from memory_bank.base.names import random_id, slug, unused_path
from memory_bank.base.redact import hide_private
from memory_bank.records.amending import Amendment, Fields, amend
from memory_bank.records.saving import next_label
from memory_bank.records.writer import Writer
from memory_bank.search import catalog
from memory_bank.search.filters import RUNNING_EXPERIMENTS, Filters
from memory_bank.search.refresh import refresh_files
from memory_bank.search.store import Index
from memory_bank.work.plan_status import what_is_left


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


def pass_result_on(writer: Writer, before: Entry) -> list[str]:
    """Give an experiment's result to its hypothesis, or the other way round. Says what came of it."""
    refresh_files(writer.db, writer.ws, [before.path])
    entry = catalog.with_id(writer.db, before.id)
    if entry is None or entry.status not in VERDICTS:
        return []
    if entry.type == "experiment":
        return _settle_hypothesis(writer, entry, before.status) + _plan_lines(writer, entry)
    running = _running_for(writer.db, entry)
    if len(running) == 1 and _take_result(writer, running[0], entry):
        return [
            f"Its experiment {_short_name(running[0])} is {entry.status} too.",
            *_plan_lines(writer, running[0]),
        ]
    return [f"Its experiment {_short_name(experiment)} is still running." for experiment in running]


def _settle_hypothesis(writer: Writer, experiment: Entry, earlier_status: str) -> list[str]:
    name = experiment.details.hypothesis
    found = catalog.matching(writer.db, writer.ws, name) if name else []
    if len(found) != 1 or found[0].type != "hypothesis" or found[0].status == "superseded":
        return []
    [hypothesis] = found
    name = _short_name(hypothesis)
    cure = f"If this settles it: `memory-bank set {hypothesis.id} --status {experiment.status}`"
    if others := _running_for(writer.db, hypothesis):
        return [f"{name} stays {hypothesis.status}, as {_short_name(others[0])} is still running. {cure}"]
    # A corrected result is passed on too, but none overrules another experiment's or a person's.
    follows = hypothesis.status in ("open", "testing", "inconclusive", earlier_status)
    if follows and _take_result(writer, hypothesis, experiment):
        return [f"Its hypothesis {name} is {experiment.status} too."]
    if hypothesis.status == experiment.status:
        return []
    return [f"{name} stays {hypothesis.status}. {cure}"]


def _running_for(db: Index, hypothesis: Entry) -> list[Entry]:
    names = {hypothesis.id, hypothesis.label} - {""}
    return [
        experiment
        for experiment in catalog.entries(db, RUNNING_EXPERIMENTS)
        if experiment.details.hypothesis in names
    ]


def _take_result(writer: Writer, entry: Entry, source: Entry) -> bool:
    """Not across banks: a private result must not reach the team."""
    if entry.scope != source.scope or not entry.is_whole_file:
        return False
    fields: Fields = {}
    if source.details.outcome:
        fields["outcome"] = source.details.outcome
    amend(writer, entry, Amendment(fields, addition="", status=source.status, type=None))
    return True


def _plan_lines(writer: Writer, experiment: Entry) -> list[str]:
    plan = catalog.with_id(writer.db, experiment.details.plan)
    return [what_is_left(writer.ws, plan)] if plan and plan.status == "open" else []


def _short_name(entry: Entry) -> str:
    return entry.label or entry.id

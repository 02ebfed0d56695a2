"""A conversation's evidence as a record of the private bank."""

import json
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from memory_bank.bank.compose import NewFields, compose
from memory_bank.base import dates
from memory_bank.base.markdown import code_span, shorten
from memory_bank.history.events import Transcript
from memory_bank.history.evidence import Evidence
from memory_bank.history.leads import leads_in, told


class Part(StrEnum):
    """The label that starts a line of the record. Records on users' disks hold these words."""

    GOAL = "Goal"
    LAST_ASKED = "Last asked"
    STOPPED_AT = "Stopped at"
    FILES = "Files changed"
    TRIED = "Tried"
    INSISTED = "The user insisted"
    RAN = "Ran"
    ALSO_ASKED = "Also asked"


class Line(NamedTuple):
    part: Part | None  # None for a line that a person added
    text: str  # the whole line, label included, without its "- "


def read_lines(text: str) -> list[Line]:
    """The lines of a record's body, without the empty ones."""
    bare_lines = [line.removeprefix("- ") for line in text.split("\n") if line]
    return [Line(_part_of(line), line) for line in bare_lines]


def _part_of(line: str) -> Part | None:
    return next((part for part in Part if line.startswith(f"{part}:")), None)


def file_name(record_id: str, transcript: Transcript, evidence: Evidence) -> str:
    return f"{dates.from_seconds(evidence['started'])[:10]}_{transcript.client}_{record_id}.md"


def as_record(record_id: str, transcript: Transcript, evidence: Evidence) -> bytes:
    goal = evidence["goal_now"] or evidence["asked"][0]
    header: NewFields = {
        "id": record_id,
        "type": "conversation",
        "status": "unreviewed",
        "created": dates.from_seconds(evidence["ended"], "milliseconds"),
        "started": dates.from_seconds(evidence["started"]),
        "days": " ".join(evidence["days"]),
        "client": transcript.client,
        "branch": evidence["branch"],
        "session": transcript.id,
        "source": transcript.path,
        "closed": "yes" if evidence["closed"] else "",
        "leads": json.dumps([lead[:6] for lead in leads_in(evidence)], ensure_ascii=False),
    }
    body = "\n".join(f"- {part}: {text}" for part, text in _parts(goal, evidence))
    # An unclosed comment would hide the lines after it.
    return compose(header, shorten(goal, 120), body.replace("<!--", "<! --"))


def _parts(goal: str, evidence: Evidence) -> Iterator[tuple[Part, str]]:
    """In the order in which the brief needs them."""
    *earlier_requests, last_request = evidence["asked"]
    yield Part.GOAL, goal
    if last_request != goal:
        yield Part.LAST_ASKED, last_request
    if evidence["last_words"]:
        yield Part.STOPPED_AT, evidence["last_words"]
    if evidence["files"]:
        yield Part.FILES, ", ".join(reversed(evidence["files"]))

    failures = evidence["failures"]
    unfixed_first = sorted(failures, key=lambda failure: (bool(failure["passed"]), -failure["time"]))
    for failure in unfixed_first:
        yield Part.TRIED, told(failure)
    for rule in evidence["rules"]:
        if rule["text"] not in goal:
            yield Part.INSISTED, rule["text"]

    already_told = {command for failure in failures for command in (failure["text"], failure["passed"])}
    for command in reversed(evidence["commands"]):
        if command not in already_told:
            yield Part.RAN, code_span(command)
    for request in earlier_requests:
        if request != goal:
            yield Part.ALSO_ASKED, request

"""A conversation's evidence as a record of the private bank."""

import json

from memory_bank.bank.compose import NewFields, compose
from memory_bank.base import dates
from memory_bank.base.markdown import code_span, shorten
from memory_bank.history.events import Transcript
from memory_bank.history.evidence import Evidence
from memory_bank.history.leads import leads_in, told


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
        "closed": "yes" * evidence["closed"],
        "leads": json.dumps([each[:6] for each in leads_in(evidence)], ensure_ascii=False),
    }
    failed = {command for each in evidence["failures"] for command in (each["text"], each["passed"])}
    # In the order in which the brief needs them.
    lines = [
        f"Goal: {goal}",
        *[f"Last asked: {evidence['asked'][-1]}"] * (evidence["asked"][-1] != goal),
        *[f"Stopped at: {evidence['last_words']}"] * bool(evidence["last_words"]),
        *[f"Files changed: {', '.join(evidence['files'][::-1])}"] * bool(evidence["files"]),
        *(
            f"Tried: {told(each)}"
            for each in sorted(evidence["failures"], key=lambda each: (bool(each["passed"]), -each["time"]))
        ),
        *(f"The user insisted: {each['text']}" for each in evidence["rules"] if each["text"] not in goal),
        *(f"Ran: {code_span(each)}" for each in evidence["commands"][::-1] if each not in failed),
        *(f"Also asked: {each}" for each in evidence["asked"][:-1] if each != goal),
    ]
    return compose(
        header, shorten(goal, 120), "\n".join(f"- {line.replace('<!--', '<! --')}" for line in lines)
    )

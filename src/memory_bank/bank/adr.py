"""A project's own folder of decision records, in the style of adr-tools or of MADR."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

from memory_bank.bank.layout import ADR_NAME
from memory_bank.bank.statuses import status_of, status_words
from memory_bank.base import dates, frontmatter
from memory_bank.base.frontmatter import Document, Fields
from memory_bank.base.light_typing import NamedTuple
from memory_bank.base.markdown import append_paragraph, prose_lines, split_lines

# These styles have no place for tags or code references, so ours go in a comment that readers never see.
OUR_FIELDS = r"<!-- memory-bank (\{.*\}) -->"
STATUS_WORDS = {
    "approved": "accepted",
    "pending": "proposed",
    "draft": "proposed",
    "partly superseded": "accepted",
    "partly superceded": "accepted",
    "amended": "accepted",
}


class _StatusLine(NamedTuple):
    number: int
    label: str  # what precedes the status on it


def number_of(name: str) -> int:
    """0 for a record that is named by its date."""
    match = re.fullmatch(ADR_NAME, name)
    if not match or len(match[2]) >= 8 or dates.find_date(name):
        return 0
    return int(match[2])


def _status_line(text: str) -> _StatusLine | None:
    """A "Status:" line above the first section, or the first line under a "Status" heading."""
    under_heading = False
    in_sections = False
    for number, line in prose_lines(text):
        if under_heading and line.strip():
            return None if line.startswith("#") else _StatusLine(number, label="")
        if line.startswith("## "):
            in_sections = True
        if not in_sections and (label := re.match(r"(?i)(?:[-*] )?\**status\**:\** *", line)):
            return _StatusLine(number, label[0])
        if re.match(r"(?i)#{2,3} (status|状态)\s*$", line):
            under_heading = True
    return None


def as_record(document: Document, name: str) -> Document:
    """The decision with the fields that one of our own would have."""
    number = number_of(name)
    fields: Fields = {
        "type": "decision",
        "status": _plain_status(document.text("status") or _status_in(document.body)),
        "label": f"ADR-{number:03}" if number else "",
        "created": document.text("date") or _date_in(document.body),
    }
    body = re.sub(r"(?m)^# (?:ADR[- ]?)?\d+[.:] ", "# ", document.body, count=1)
    return document._replace(fields=document.fields | fields | _our_fields(document.body), body=body)


def _status_in(body: str) -> str:
    place = _status_line(body)
    if place is None:
        return ""
    return body.split("\n")[place.number - 1][len(place.label) :]


def _plain_status(written: str) -> str:
    words = status_words(written)
    return status_of("decision", STATUS_WORDS.get(words, words)) if words else ""


def _date_in(body: str) -> str:
    match = re.search(r"(?im)^(?:[-*] )?\**date\**:(.*)", body)
    return match[1] if match else ""


def _our_fields(text: str) -> Fields:
    comments = re.findall(OUR_FIELDS, text)
    if not comments:
        return {}
    with suppress(ValueError, RecursionError):
        found = json.loads(comments[-1])
        return {
            key: list(map(str, value)) if isinstance(value, list) else str(value)
            for key, value in found.items()
        }
    return {}


def update(text: str, changes: Mapping[str, str | Sequence[str]]) -> str:
    """The text with these fields set: the status where the file has it, and the rest in our comment."""
    ours = {key: value for key, value in {**_our_fields(text), **changes}.items() if value}
    if changes.get("status"):
        if frontmatter.parse(text).text("status"):
            text = frontmatter.update(text, {"status": ours.pop("status")})
        elif place := _status_line(text):
            text = _with_status(text, place, str(ours.pop("status")))
    encoded = json.dumps(ours, ensure_ascii=False).replace("-->", "--\\u003e")
    comment = f"<!-- memory-bank {encoded} -->"
    text, replaced = re.subn(OUR_FIELDS, lambda _: comment, text)
    if ours and not replaced:
        return append_paragraph(text, comment)
    return text


def _with_status(text: str, place: _StatusLine, status: str) -> str:
    """The new status takes the old one's letter case and line ending."""
    lines = split_lines(text)
    old = lines[place.number - 1][len(place.label) :]
    if not old[:1].islower():
        status = status[0].upper() + status[1:]
    line_ending = old[len(old.rstrip("\r\n")) :]
    lines[place.number - 1] = place.label + status + line_ending
    return "".join(lines)

"""A project's own folder of decision records, in the style of adr-tools or of MADR."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

from memory_bank.bank.layout import ADR_NAME
from memory_bank.base import dates, frontmatter
from memory_bank.base.frontmatter import Document, Fields
from memory_bank.base.markdown import append_paragraph, prose_lines, split_lines

# These styles have no place for tags or code references, so ours go in a comment that readers never see.
OUR_FIELDS = r"<!-- memory-bank (\{.*\}) -->"
STATUS_WORDS = {
    "approved": "accepted",
    "pending": "proposed",
    "draft": "proposed",
    "partly superseded": "accepted",
    "amended": "accepted",
}


def number_of(name: str) -> int:
    """0 for a record that is named by its date."""
    match = re.fullmatch(ADR_NAME, name)
    return int(match[2]) if match and len(match[2]) < 8 and not dates.find_date(name) else 0


def _status_line(text: str) -> tuple[int, str] | None:
    """The number of the line that gives the status, and what precedes the status on it."""
    under_heading, sections = False, 0
    for number, line in prose_lines(text):
        if under_heading and line.strip():
            return None if line.startswith("#") else (number, "")
        sections += line.startswith("## ")
        if not sections and (label := re.match(r"(?i)(?:[-*] )?\**status\**:\** *", line)):
            return number, label[0]
        under_heading = under_heading or bool(re.match(r"(?i)#{2,3} (status|状态)\s*$", line))
    return None


def as_record(document: Document, name: str) -> Document:
    """The decision with the fields that one of our own would have."""
    place = _status_line(document.body)
    written = document.text("status") or (
        document.body.split("\n")[place[0] - 1][len(place[1]) :] if place else ""
    )
    words = " ".join(re.findall(r"[^\W\d_]+", re.split(r"(?i) by\b|[(\[,.:]", written)[0].lower()))
    date = re.search(r"(?im)^(?:[-*] )?\**date\**:(.*)", document.body)
    fields: Fields = {
        "type": "decision",
        "status": STATUS_WORDS.get(words, words),
        "label": f"ADR-{number:03}" if (number := number_of(name)) else "",
        "created": document.text("date") or (date[1] if date else ""),
    }
    body = re.sub(r"(?m)^# (?:ADR[- ]?)?\d+[.:] ", "# ", document.body, count=1)
    return document._replace(fields=document.fields | fields | _our_fields(document.body), body=body)


def _our_fields(text: str) -> Fields:
    with suppress(ValueError, RecursionError):
        found = json.loads((re.findall(OUR_FIELDS, text) or ["{}"])[-1])
        return {
            key: list(map(str, value)) if isinstance(value, list) else str(value)
            for key, value in found.items()
        }
    return {}


def update(text: str, changes: Mapping[str, str | Sequence[str]]) -> str:
    """The text with these fields set: the status where the file has it, and the rest in our comment."""
    ours = {key: value for key, value in {**_our_fields(text), **changes}.items() if value}
    place, status = _status_line(text), str(changes.get("status", ""))
    if status and frontmatter.parse(text).text("status"):
        text = frontmatter.update(text, {"status": ours.pop("status")})
    elif status and place:
        lines = split_lines(text)
        old = lines[place[0] - 1][len(place[1]) :]
        status = str(ours.pop("status"))
        lines[place[0] - 1] = (
            place[1]
            + (status if old[:1].islower() else status[0].upper() + status[1:])
            + old[len(old.rstrip("\r\n")) :]
        )
        text = "".join(lines)
    comment = "<!-- memory-bank {} -->".format(
        json.dumps(ours, ensure_ascii=False).replace("-->", "--\\u003e")
    )
    text, replaced = re.subn(OUR_FIELDS, lambda _: comment, text)
    return append_paragraph(text, comment) if ours and not replaced else text

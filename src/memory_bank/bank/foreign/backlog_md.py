"""The folder of Backlog.md: a file for each task, draft, decision, milestone and document."""

import os
import re

from memory_bank.bank.fields import split_tags
from memory_bank.bank.foreign.found import Found
from memory_bank.bank.foreign.importers import MarkdownFile
from memory_bank.bank.foreign.tracked import TEMPLATE, Tracked, is_template, skipped, split_title, with_fields
from memory_bank.bank.model import USUAL_PRIORITY
from memory_bank.bank.statuses import status_of, status_words
from memory_bank.bank.task_order import read_priority
from memory_bank.base import dates

TYPES = {"tasks": "task", "completed": "task", "drafts": "idea", "decisions": "decision"}
UNDER_WAY = ("review", "in review", "testing", "in testing", "qa")
SECTION_MARKER = r"(?m)^<!-- [A-Z_:]+:(BEGIN|END) -->\n?"


def read_file(file: MarkdownFile, place: list[str]) -> Tracked:
    document = file.document
    stem = os.path.splitext(place[-1])[0]
    if stem.lower() == "readme" and not document.fields:
        return skipped(file.path, "it describes its folder")
    if not document.text("title") and is_template(document):
        return skipped(file.path, TEMPLATE)

    kind = TYPES.get(place[1] if place[0] == "archive" else place[0], "note")
    name, _, named_title = stem.partition(" - ")
    title = document.text("title")
    text = re.sub(SECTION_MARKER, "", document.body)
    if not title:
        title, text = split_title(text)
    found = Found(
        file.path,
        title=title or named_title.replace("-", " ") or stem,
        text=with_fields(text, document, without=("title",)),
        type=kind,
        status=_status(kind, document.text("status"), place[0]),
        created=dates.tidy(document.text("created_date") or document.text("date")),
        tags=split_tags(" ".join(document.items("labels"))),
    )
    archived = place[0] in ("archive", "completed")
    if kind != "task":
        return Tracked(found, f"{kind} {document.text('id') or '/'.join(place)}", archived=archived)
    priority = read_priority(document.text("priority"))
    key = _task_key(document.text("id") or name)
    return Tracked(
        found,
        key,
        position=_position(document.text("ordinal"), key),
        priority=USUAL_PRIORITY if priority is None else priority,
        after=[_task_key(dependency) for dependency in document.items("dependencies")],
        archived=archived,
    )


def _task_key(task_id: str) -> str:
    """TASK-007, task-7 and 7 are one task, also after the project has changed its prefix."""
    number = re.fullmatch(r"(?:[A-Za-z]+-)?(\d{1,9}(?:\.\d{1,9})*)", task_id.strip())
    if not number:
        return task_id.lower()
    return ".".join(str(int(part)) for part in number[1].split("."))


def _position(ordinal: str, key: str) -> str:
    """Those that someone dragged into place come first, and the rest by number."""
    dragged = re.match(r"\d{1,7}", ordinal)
    numbers = "-".join(number.zfill(4) for number in re.findall(r"\d+", key)[:4])
    return f"task-{dragged[0].zfill(7) if dragged else 'n'}-{numbers}"


def _status(kind: str, written: str, folder: str) -> str:
    if kind == "decision":
        return written.lower()
    if kind != "task":
        return ""
    state = "doing" if status_words(written) in UNDER_WAY else status_of("task", written)
    if folder == "completed":
        return "done"
    if folder == "archive" and state != "done":
        return "skipped"
    return state

"""Writing a decision with its reasons, in our own form or in that of the project's ADR folder."""

import os
import re
from collections.abc import Mapping, Sequence

from memory_bank.bank import adr
from memory_bank.bank.compose import NewFields, NewFile
from memory_bank.bank.layout import ADR_NAME, is_adr
from memory_bank.base import dates, files, frontmatter
from memory_bank.base.light_typing import NamedTuple
from memory_bank.base.names import random_id, slug, unused_path
from memory_bank.base.redact import hide_private

NYGARD = ("Context", "Options", "Decision", "Consequences")
MADR = ("Context and Problem Statement", "Considered Options", "Decision Outcome", "Consequences")


class Reasons(NamedTuple):
    """In the order of the headings above."""

    context: str
    options: str
    decision: str
    consequences: str


def decision_text(text: str, reasons: Reasons, words: Mapping[str, str]) -> str:
    # The decision comes first where nothing else does: it is the summary that searches show.
    if not text and (reasons.context or reasons.options):
        text = reasons.decision.partition("\n")[0]
    headings = [words[f"adr_{name}"] for name in Reasons._fields]
    return f"{text}\n\n{_sections(headings, reasons)}"


def in_folders_style(
    folder: str, title: str, text: str, reasons: Reasons, status: str, fields: NewFields
) -> NewFile:
    """Named, headed and laid out like the folder's latest record."""
    names = filter(is_adr, os.listdir(folder))
    latest = max(names, key=lambda name: (adr.number_of(name), name), default="0000-none.md")
    latest_path = os.path.join(folder, latest)
    sample = files.read_text(latest_path) if files.is_inside(latest_path, folder) else ""
    is_madr = MADR[2].lower() in sample.lower()
    number = int(str(fields["label"]).partition("-")[2])

    top = _top(sample, _heading(sample, number, title), status, is_madr)
    decision = "\n\n".join(filter(None, (text, reasons.decision))) or title
    sections = _sections(MADR if is_madr else NYGARD, reasons._replace(decision=decision))
    record_id = random_id()
    body = adr.update(f"{top}\n\n{sections}\n", {"id": record_id, **fields})
    name = f"{_name_start(latest, number)}-{slug(hide_private(title))}.md"
    return NewFile(record_id, unused_path(os.path.join(folder, name)), body.encode())


def _sections(headings: Sequence[str], reasons: Reasons) -> str:
    pairs = zip(headings, reasons, strict=True)
    return "\n\n".join(f"## {heading}\n\n{text}" for heading, text in pairs if text)


def _name_start(latest: str, number: int) -> str:
    prefix, digits = re.findall(ADR_NAME, latest)[0]
    if dates.find_date(latest):
        return f"{prefix}{dates.today()}"
    if len(digits) == 8:
        return f"{prefix}{dates.today().replace('-', '')}"
    return f"{prefix}{number:0{len(digits)}}"


def _heading(sample: str, number: int, title: str) -> str:
    numbering = re.search(r"(?m)^# (\D{0,4})(\d+)([.:] )", sample or "# 1. ")
    if not numbering:
        return f"# {title}"
    before, digits, after = numbering.groups()
    return f"# {before}{number:0{len(digits)}}{after}{title}"


def _top(sample: str, heading: str, status: str, is_madr: bool) -> str:
    """The heading, with the status and the date where the sample has them."""
    today = dates.today()
    if frontmatter.parse(sample).fields or (is_madr and not re.search(r"(?im)^[-*] status:", sample)):
        return f"---\nstatus: {status}\ndate: {today}\n---\n\n{heading}"
    if bullet := re.search(r"(?im)^([-*]) \**status", sample):
        return f"{heading}\n\n{bullet[1]} Status: {status}\n{bullet[1]} Date: {today}"
    return f"{heading}\n\nDate: {today}\n\n## Status\n\n{status.title()}"

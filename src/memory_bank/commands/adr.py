"""`adr`: record a decision with its reasons."""

import os
import re
from collections.abc import Sequence
from typing import Any

from memory_bank.bank import adr, wording
from memory_bank.bank.compose import NewFields, NewFile, new_record
from memory_bank.bank.inputs import accept_line, accept_text
from memory_bank.bank.layout import ADR_NAME, is_adr
from memory_bank.bank.settings import load_settings
from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.base import dates, files, frontmatter
from memory_bank.base.names import random_id, slug, unused_path
from memory_bank.base.redact import hide_private
from memory_bank.commands import note
from memory_bank.commands.result import Result
from memory_bank.search.refresh import decisions_folder

NYGARD = ("Context", "Options", "Decision", "Consequences")
MADR = ("Context and Problem Statement", "Considered Options", "Decision Outcome", "Consequences")


def run(
    ws: Workspace,
    title: str,
    status: str | None = None,
    context: str | None = None,
    options: Sequence[str] = (),
    decision: str | None = None,
    consequences: str | None = None,
    **as_for_a_note: Any,
) -> Result[note.SavedRecord]:
    listed = "\n".join(f"- {accept_line(ws, each, 'option')}" for each in options)
    parts = [accept_text(ws, each) for each in (context, listed, decision, consequences)]

    def composer(bank: Bank, kind: str, title: str, text: str, fields: NewFields) -> NewFile:
        if bank.scope == "team" and (folder := decisions_folder(ws)):
            return _in_own_style(folder, title, text, parts, status or "accepted", fields)
        words = wording.words(load_settings(ws).language)
        # The decision comes first where nothing else does: it is the summary that searches show.
        lead = text or parts[2].partition("\n")[0] * any(parts[:2])
        body = "\n\n".join([lead, _sections([words[f"adr_{each.lower()}"] for each in NYGARD], parts)])
        return new_record(bank, kind, title, body, {**fields, "status": status or "accepted"})

    return note.run(ws, title, kind="decision", composer=composer, **as_for_a_note)


def _sections(headings: Sequence[str], parts: Sequence[str]) -> str:
    return "\n\n".join(
        f"## {heading}\n\n{part}" for heading, part in zip(headings, parts, strict=True) if part
    )


def _in_own_style(
    folder: str, title: str, text: str, parts: list[str], status: str, fields: NewFields
) -> NewFile:
    """Named, headed and laid out like the folder's latest record."""
    names = sorted(filter(is_adr, os.listdir(folder)), key=lambda name: (adr.number_of(name), name))
    latest = names[-1] if names else "0000-none.md"
    sample = (
        files.read_text(os.path.join(folder, latest))
        if files.is_inside(os.path.join(folder, latest), folder)
        else ""
    )
    number, today = int(str(fields["label"]).partition("-")[2]), dates.today()
    prefix, digits = re.findall(ADR_NAME, latest)[0]
    stem = (
        today
        if dates.find_date(latest)
        else today.replace("-", "")
        if len(digits) == 8
        else f"{number:0{len(digits)}}"
    )
    numbering = re.search(r"(?m)^# (\D{0,4})(\d+)([.:] )", sample or "# 1. ")
    heading = (
        f"# {numbering[1]}{number:0{len(numbering[2])}}{numbering[3]}{title}" if numbering else f"# {title}"
    )
    is_madr = MADR[2].lower() in sample.lower()
    if frontmatter.parse(sample).fields or (is_madr and not re.search(r"(?im)^[-*] status:", sample)):
        top = f"---\nstatus: {status}\ndate: {today}\n---\n\n{heading}"
    elif bullet := re.search(r"(?im)^([-*]) \**status", sample):
        top = f"{heading}\n\n{bullet[1]} Status: {status}\n{bullet[1]} Date: {today}"
    else:
        top = f"{heading}\n\nDate: {today}\n\n## Status\n\n{status.title()}"
    parts = [*parts[:2], "\n\n".join(filter(None, (text, parts[2]))) or title, parts[3]]
    record_id = random_id()
    body = adr.update(
        f"{top}\n\n{_sections(MADR if is_madr else NYGARD, parts)}\n", {"id": record_id, **fields}
    )
    return NewFile(
        record_id,
        unused_path(os.path.join(folder, f"{prefix}{stem}-{slug(hide_private(title))}.md")),
        body.encode(),
    )

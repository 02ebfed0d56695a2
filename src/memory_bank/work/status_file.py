"""Our own section of STATUS.md, and whether the file has fallen behind."""

import re
import time
from collections.abc import Sequence
from itertools import takewhile

from memory_bank.bank.layout import prose_path
from memory_bank.bank.model import UNFINISHED, Entry, Task
from memory_bank.bank.workspace import Bank
from memory_bank.base import dates, files
from memory_bank.base.files import Changes
from memory_bank.base.markdown import append_paragraph, newline_of, one_line
from memory_bank.base.names import derived_id
from memory_bank.records.writer import Writer
from memory_bank.search import catalog, timeline

STATUS_SECTION = r"(?s)<!-- memory-bank status -->.*?<!-- /memory-bank status -->"
STATUS_AGE_SESSIONS = 5
STATUS_AGE_DAYS = 14


def status_section(bank: Bank, heading: str, status: str) -> Changes:
    path = prose_path(bank, "status")
    file = files.read_for_edit(path)
    body = f"## {heading} ({dates.today()})\n\n{status.replace('<!--', '&lt;!--')}"
    section = f"<!-- memory-bank status -->\n{body}\n<!-- /memory-bank status -->"
    text, replaced = re.subn(
        STATUS_SECTION, lambda _: section.replace("\n", newline_of(file.text)), file.text, count=1
    )
    return {path: file.encode(text if replaced else append_paragraph(text, section))}


def why_status_is_stale(writer: Writer, status_sum: str, plan: Entry | None, finished: Sequence[Task]) -> str:
    """Each session notes a checksum of STATUS.md, so its age needs neither git nor a file time."""
    sessions = timeline.sessions(writer.db, 50)
    unchanged = list(takewhile(lambda each: each.details.status_sum == status_sum, sessions))
    if plan and (unchanged or not sessions) and any(task.plan == plan.id for task in finished):
        left = {task.id for task in catalog.tasks_of_plan(writer.db, plan.path) if task.state in UNFINISHED}
        if not left - {task.id for task in finished}:
            return f"every task of “{plan.title}” is finished"
    if len(unchanged) >= STATUS_AGE_SESSIONS:
        return f"it has not changed in {len(unchanged)} sessions"
    if unchanged and time.time() - unchanged[-1].time > STATUS_AGE_DAYS * dates.DAY:
        return f"it has not changed since {unchanged[-1].created[:10]}"
    return ""


def status_checksum(bank: Bank, pending: Changes) -> str:
    path = prose_path(bank, "status")
    data = pending.get(path) or (files.read_optional(path) if bank.contains(path) else None) or b""
    return derived_id(one_line(data.decode(errors="replace")))

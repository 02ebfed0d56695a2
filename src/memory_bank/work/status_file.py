"""Our own section of STATUS.md, and whether the file has fallen behind."""

import re
import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile

from memory_bank.bank.layout import prose_path
from memory_bank.bank.model import UNFINISHED, Entry, Task
from memory_bank.bank.wording import Translator
from memory_bank.bank.workspace import Bank
from memory_bank.base import dates, files
from memory_bank.base.errors import Refusal
from memory_bank.base.files import Changes
from memory_bank.base.markdown import append_paragraph, newline_of, one_line
from memory_bank.base.names import derived_id
from memory_bank.search import catalog, timeline
from memory_bank.search.store import Index

OPENING = "<!-- memory-bank status -->"
CLOSING = "<!-- /memory-bank status -->"
STATUS_SECTION = f"(?s){OPENING}(.*?){CLOSING}"
STATUS_AGE_SESSIONS = 5
STATUS_AGE_DAYS = 14


def status_section(bank: Bank, heading: str, status: str) -> Changes:
    path = prose_path(bank, "status")
    file = files.read_for_edit(path)
    body = f"## {heading} ({dates.today()})\n\n{status.replace('<!--', '&lt;!--')}"
    section = f"{OPENING}\n{body}\n{CLOSING}"
    if old := re.search(STATUS_SECTION, file.text):
        section = section.replace("\n", newline_of(file.text))
        text = file.text[: old.start()] + section + file.text[old.end() :]
    else:
        text = append_paragraph(file.text, section)
    return {path: file.encode(text)}


def with_both_statuses(ours: str, theirs: str) -> str | None:
    """Two versions of the file as one, the newer status first. None if they differ outside our section."""
    our_parts = re.split(STATUS_SECTION, ours, maxsplit=1)
    their_parts = re.split(STATUS_SECTION, theirs, maxsplit=1)
    if len(our_parts) == 1 or our_parts[::2] != their_parts[::2]:
        return None
    above, our_status, below = our_parts
    newer, older = sorted([our_status.strip(), their_parts[1].strip()], key=dates.find_date, reverse=True)
    older_heading, _, older_text = older.partition("\n")
    if older_heading == newer.partition("\n")[0]:
        older = older_text.lstrip("\r\n")
    newline = newline_of(ours)
    return above + newline.join([OPENING, newer, "", older, CLOSING]) + below


def status_age(db: Index, bank: Bank, _: Translator) -> str:
    """For a reader, how old the status is, if it is old enough to doubt."""
    path = prose_path(bank, "status")
    with suppress(OSError, Refusal):
        ours = re.search(STATUS_SECTION, files.read_text(path)) if bank.contains(path) else None
        if ours and _is_old(written := dates.seconds(dates.find_date(ours[0]))):
            return _("written {age}", age=dates.age(written, _))
        unchanged = _sessions_with(timeline.sessions(db, 50), status_checksum(bank, {}))
        if not ours and unchanged and _is_old(unchanged[-1].time):
            return _("last changed {age} or earlier", age=dates.age(unchanged[-1].time, _))
    return ""


def status_day(bank: Bank) -> str:
    """When `done` last wrote the status, if it ever did."""
    path = prose_path(bank, "status")
    with suppress(OSError, Refusal):
        if bank.contains(path) and (ours := re.search(STATUS_SECTION, files.read_text(path))):
            return dates.find_date(ours[0])[:10]
    return ""


def _is_old(moment: float) -> bool:
    return moment > 0 and time.time() - moment > STATUS_AGE_DAYS * dates.DAY


def _sessions_with(sessions: Sequence[Entry], status_sum: str) -> list[Entry]:
    return list(takewhile(lambda session: session.details.status_sum == status_sum, sessions))


def why_status_is_stale(db: Index, status_sum: str, plan: Entry | None, finished: Sequence[Task]) -> str:
    """Each session notes a checksum of STATUS.md, so its age needs neither git nor a file time."""
    sessions = timeline.sessions(db, 50)
    unchanged = _sessions_with(sessions, status_sum)
    just_edited = bool(sessions) and not unchanged
    if plan and not just_edited and _finishes_plan(db, plan, finished):
        return f"every task of “{plan.title}” is finished"
    if len(unchanged) >= STATUS_AGE_SESSIONS:
        return f"it has not changed in {len(unchanged)} sessions"
    if unchanged and _is_old(unchanged[-1].time):
        return f"it has not changed since {unchanged[-1].created[:10]}"
    return ""


def _finishes_plan(db: Index, plan: Entry, finished: Sequence[Task]) -> bool:
    if not any(task.plan == plan.id for task in finished):
        return False
    unfinished = {task.id for task in catalog.tasks_of_plan(db, plan.path) if task.state in UNFINISHED}
    return unfinished <= {task.id for task in finished}


def status_checksum(bank: Bank, pending: Changes) -> str:
    path = prose_path(bank, "status")
    data = pending.get(path)
    if not data and bank.contains(path):
        data = files.read_optional(path)
    text = data.decode(errors="replace") if data else ""
    return derived_id(one_line(text))

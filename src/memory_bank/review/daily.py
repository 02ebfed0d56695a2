"""One page for a day's work, in one project or in all of them."""

import os
from contextlib import suppress
from typing import NamedTuple

from memory_bank.bank.compose import compose
from memory_bank.bank.local import read_json
from memory_bank.bank.model import Entry
from memory_bank.bank.scopes import PROJECT_SCOPES
from memory_bank.bank.settings import load_settings
from memory_bank.bank.workspace import Workspace, locate
from memory_bank.base import dates, git
from memory_bank.base.errors import Refusal
from memory_bank.base.markdown import counted, shorten
from memory_bank.base.names import derived_id
from memory_bank.base.redact import clean
from memory_bank.history.capture import READERS, UNREADABLE, find_transcripts
from memory_bank.history.events import listing
from memory_bank.records.writing import writing
from memory_bank.review.candidates import unreviewed, waiting
from memory_bank.review.capture import capture, search_for
from memory_bank.review.related import Candidate, candidate_lines, candidate_rows
from memory_bank.search import catalog, timeline
from memory_bank.search.filters import KNOWLEDGE, Filters
from memory_bank.search.reading import reading, recovering

MOST_LISTED = 8


class DayOfWork(NamedTuple):
    sessions: list[Entry]
    records: list[Entry]
    conversations: dict[Entry, list[str]]  # each with the lines of its text
    candidates: list[Candidate]
    commits: list[str]


def project_day(ws: Workspace, day: str) -> str:
    return day_text(_gather(ws, day), "##")


def all_projects_day(ws: Workspace, day: str) -> str:
    parts = []
    for workspace in _projects(ws, day):
        if text := day_text(_gather(workspace, day), "###"):
            parts.append(f"## {os.path.basename(workspace.project)}\n\n{text}")
    return "\n\n".join(parts)


def save_day(ws: Workspace, day: str, body: str, all_projects: bool) -> str:
    """In the private bank, since it quotes conversations. Gives its path."""
    name = f"{day}_all-projects" if all_projects else day
    header = {"id": derived_id("daily", name), "type": "daily", "status": "unreviewed", "created": day}
    with writing(ws, "private") as writer:
        path = writer.lock("private").path("daily", f"{name}.md")
        writer.save({path: compose(header, day, body)})
    return path


def _projects(ws: Workspace, day: str) -> list[Workspace]:
    """Those with a bank that a client has been in since that day, or that were captured before."""
    folders = [ws.project]
    for private_bank in listing(os.path.dirname(ws.private.root)):
        folders += read_json(os.path.join(private_bank.path, ".local", "capture", "roots.json"))
    if load_settings(ws).auto_capture == "auto":
        for transcript in find_transcripts(search_for(ws, [], dates.seconds(day), []), float("inf")):
            with suppress(*UNREADABLE):
                folders.append(READERS[transcript.client].folder_of(transcript))
    # MB_PATH would give every folder this project's bank.
    env = {name: value for name, value in ws.env.items() if name != "MB_PATH"}
    by_private_bank: dict[str, Workspace] = {}
    for folder in dict.fromkeys(folders):
        with suppress(Refusal):
            workspace = locate(folder, env)
            if workspace.project_bank:
                by_private_bank.setdefault(workspace.private.root, workspace)
    return list(by_private_bank.values())


@recovering
def _gather(ws: Workspace, day: str) -> DayOfWork:
    if load_settings(ws).auto_capture == "auto":
        capture(ws, dates.seconds(day))
    with reading(ws) as db:
        sessions = catalog.entries(
            db, Filters(types=["session"], scopes=PROJECT_SCOPES, since=day, until=day, archived=True)
        )
        records = catalog.entries(db, KNOWLEDGE._replace(scopes=PROJECT_SCOPES, since=day, until=day))
        conversations = {
            entry: catalog.text_of(db, entry).strip().split("\n")
            for entry in timeline.conversations_on(db, day)
        }
        seen_that_day = [
            group
            for group in waiting(unreviewed(ws, db))
            if any(sighting["date"] == day for sighting in group.evidence)
        ]
        candidates = candidate_rows(ws, db, seen_that_day[:MOST_LISTED])
    return DayOfWork(
        sessions=sessions,
        records=records,
        conversations=conversations,
        candidates=candidates,
        commits=_commits_on(ws, day),
    )


def _commits_on(ws: Workspace, day: str) -> list[str]:
    period = (f"--since={day} 00:00", f"--until={day} 23:59:59")
    try:
        log = git.lookup(ws.project, "log", "--no-merges", *period, "--format=%h %s")
    except git.GitFailed as failure:
        ws.tell(f"The day's commits are left out. {failure}")
        return []
    return clean(log).splitlines()


def day_text(work: DayOfWork, heading_mark: str) -> str:
    if not (work.sessions or work.records or work.conversations or work.commits):
        return ""
    sections = {
        "Summary": _summary_lines(work),
        "Key conversations (unreviewed)": _conversation_lines(work.conversations),
        "Candidate lessons": list(candidate_lines(work.candidates)),
    }
    parts = []
    for title, lines in sections.items():
        if lines:
            parts += [f"{heading_mark} {title}", "\n".join(lines).strip()]
    return "\n\n".join(parts)


def _summary_lines(work: DayOfWork) -> list[str]:
    counts = {
        "conversation": len(work.conversations),
        "closed session": len(work.sessions),
        "commit": len(work.commits),
        "new record": len(work.records),
    }
    tally = ", ".join(counted(count, noun) for noun, count in counts.items() if count)
    lines = [f"{tally}.", ""]
    for session in work.sessions[:MOST_LISTED]:
        next_step = f" Next: {session.details.next}" if session.details.next else ""
        lines.append(f"- Done: {session.title}{next_step}")
    lines += [f"- Saved {record.type} {record.id}: {record.title}" for record in work.records[:MOST_LISTED]]
    lines += [f"- Commit {shorten(commit, 120)}" for commit in work.commits[:MOST_LISTED]]
    return lines


def _conversation_lines(conversations: dict[Entry, list[str]]) -> list[str]:
    longest = sorted(conversations, key=lambda entry: -len(conversations[entry]))[:MOST_LISTED]
    lines = []
    for entry in sorted(longest, key=lambda entry: entry.time):
        lines.append(f"- {entry.created[11:16]} {entry.details.client} ({entry.id}): {entry.title}")
        lines += [f"  {shorten(line, 240)}" for line in conversations[entry][1:5]]
    return lines

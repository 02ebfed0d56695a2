"""`daily`: one page for a day's work."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import TypedDict

from memory_bank.bank.compose import compose
from memory_bank.bank.model import PROJECT_SCOPES
from memory_bank.bank.settings import load_settings
from memory_bank.bank.workspace import Workspace, locate
from memory_bank.base import dates, git
from memory_bank.base.errors import Refusal
from memory_bank.base.markdown import counted, shorten
from memory_bank.base.names import derived_id
from memory_bank.base.redact import clean
from memory_bank.commands.result import Result
from memory_bank.history.capture import READERS, UNREADABLE, find_transcripts
from memory_bank.history.events import listing
from memory_bank.records.writing import writing
from memory_bank.review.candidates import waiting
from memory_bank.review.capture import capture, search_for
from memory_bank.review.related import candidate_lines, candidate_rows
from memory_bank.search import catalog, timeline
from memory_bank.search.filters import KNOWLEDGE, Filters
from memory_bank.search.reading import reading, recovering

MOST_LISTED = 8


class Daily(TypedDict):
    date: str
    path: str
    text: str


def run(ws: Workspace, date: str | None = None, all_projects: bool = False) -> Result[Daily]:
    day = dates.parse_moment(date or "today", "DATE")[:10]
    if all_projects:
        parts = [
            f"## {os.path.basename(each.project)}\n\n{text}"
            for each in _projects(ws, day)
            if (text := _day(each, day, "###"))
        ]
    else:
        ws.require_bank()
        parts = [_day(ws, day, "##")]
    body, path = "\n\n".join(parts), ""
    if body and ws.project_bank:
        name = day + "_all-projects" * all_projects
        header = {"id": derived_id("daily", name), "type": "daily", "status": "unreviewed", "created": day}
        with writing(ws, "private") as writer:
            path = writer.lock("private").path("daily", f"{name}.md")
            writer.save({path: compose(header, day, body)})
    text = f"# {day}\n\n{body or 'Nothing is recorded for this day.'}"
    return Result(
        Daily(date=day, path=path, text=text), text, footer=path and f"Saved (private): {path}", recalled=True
    )


def _projects(ws: Workspace, day: str) -> list[Workspace]:
    """Those with a bank that a client has been in since that day, or that were captured before."""
    from memory_bank.bank.local import read_json

    folders = [ws.project]
    for private in listing(os.path.dirname(ws.private.root)):
        folders += read_json(os.path.join(private.path, ".local", "capture", "roots.json"))
    if load_settings(ws).auto_capture == "auto":
        for transcript in find_transcripts(search_for(ws, [], dates.seconds(day), []), float("inf")):
            with suppress(*UNREADABLE):
                folders.append(READERS[transcript.client].folder_of(transcript))
    found: dict[str, Workspace] = {}
    for folder in dict.fromkeys(folders):
        with suppress(Refusal):
            if (
                each := locate(folder, {key: ws.env[key] for key in ws.env if key != "MB_PATH"})
            ).project_bank:
                found.setdefault(each.private.root, each)
    return list(found.values())


@recovering
def _day(ws: Workspace, day: str, level: str) -> str:
    if load_settings(ws).auto_capture == "auto":
        capture(ws, dates.seconds(day))
    with reading(ws) as db:
        sessions = catalog.entries(
            db, Filters(types=["session"], scopes=PROJECT_SCOPES, since=day, until=day, archived=True)
        )
        records = catalog.entries(db, KNOWLEDGE._replace(scopes=PROJECT_SCOPES, since=day, until=day))
        talks = timeline.conversations_on(db, day)
        texts = {each: catalog.text_of(db, each).strip().split("\n") for each in talks}
        groups = [
            each for each in waiting(ws, db) if any(sighting["date"] == day for sighting in each.evidence)
        ]
        candidates = candidate_rows(ws, db, groups[:MOST_LISTED])
    commits = clean(
        git.output(
            ws.project,
            "log",
            "--no-merges",
            "--no-show-signature",
            f"--since={day} 00:00",
            f"--until={day} 23:59:59",
            "--format=%h %s",
        )
    ).splitlines()
    if not (sessions or records or talks or commits):
        return ""
    counts = {
        "conversation": len(talks),
        "closed session": len(sessions),
        "commit": len(commits),
        "new record": len(records),
    }
    summary = [", ".join(counted(count, noun) for noun, count in counts.items() if count) + ".", ""]
    summary += [
        f"- Done: {each.title}" + (f" Next: {each.details.next}" if each.details.next else "")
        for each in sessions[:MOST_LISTED]
    ]
    summary += [f"- Saved {each.type} {each.id}: {each.title}" for each in records[:MOST_LISTED]]
    summary += [f"- Commit {shorten(each, 120)}" for each in commits[:MOST_LISTED]]

    def conversations() -> Iterator[str]:
        for entry in sorted(
            sorted(talks, key=lambda each: -len(texts[each]))[:MOST_LISTED], key=lambda each: each.time
        ):
            yield f"- {entry.created[11:16]} {entry.details.client} ({entry.id}): {entry.title}"
            yield from (f"  {shorten(line, 240)}" for line in texts[entry][1:5])

    sections = {
        "Summary": summary,
        "Key conversations (unreviewed)": list(conversations()),
        "Candidate lessons": list(candidate_lines(candidates)),
    }
    return "\n\n".join(
        f"{level} {title}\n\n" + "\n".join(lines).strip() for title, lines in sections.items() if lines
    )

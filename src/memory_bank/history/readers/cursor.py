"""Cursor: JSON lines with no results, times or working folder."""

import os
import re
from collections.abc import Iterable, Iterator

from memory_bank.history import client_files, events, plans, subagents, tool_calls
from memory_bank.history.events import Cursor, Event, Record, Search, Transcript
from memory_bank.history.tool_calls import Result

FOLDER_IS_OPTIONAL = False


def find(search: Search) -> Iterator[Transcript]:
    """A folder's name is all there is to go by, so it has to be that of a real folder of the project."""
    for top in search.client_folders("cursor", "", ".cursor"):
        for project in events.listing(os.path.join(top, "projects")):
            if folder := _first_named(search.roots, project.name):
                yield from _transcripts(project.path, folder, search)


def _transcripts(project: str, folder: str, search: Search) -> Iterator[Transcript]:
    for entry in events.listing(os.path.join(project, "agent-transcripts")):
        path = os.path.join(entry.path, f"{entry.name}.jsonl") if entry.is_dir() else entry.path
        name = entry.name.removesuffix(".jsonl")
        for transcript in events.file_transcript("cursor", path, name, search, folder):
            yield subagents.attach(transcript, subagents.beside(entry.path))


def _slug(path: str) -> str:
    return re.sub("[^a-z0-9]+", "-", path.lower()).strip("-")


def _first_named(folders: Iterable[str], name: str) -> str:
    """The first folder, of these and those below them, whose slug is the name."""
    for folder in folders:
        # Two folders with non-Latin names can have one slug. Only a hook can say whose those transcripts are.
        if not folder.isascii():
            continue
        slug = _slug(folder)
        if name.lower() == slug:
            return folder
        if name.lower().startswith(f"{slug}-"):
            below = (entry.path for entry in events.listing(folder) if entry.is_dir(follow_symlinks=False))
            if found := _first_named(below, name):
                return found
    return ""


def folder_of(transcript: Transcript) -> str:
    return transcript.folder


def read(transcript: Transcript, cursor: Cursor) -> Iterator[Event]:
    return subagents.fold(client_files.read(transcript.path, cursor, _record), transcript, cursor, _record)


def _record(record: Record, cursor: Cursor) -> Iterator[Event]:
    content = events.table(record.get("message")).get("content")
    text = events.text_of(content).removesuffix("[REDACTED]")
    if record.get("type") == "turn_ended" and record.get("status") == "aborted":
        yield Event("interrupt")
    elif record.get("role") == "user":
        query = re.search(r"(?s)<user_query>(.*)</user_query>", text)
        yield from plans.with_plan(cursor, Event("user", query[1] if query else text))
    elif record.get("role") == "assistant":
        if text:
            yield Event("assistant", text)
        for block in events.blocks(content):
            yield from _tool(block, cursor)


def _tool(block: Record, cursor: Cursor) -> Iterator[Event]:
    if block.get("name") == "CreatePlan":
        given = events.table(block.get("input"))
        plans.propose(cursor, str(given.get("plan") or ""))
        # Later calls change these to-dos by their IDs alone.
        cursor["todos"] = plans.items(events.blocks(given.get("todos")))
    elif block.get("type") == "tool_use":
        yield from tool_calls.events_of(cursor, block.get("name"), block.get("input"), Result())

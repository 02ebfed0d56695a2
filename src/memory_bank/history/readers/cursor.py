"""Cursor: JSON lines with no results, times or working folder."""

import os
import re
from collections.abc import Iterator

from memory_bank.history import events, sources
from memory_bank.history.events import Cursor, Event, Search, Transcript


def find(search: Search) -> Iterator[Transcript]:
    """A folder's name is all there is to go by, so it has to be that of a real folder of the project."""
    for project in (
        each
        for home in search.homes("cursor", "", ".cursor")
        for each in events.listing(os.path.join(home, "projects"))
    ):
        if folder := next(filter(None, (_folder_named(root, project.name) for root in search.roots)), ""):
            for each in events.listing(os.path.join(project.path, "agent-transcripts")):
                path = os.path.join(each.path, f"{each.name}.jsonl") if each.is_dir() else each.path
                yield from events.file_transcript(
                    "cursor", path, each.name.removesuffix(".jsonl"), search, folder
                )


def _slug(path: str) -> str:
    return re.sub("[^a-z0-9]+", "-", path.lower()).strip("-")


def _folder_named(folder: str, name: str) -> str:
    # Two folders with non-Latin names can have one slug. Only a hook can say whose those transcripts are.
    if not folder.isascii() or not f"{name.lower()}-".startswith(f"{_slug(folder)}-"):
        return ""
    if _slug(folder) == name.lower():
        return folder
    below = (each.path for each in events.listing(folder) if each.is_dir(follow_symlinks=False))
    return next(filter(None, (_folder_named(each, name) for each in below)), "")


def folder_of(transcript: Transcript) -> str:
    return transcript.folder


def read(transcript: Transcript, cursor: Cursor) -> Iterator[Event]:
    yield from sources.opening(transcript.path, cursor)
    for record in sources.records(transcript.path, cursor):
        content = events.table(record.get("message")).get("content")
        if record is sources.SKIPPED:
            yield Event("skipped")
        elif record.get("role") in ("user", "assistant"):
            text = events.text_of(content).removesuffix("[REDACTED]")
            query = re.search(r"(?s)<user_query>(.*)</user_query>", text)
            yield Event(record["role"], query[1] if query else text)
            for call in (each for each in events.blocks(content) if each.get("type") == "tool_use"):
                yield from events.tool_events(call.get("name"), call.get("input"), 0)

"""Subagents' own transcripts. Their edits are part of the parent's work; their talk is not."""

import heapq
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

from memory_bank.history import client_files
from memory_bank.history.client_files import Translator
from memory_bank.history.events import Cursor, Event, Transcript

MOST_AT_A_GLANCE = 8


def beside(folder: str) -> list[str]:
    """The transcripts in and below the `subagents` folder of a conversation's own folder."""
    return [
        os.path.join(parent, name)
        for parent, _, names in os.walk(os.path.join(folder, "subagents"))
        for name in names
        if name.endswith(".jsonl")
    ]


def attach(parent: Transcript, paths: Sequence[str]) -> Transcript:
    """The parent with its subagents, newest first, and a stamp that changes when one of them writes."""
    statuses = {}
    for path in paths:
        with suppress(OSError):
            statuses[path] = os.stat(path)
    if not statuses:
        return parent
    newest_first = sorted(statuses, key=lambda path: -statuses[path].st_mtime)
    size = sum(status.st_size for status in statuses.values())
    time = max(parent.time, statuses[newest_first[0]].st_mtime)
    return parent._replace(subagents=newest_first, stamp=f"{parent.stamp}+{size}", time=time)


def fold(
    own: Iterator[Event], transcript: Transcript, cursor: Cursor, translate: Translator
) -> Iterator[Event]:
    """The parent's own events with its subagents' new edits among them, in order of time."""
    first = list(islice(own, 1))  # a restart clears the subagents' cursors too
    return merged(chain(first, own), _new_events(transcript.subagents, cursor, translate))


def merged(own: Iterable[Event], theirs: Iterable[Event]) -> Iterator[Event]:
    edits = sorted((event for event in theirs if event.kind == "edit"), key=lambda edit: edit.time)
    return heapq.merge(own, edits, key=lambda event: event.time)


def _new_events(paths: Sequence[str], cursor: Cursor, translate: Translator) -> Iterator[Event]:
    files_read = 0
    for path in paths:
        place = cursor.setdefault("subagents", {}).setdefault(os.path.basename(path), {})
        with suppress(FileNotFoundError):
            if place.get("offset") == os.path.getsize(path):
                continue
            if cursor.get("glance") and files_read == MOST_AT_A_GLANCE:
                cursor["partial"] = True
                return
            files_read += 1
            place["glance"] = cursor.get("glance")
            yield from client_files.read(path, place, translate)
            if place.get("partial"):
                cursor["partial"] = True

"""Finding a project's conversations in every client, and reading what is new in them."""

import json
import math
import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from functools import cache

from memory_bank.bank.local import read_json
from memory_bank.bank.workspace import Workspace, locate
from memory_bank.base.errors import Refusal
from memory_bank.base.files import Changes, save
from memory_bank.base.folders import home_folder
from memory_bank.base.light_typing import Any, NamedTuple
from memory_bank.base.names import derived_id
from memory_bank.history.events import Reader, Search, Transcript
from memory_bank.history.evidence import Evidence, no_evidence
from memory_bank.history.hurry import NO_HURRY, Deadlines, OutOfTime, TimedCursor
from memory_bank.history.promptless import NO_PROMPT, has_lost_prompts, has_unknown_records
from memory_bank.history.readers import (
    claude_code,
    cline,
    codebuddy,
    codex,
    copilot,
    cursor,
    opencode,
    pi,
    qwen_code,
    windsurf,
)
from memory_bank.history.roots import STILL_OURS, Roots

READERS: dict[str, Reader] = {
    "claude-code": claude_code,
    "cursor": cursor,
    "windsurf": windsurf,
    "cline": cline,
    "kilo": opencode,
    "opencode": opencode,
    "codex": codex,
    "pi": pi,
    "codebuddy": codebuddy,
    "qwen-code": qwen_code,
    "copilot": copilot,
}
# What a damaged file, or a format that has changed, can raise.
UNREADABLE = (OSError, sqlite3.Error, ValueError, TypeError, KeyError, AttributeError, RecursionError)
# Raise it when transcripts should be read again although the evidence has kept its keys.
READING = 2
# How the stamp of a transcript ends, unless it was read whole and gave a record.
IN_PART = " in part"  # some of it was left for a run with more time
BROKEN_OFF = " broken off"  # the next run goes on with it
WITHOUT_PROMPT = " without prompt"
EVENTS_BETWEEN_CHECKS = 50
MOST_BYTES_WHOLE = 40_000_000  # no hook has the time for more
AMPLE_SECONDS = 1.0
NEVER_OURS = -math.inf

# What is saved for each transcript: the cursor, the evidence, its version and the record's file name.
State = dict[str, Any]


class Captured(NamedTuple):
    paths: list[str]  # of the records that were written
    unchanged: list[str]
    problems: list[tuple[str, str]]


def find_transcripts(search: Search, deadline: float) -> Iterator[Transcript]:
    """Under a deadline each client gets its share of the time, and lists its newest first."""
    readers = list(dict.fromkeys(READERS.values()))
    for number, reader in enumerate(readers):
        now = time.monotonic()
        until = now + (deadline - now) / (len(readers) - number)
        for transcript in reader.find(search):
            yield transcript
            if time.monotonic() > until:
                break


def capture(
    ws: Workspace,
    transcripts: list[Transcript],
    roots: Roots,
    state: str,
    deadlines: Deadlines = NO_HURRY,
    own_session: str = "",
) -> Captured:
    """`state` is a folder of the private bank, for how far each transcript has been read."""
    known_path = os.path.join(state, "known.json")
    known = read_json(known_path)
    before = dict(known)
    by_key: dict[str, Transcript] = {}
    for transcript in transcripts:
        by_key.setdefault(derived_id(transcript.client, transcript.id), transcript)
    own_then_newest = sorted(by_key, key=lambda key: (by_key[key].id != own_session, -by_key[key].time))

    run = _Run(ws, roots, state, deadlines, own_session, total=len(by_key))
    for number, key in enumerate(own_then_newest):
        transcript = by_key[key]
        if time.monotonic() > run.deadline_for(transcript):
            break
        try:
            known[key] = run.visit(number, key, transcript, str(known.get(key, "")))
        except UNREADABLE as error:
            if isinstance(error, OSError) and str(error.filename).startswith(ws.private.root):
                raise
            run.captured.problems.append((transcript.path, getattr(error, "strerror", None) or str(error)))
    if known != before:
        save({known_path: json.dumps(known).encode()}, durable=False)
    return run.captured


def count_ours(ws: Workspace, transcripts: list[Transcript], roots: Roots, deadline: float) -> int:
    """How many took place in this project. Of each, only as much is read as names its folder."""
    ours_until = cache(lambda folder: _ours_until(ws, folder, roots))
    ours = set()
    for transcript in transcripts:
        if time.monotonic() > deadline:
            break
        folder = transcript.folder or READERS[transcript.client].folder_of(transcript)
        if folder and transcript.time < ours_until(folder):
            ours.add((transcript.client, transcript.id))
    return len(ours)


def evidence_version() -> str:
    """What was captured under another version is read again, if its transcript is still there."""
    return derived_id(str(READING), *sorted(no_evidence()))


def forgotten_path(ws: Workspace, key: str) -> str:
    """Not under `.local`, which anyone may delete."""
    return ws.private.path("forgotten", key)


class _Run:
    """One pass over the transcripts."""

    def __init__(
        self, ws: Workspace, roots: Roots, state: str, deadlines: Deadlines, own_session: str, total: int
    ) -> None:
        self.ws = ws
        self.held_until = roots
        self.roots = sorted(roots, key=len, reverse=True)  # a worktree may lie inside the main checkout
        self.state = state
        self.deadlines = deadlines
        self.hurried = deadlines != NO_HURRY
        self.own_session = own_session
        self.total = total
        self.version = evidence_version()
        self.captured = Captured(paths=[], unchanged=[], problems=[])
        self.has_read_newest = False
        self.ours_until: dict[str, float] = {}  # by working folder

    def deadline_for(self, transcript: Transcript) -> float:
        if transcript.id == self.own_session:
            return self.deadlines.own
        return self.deadlines.rest if self.has_read_newest else self.deadlines.newest

    def visit(self, number: int, key: str, transcript: Transcript, known: str) -> str:
        """Read what is new. `known` and the result hold its folder and last stamp, a line each."""
        reader = READERS[transcript.client]
        folder, _, stamp = known.partition("\n")
        folder = folder or transcript.folder or reader.folder_of(transcript)
        if not folder:
            if not self.hurried and _should_name_its_folder(reader, transcript):
                self.captured.problems.append((transcript.path, "it does not say which project it is from"))
        elif self._belongs(folder, transcript.time, was_ours=bool(stamp)):
            transcript = transcript._replace(folder=folder)
            if self._is_up_to_date(transcript, stamp):
                self.captured.unchanged.append(key)
            else:
                is_as_it_was = stamp.startswith(transcript.stamp)
                stamp = self._stamp(transcript) + self._read(number, key, transcript, is_as_it_was)
            if not self.hurried and stamp.endswith(WITHOUT_PROMPT) and has_lost_prompts(reader, transcript):
                self.captured.problems.append((transcript.path, NO_PROMPT))
        return f"{folder}\n{stamp}"

    def _belongs(self, folder: str, last_written: float, was_ours: bool) -> bool:
        if folder not in self.ours_until:
            self.ours_until[folder] = _ours_until(self.ws, folder, self.held_until)
        until = self.ours_until[folder]
        # A conversation can go on after its worktree has been removed.
        return last_written < until or (was_ours and until != NEVER_OURS)

    def _stamp(self, transcript: Transcript) -> str:
        return f"{transcript.stamp} {self.version}"

    def _is_up_to_date(self, transcript: Transcript, stamp: str) -> bool:
        current = self._stamp(transcript)
        if stamp == current + IN_PART:
            return self._may_glance(transcript)
        return stamp in (current, current + WITHOUT_PROMPT)

    def _may_glance(self, transcript: Transcript) -> bool:
        if self.hurried and transcript.id == self.own_session:
            return os.path.getsize(transcript.path) > MOST_BYTES_WHOLE
        return self.hurried

    def _read(self, number: int, key: str, transcript: Transcript, is_as_it_was: bool) -> str:
        """Bring one conversation's record up to date, and return the end of its stamp."""
        saved = read_json(self._state_path(key))
        if saved.get("forgotten") or os.path.exists(forgotten_path(self.ws, key)):
            save({forgotten_path(self.ws, key): b""})  # earlier releases marked it only in the state
            return ""
        glance = self._may_glance(transcript)
        if not self._can_resume(saved, glance):
            saved |= {"cursor": {}, "evidence": no_evidence(), "version": self.version}
        deadline = self.deadline_for(transcript)
        had_ample_time = deadline - time.monotonic() > AMPLE_SECONDS
        saved, reached_end = self._gather(number, transcript, saved, glance, deadline)
        if transcript.id != self.own_session and saved["evidence"]["asked"]:
            self.has_read_newest = True
        if reached_end:
            self._save(key, transcript, saved, saved["evidence"], is_as_it_was)
            if saved["cursor"].get("partial"):
                return IN_PART
            return "" if saved["evidence"]["asked"] else WITHOUT_PROMPT
        if "offset" not in saved["cursor"]:
            # This format is read whole or not at all, and another try helps only if it gets more time.
            return IN_PART if had_ample_time else BROKEN_OFF
        shown = None if glance else self._with_its_end(number, transcript, saved)
        self._save(key, transcript, saved, shown, is_as_it_was)
        return BROKEN_OFF

    def _with_its_end(self, number: int, transcript: Transcript, saved: State) -> Evidence | None:
        """Evidence for the record while the next run has yet to read the middle."""
        deadline = time.monotonic() + AMPLE_SECONDS
        glanced, reached_end = self._gather(number, transcript, json.loads(json.dumps(saved)), True, deadline)
        return glanced["evidence"] if reached_end else None

    def _gather(
        self, number: int, transcript: Transcript, saved: State, glance: bool, deadline: float
    ) -> tuple[State, bool]:
        """The state after reading on, and whether that reached the end of the transcript."""
        from memory_bank.history.gathering import Gatherer

        place = TimedCursor(saved["cursor"] | {"glance": glance}, deadline)
        evidence = saved["evidence"]
        gatherer = Gatherer(evidence, self.roots, transcript.folder, home_folder(self.ws.env))
        size = os.path.getsize(transcript.path) or 1
        skipped_before = evidence["skipped"]
        reached_end = True
        try:
            for count, event in enumerate(READERS[transcript.client].read(transcript, place), 1):
                gatherer.add(event, transcript.time)
                if count % EVENTS_BETWEEN_CHECKS == 0:
                    fraction = (number + place.get("offset", 0) / size) / self.total
                    self.ws.announce("Reading conversations", fraction)
                    if "offset" not in place and time.monotonic() > deadline:
                        raise OutOfTime
        except OutOfTime:
            reached_end = False
            place.pop("subagents", None)  # they are read ahead, and not all of their edits were told
        skipped = evidence["skipped"] - skipped_before
        if skipped > 0:
            self.captured.problems.append(
                (transcript.path, f"{skipped} damaged or oversized records were skipped")
            )
        return _scrubbed(saved | {"cursor": place}, gatherer.scrubbed), reached_end

    def _can_resume(self, saved: State, glance: bool) -> bool:
        place = saved.get("cursor")
        evidence = saved.get("evidence")
        if not isinstance(place, dict) or not isinstance(evidence, dict):
            return False
        if saved.get("version") != self.version or evidence.keys() != no_evidence().keys():
            return False
        # With time to spare, what was read only in part is read again whole.
        return glance or not place.get("partial")

    def _save(
        self, key: str, transcript: Transcript, saved: State, evidence: Evidence | None, is_as_it_was: bool
    ) -> None:
        """Save the state, and the record if there is evidence that goes up to the conversation's end."""
        from memory_bank.history import conversations

        changes: Changes = {}
        if evidence and evidence["asked"]:
            saved.setdefault("name", conversations.file_name(key, transcript, evidence))
            name = os.path.basename(saved["name"])
            path = self.ws.private.path("conversations", name)
            archived = self.ws.private.path("archive", "conversations", name)
            if is_as_it_was and os.path.exists(archived):
                path = archived
            else:
                changes[archived] = None
            changes[path] = conversations.as_record(key, transcript, evidence, self.roots)
            self.captured.paths.append(path)
        changes[self._state_path(key)] = json.dumps(saved).encode()
        save(changes, durable=False)

    def _state_path(self, key: str) -> str:
        return os.path.join(self.state, f"{key}.json")


def _should_name_its_folder(reader: Reader, transcript: Transcript) -> bool:
    if reader.FOLDER_IS_OPTIONAL:
        return has_unknown_records(transcript)
    return os.path.getsize(transcript.path) > 0


def _ours_until(ws: Workspace, folder: str, roots: Roots) -> float:
    real = os.path.normcase(os.path.realpath(folder.replace("\0", ""))) + os.sep
    around = [until for root, until in roots.items() if real.startswith(os.path.normcase(root) + os.sep)]
    until = max(around, default=NEVER_OURS)
    if until != STILL_OURS:
        return until
    env = {name: value for name, value in ws.env.items() if name != "MB_PATH"}
    try:
        there = locate(folder, env)
    except Refusal:
        return STILL_OURS
    # A project inside this one has a memory of its own. A worktree cut off by a move leads to none.
    is_cut_off = roots.get(there.project) == STILL_OURS
    return STILL_OURS if there.private == ws.private or is_cut_off or "MB_PATH" in ws.env else NEVER_OURS


def _scrubbed(value: Any, scrub: Callable[[str], str]) -> Any:
    """JSON with every string in it scrubbed."""
    if isinstance(value, dict):
        return {key: _scrubbed(item, scrub) for key, item in value.items()}
    if isinstance(value, list):
        return [_scrubbed(item, scrub) for item in value]
    return scrub(value) if isinstance(value, str) else value

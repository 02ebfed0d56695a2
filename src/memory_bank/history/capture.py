"""Finding a project's conversations in every client, and reading what is new in them."""

import json
import math
import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from memory_bank.bank.local import read_json
from memory_bank.bank.workspace import Workspace, locate
from memory_bank.base import git
from memory_bank.base.errors import Refusal
from memory_bank.base.files import Changes, save
from memory_bank.base.folders import home_folder
from memory_bank.base.names import derived_id
from memory_bank.history.events import Reader, Search, Transcript, listing
from memory_bank.history.readers import claude_code, cline, codebuddy, codex, cursor, opencode, pi, windsurf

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
}
# What a damaged file, or a format that has changed, can raise.
UNREADABLE = (OSError, sqlite3.Error, ValueError, TypeError, KeyError, AttributeError, RecursionError)
# Ends the stamp of a transcript that was read in a hurry, and not all of it.
IN_PART = " in part"
EVENTS_BETWEEN_CHECKS = 50


class Captured(NamedTuple):
    paths: list[str]  # of the records that were written
    unchanged: list[str]
    problems: list[tuple[str, str]]


def project_roots(ws: Workspace) -> list[str]:
    """The project's folder in each worktree."""
    if (checkout := git.find_checkout(ws.project)) is None:
        return [ws.project]
    tops = [checkout.top, checkout.main_top]
    for worktree in listing(os.path.join(checkout.common_dir, "worktrees")):
        git_file = git.first_line(os.path.join(worktree.path, "gitdir"))
        if os.path.isabs(git_file):
            tops.append(os.path.realpath(os.path.dirname(git_file)))
    below_top = ws.project[len(checkout.top) :]
    return list(dict.fromkeys(top + below_top for top in tops))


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
    ws: Workspace, transcripts: list[Transcript], roots: list[str], state: str, deadline: float
) -> Captured:
    """`state` is a folder of the private bank, for how far each transcript has been read."""
    known_path = os.path.join(state, "known.json")
    known = read_json(known_path)
    before = dict(known)
    by_key: dict[str, Transcript] = {}
    for transcript in transcripts:
        by_key.setdefault(derived_id(transcript.client, transcript.id), transcript)
    newest_first = sorted(by_key, key=lambda key: -by_key[key].time)

    run = _Run(ws, roots, state, deadline, total=len(by_key))
    for number, key in enumerate(newest_first):
        if time.monotonic() > deadline:
            break
        transcript = by_key[key]
        try:
            known[key] = run.visit(number, key, transcript, str(known.get(key, "")))
        except UNREADABLE as error:
            if isinstance(error, OSError) and str(error.filename).startswith(ws.private.root):
                raise
            run.captured.problems.append((transcript.path, getattr(error, "strerror", None) or str(error)))
    if known != before:
        save({known_path: json.dumps(known).encode()}, durable=False)
    return run.captured


class _Run:
    """One pass over the transcripts."""

    def __init__(self, ws: Workspace, roots: list[str], state: str, deadline: float, total: int) -> None:
        self.ws = ws
        self.roots = roots
        self.state = state
        self.deadline = deadline
        self.hurried = deadline != math.inf
        self.total = total
        self.captured = Captured(paths=[], unchanged=[], problems=[])
        self.is_ours: dict[str, bool] = {}  # by working folder

    def visit(self, number: int, key: str, transcript: Transcript, known: str) -> str:
        """Read what is new. `known` and the result hold its folder and last stamp, a line each."""
        reader = READERS[transcript.client]
        folder, _, stamp = known.partition("\n")
        folder = folder or transcript.folder or reader.folder_of(transcript)
        if not folder:
            if not self.hurried and os.path.getsize(transcript.path) and not reader.FOLDER_IS_OPTIONAL:
                self.captured.problems.append((transcript.path, "it does not say which project it is from"))
        elif self._belongs(folder):
            if stamp == transcript.stamp or (self.hurried and stamp == transcript.stamp + IN_PART):
                self.captured.unchanged.append(key)
            else:
                stamp = self._read(number, key, transcript._replace(folder=folder))
        return f"{folder}\n{stamp}"

    def _belongs(self, folder: str) -> bool:
        if folder not in self.is_ours:
            self.is_ours[folder] = _is_in_project(self.ws, folder, self.roots)
        return self.is_ours[folder]

    def _read(self, number: int, key: str, transcript: Transcript) -> str:
        """Bring one conversation's record up to date, and return the stamp that says how far that went."""
        from memory_bank.history.evidence import no_evidence
        from memory_bank.history.gathering import Gatherer

        saved = read_json(self._state_path(key))
        if saved.get("forgotten"):
            return transcript.stamp
        if not self._can_resume(saved):
            saved |= {"cursor": {}, "evidence": no_evidence()}
        place = saved["cursor"] | {"glance": self.hurried}
        evidence = saved["evidence"]
        gatherer = Gatherer(evidence, self.roots, transcript.folder, home_folder(self.ws.env))
        size = os.path.getsize(transcript.path) or 1
        skipped_before = evidence["skipped"]
        for count, event in enumerate(READERS[transcript.client].read(transcript, place), 1):
            gatherer.add(event, transcript.time)
            if count % EVENTS_BETWEEN_CHECKS == 0:
                self.ws.announce(
                    "Reading conversations", (number + place.get("offset", 0) / size) / self.total
                )
                if time.monotonic() > self.deadline:
                    place["partial"] = True
                    break
        skipped = evidence["skipped"] - skipped_before
        if skipped > 0:
            self.captured.problems.append(
                (transcript.path, f"{skipped} damaged or oversized records were skipped")
            )
        self._save(key, transcript, _scrubbed(saved | {"cursor": place}, gatherer.scrubbed))
        return transcript.stamp + IN_PART if place.get("partial") else transcript.stamp

    def _can_resume(self, saved: dict[str, Any]) -> bool:
        from memory_bank.history.evidence import no_evidence

        place = saved.get("cursor")
        evidence = saved.get("evidence")
        if not isinstance(place, dict) or not isinstance(evidence, dict):
            return False
        if evidence.keys() != no_evidence().keys():
            return False
        # With time to spare, what was read only in part is read again whole.
        return self.hurried or not place.get("partial")

    def _save(self, key: str, transcript: Transcript, saved: dict[str, Any]) -> None:
        from memory_bank.history import conversations

        evidence = saved["evidence"]
        changes: Changes = {}
        if evidence["asked"]:
            saved.setdefault("name", conversations.file_name(key, transcript, evidence))
            name = os.path.basename(saved["name"])
            path = self.ws.private.path("conversations", name)
            changes[path] = conversations.as_record(key, transcript, evidence, self.roots)
            changes[self.ws.private.path("archive", "conversations", name)] = None
            self.captured.paths.append(path)
        changes[self._state_path(key)] = json.dumps(saved).encode()
        save(changes, durable=False)

    def _state_path(self, key: str) -> str:
        return os.path.join(self.state, f"{key}.json")


def _is_in_project(ws: Workspace, folder: str, roots: list[str]) -> bool:
    real = os.path.normcase(os.path.realpath(folder.replace("\0", ""))) + os.sep
    if not any(real.startswith(os.path.normcase(root) + os.sep) for root in roots):
        return False
    env = {name: value for name, value in ws.env.items() if name != "MB_PATH"}
    try:
        there = locate(folder, env)
    except Refusal:
        return True
    # A project inside this one has a memory of its own.
    return there.private == ws.private or "MB_PATH" in ws.env


def _scrubbed(value: Any, scrub: Callable[[str], str]) -> Any:
    """JSON with every string in it scrubbed."""
    if isinstance(value, dict):
        return {key: _scrubbed(item, scrub) for key, item in value.items()}
    if isinstance(value, list):
        return [_scrubbed(item, scrub) for item in value]
    return scrub(value) if isinstance(value, str) else value

"""Finding a project's conversations in every client, and reading what is new in them."""

import json
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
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


class Captured(NamedTuple):
    paths: list[str]  # of the records that were written
    unchanged: list[str]
    problems: list[tuple[str, str]]


def project_roots(ws: Workspace) -> list[str]:
    """The project's folder in each worktree."""
    if (checkout := git.find_checkout(ws.project)) is None:
        return [ws.project]
    links = (
        git.first_line(os.path.join(each.path, "gitdir"))
        for each in listing(os.path.join(checkout.common_dir, "worktrees"))
    )
    tops = [
        checkout.top,
        checkout.main_top,
        *(os.path.realpath(os.path.dirname(each)) for each in links if os.path.isabs(each)),
    ]
    return list(dict.fromkeys(top + ws.project[len(checkout.top) :] for top in tops))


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
    before, done, hurried = dict(known), Captured([], [], []), deadline != float("inf")
    belongs = cache(lambda folder: _belongs(ws, folder, roots))
    newest: dict[str, Transcript] = {}
    for each in transcripts:
        newest.setdefault(derived_id(each.client, each.id), each)
    for number, (key, transcript) in enumerate(sorted(newest.items(), key=lambda each: -each[1].time)):
        if time.monotonic() > deadline:
            break
        folder, _, stamp = str(known.get(key, "")).partition("\n")
        try:
            folder = folder or transcript.folder or READERS[transcript.client].folder_of(transcript)
            if folder and belongs(folder):
                if stamp in (transcript.stamp, f"{transcript.stamp} in part" if hurried else None):
                    done.unchanged.append(key)
                    continue
                progress = (number / len(newest), 1 / len(newest))
                stamp = _read(
                    ws, key, transcript._replace(folder=folder), roots, state, deadline, done, progress
                )
            elif (
                not folder
                and not hurried
                and os.path.getsize(transcript.path)
                and transcript.client != "claude-code"
            ):
                done.problems.append((transcript.path, "it does not say which project it is from"))
            known[key] = f"{folder}\n{stamp}"
        except UNREADABLE as error:
            if isinstance(error, OSError) and str(error.filename).startswith(ws.private.root):
                raise
            done.problems.append((transcript.path, getattr(error, "strerror", None) or str(error)))
    if known != before:
        save({known_path: json.dumps(known).encode()}, durable=False)
    return done


def _belongs(ws: Workspace, folder: str, roots: list[str]) -> bool:
    real = os.path.normcase(os.path.realpath(folder.replace("\0", ""))) + os.sep
    if not any(real.startswith(os.path.normcase(root) + os.sep) for root in roots):
        return False
    with suppress(Refusal):  # a project inside this one has a memory of its own
        return (
            locate(folder, {key: ws.env[key] for key in ws.env if key != "MB_PATH"}).private == ws.private
            or "MB_PATH" in ws.env
        )
    return True


def _read(
    ws: Workspace,
    key: str,
    transcript: Transcript,
    roots: list[str],
    state: str,
    deadline: float,
    done: Captured,
    progress: tuple[float, float],
) -> str:
    """Bring one conversation's record up to date, and return the stamp that says how far that went."""
    from memory_bank.history import conversations
    from memory_bank.history.evidence import Gatherer, no_evidence

    state_path, hurried = os.path.join(state, f"{key}.json"), deadline != float("inf")
    saved: dict[str, Any] = read_json(state_path)
    if saved.get("forgotten"):
        return transcript.stamp
    place, evidence = saved.get("cursor"), saved.get("evidence")
    usable = (
        isinstance(place, dict) and isinstance(evidence, dict) and evidence.keys() == no_evidence().keys()
    )
    if not usable or (saved["cursor"].get("partial") and not hurried):
        saved |= {"cursor": {}, "evidence": no_evidence()}
    place, evidence = saved["cursor"] | {"glance": hurried}, saved["evidence"]
    gatherer = Gatherer(evidence, roots, transcript.folder, home_folder(ws.env))
    size, skipped = os.path.getsize(transcript.path) or 1, evidence["skipped"]
    for count, event in enumerate(READERS[transcript.client].read(transcript, place)):
        gatherer.add(event, transcript.time)
        if count % 50 == 49:
            ws.announce("Reading conversations", progress[0] + progress[1] * place.get("offset", 0) / size)
            if time.monotonic() > deadline:
                place["partial"] = True
                break
    if evidence["skipped"] > skipped:
        done.problems.append(
            (transcript.path, f"{evidence['skipped'] - skipped} damaged or oversized records were skipped")
        )
    saved = _scrubbed(saved | {"cursor": place}, gatherer.scrubbed)
    changes: Changes = {}
    if evidence["asked"]:
        name = saved.setdefault("name", conversations.file_name(key, transcript, evidence))
        path = ws.private.path("conversations", os.path.basename(name))
        changes[path] = conversations.as_record(key, transcript, saved["evidence"])
        changes[ws.private.path("archive", "conversations", os.path.basename(name))] = None
        done.paths.append(path)
    save(changes | {state_path: json.dumps(saved).encode()}, durable=False)
    return transcript.stamp + " in part" * bool(place.get("partial"))


def _scrubbed(value: Any, scrub: Any) -> Any:
    if isinstance(value, dict):
        return {key: _scrubbed(each, scrub) for key, each in value.items()}
    return (
        [_scrubbed(each, scrub) for each in value]
        if isinstance(value, list)
        else scrub(value)
        if isinstance(value, str)
        else value
    )

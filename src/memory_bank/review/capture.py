"""Keeping evidence from this project's conversations in the private bank."""

import json
import os
import time
from contextlib import suppress

from memory_bank.bank.local import local_folder, read_json, state_path, write_json
from memory_bank.bank.settings import Settings
from memory_bank.bank.workspace import Workspace
from memory_bank.base import dates, files
from memory_bank.base.errors import Refusal
from memory_bank.history import capture as history
from memory_bank.history.events import Search, Transcript, file_transcript, listing
from memory_bank.install.record import user_record

HURRIED_SECONDS = 0.4
RECENT_SECONDS = 14 * dates.DAY


def capture_recent(ws: Workspace, settings: Settings, *modes: str) -> list[str]:
    """For commands that capture in passing, in these modes: what fits in a moment, and never a failure."""
    if ws.project_bank and settings.auto_capture in modes:
        with suppress(OSError, Refusal):
            return capture(ws, time.time() - RECENT_SECONDS, HURRIED_SECONDS).paths
    return []


def search_for(ws: Workspace, roots: list[str], since: float, problems: list[tuple[str, str]]) -> Search:
    recorded: dict[str, list[str]] = {}
    with suppress(KeyError, TypeError):
        for target in user_record(ws).get("targets", ()):
            recorded.setdefault(target["client"], []).append(str(target["folders"].get("home", "")))
    return Search(ws.env, roots, since, recorded, lambda path, why: problems.append((path, why)))


def transcripts_of(ws: Workspace, search: Search, deadline: float = float("inf")) -> list[Transcript]:
    found = list(history.find_transcripts(search, deadline))
    for noted in listing(state_path(ws, "transcripts") or ""):
        note = read_json(noted.path)
        client = str(note.get("client"))
        if _is_known_only_by_hook(client):
            found += file_transcript(client, str(note.get("path")), str(note.get("id")), search, ws.project)
        else:
            with suppress(OSError):
                os.unlink(noted.path)
    return found


def _is_known_only_by_hook(client: str) -> bool:
    from memory_bank.install.adapters import adapter_named

    adapter = adapter_named(client)
    return adapter is not None and adapter.transcripts_by_hook


def capture(ws: Workspace, since: float = 0, seconds: float = float("inf")) -> history.Captured:
    started = time.monotonic()
    problems: list[tuple[str, str]] = []
    roots = history.project_roots(ws)
    # A worktree that is gone still had this project's conversations.
    roots_file = os.path.join(state_folder(ws), "roots.json")
    gone = [root for root in read_json(roots_file) if root not in roots and not os.path.exists(root)]
    roots = roots + gone
    found = transcripts_of(ws, search_for(ws, roots, since, problems), deadline=started + seconds / 2)
    if not found:
        return history.Captured([], [], problems)
    _open_private_bank(ws)
    if list(read_json(roots_file)) != roots:
        write_json(roots_file, dict.fromkeys(roots))
    done = history.capture(ws, found, roots, state_folder(ws), started + seconds)
    return done._replace(problems=problems + done.problems)


def state_folder(ws: Workspace) -> str:
    return ws.private.path(".local", "capture")


def _open_private_bank(ws: Workspace) -> None:
    from memory_bank.bank.scaffold import open_own_bank

    open_own_bank(ws, ws.private)
    local_folder(ws.private)


def forget_conversation(ws: Workspace, record_id: str) -> None:
    """Drop its evidence, and do not capture it again."""
    path = os.path.join(state_folder(ws), f"{record_id}.json")
    files.save({path: json.dumps({"forgotten": True}).encode()})

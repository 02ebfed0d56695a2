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
from memory_bank.history.hurry import NO_HURRY, Deadlines, in_passing
from memory_bank.history.roots import STILL_OURS, project_roots
from memory_bank.install.record import user_record

RECENT_SECONDS = 14 * dates.DAY


def capture_recent(ws: Workspace, settings: Settings, *modes: str, own_session: str = "") -> list[str]:
    """For commands that capture in passing, in these modes: what fits in a moment, and never a failure.

    The conversation that the client calls `own_session` is read first, and whole.
    """
    if ws.project_bank and settings.auto_capture in modes:
        with suppress(OSError, Refusal):
            deadlines = in_passing(has_own=bool(own_session))
            return capture(ws, time.time() - RECENT_SECONDS, deadlines, own_session).paths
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


def capture(
    ws: Workspace, since: float = 0, deadlines: Deadlines = NO_HURRY, own_session: str = ""
) -> history.Captured:
    problems: list[tuple[str, str]] = []
    roots_file = os.path.join(state_folder(ws), "roots.json")
    earlier = read_json(roots_file)
    roots = project_roots(ws, earlier)
    held_since = [root for root, until in roots.items() if until >= since]
    found = transcripts_of(ws, search_for(ws, held_since, since, problems), deadlines.finding)
    if found:
        _open_private_bank(ws)
    to_keep = {root: None if until == STILL_OURS else until for root, until in roots.items()}
    if to_keep != earlier and ws.private.exists():
        local_folder(ws.private)
        write_json(roots_file, to_keep)
    if not found:
        return history.Captured([], [], problems)
    done = history.capture(ws, found, roots, state_folder(ws), deadlines, own_session)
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
    files.save({path: json.dumps({"forgotten": True}).encode(), history.forgotten_path(ws, record_id): b""})

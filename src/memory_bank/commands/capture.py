"""`capture`: keep evidence from this project's conversations in every client, in the private bank."""

import json
import os
import time
from contextlib import suppress
from typing import TypedDict

from memory_bank.bank import dates, files
from memory_bank.bank.errors import Refusal
from memory_bank.bank.local import local_folder, read_json, state_path, write_json
from memory_bank.bank.markdown import counted
from memory_bank.bank.settings import Settings, load_settings
from memory_bank.bank.workspace import Workspace
from memory_bank.commands.result import Result
from memory_bank.history import capture as history
from memory_bank.history.events import Search, Transcript, file_transcript, listing
from memory_bank.install.record import user_record

HURRIED_SECONDS = 0.4
RECENT_SECONDS = 14 * dates.DAY


class Capture(TypedDict):
    captured: int
    unchanged: int
    path: str
    candidates: int
    problems: list[dict[str, str]]


def run(ws: Workspace) -> Result[Capture]:
    from memory_bank.commands.candidates import redraft

    ws.bank(None)
    if load_settings(ws).auto_capture == "off":
        raise Refusal("Capture is turned off (auto_capture, or MB_AUTO_CAPTURE). Set it to auto or strict.")
    done = capture(ws)
    data = Capture(
        captured=len(done.paths),
        unchanged=len(done.unchanged),
        path=ws.private.path("conversations"),
        candidates=redraft(ws),
        problems=[{"path": path, "message": message} for path, message in done.problems],
    )
    lines = [
        f"Captured {counted(data['captured'], 'conversation')} (private): {data['path']}"
        if done.paths
        else "Nothing new to capture."
    ]
    lines += [f"Could not read all of {path}: {message}." for path, message in done.problems[:10]]
    lines += [f"{counted(data['candidates'], 'candidate')} to review: `memory-bank reconcile`"] * bool(
        data["candidates"]
    )
    return Result(data, "\n".join(lines))


def capture_recent(ws: Workspace, settings: Settings, *modes: str) -> list[str]:
    """For commands that capture in passing, in these modes: what fits in a moment, and never a failure."""
    if ws.home and settings.auto_capture in modes:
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
    for note in map(read_json, (each.path for each in listing(state_path(ws, "transcripts") or ""))):
        if note.get("client") in history.READERS:
            found += file_transcript(
                note["client"], str(note.get("path")), str(note.get("id")), search, ws.project
            )
    return found


def capture(ws: Workspace, since: float = 0, seconds: float = float("inf")) -> history.Captured:
    started, roots, problems = time.monotonic(), history.project_roots(ws), list[tuple[str, str]]()
    # A worktree that is gone still had this project's conversations.
    roots_file = os.path.join(state_folder(ws), "roots.json")
    earlier = [each for each in read_json(roots_file) if each not in roots and not os.path.exists(each)]
    found = transcripts_of(ws, search_for(ws, roots + earlier, since, problems), started + seconds / 2)
    if not found:
        return history.Captured([], [], problems)
    _open_private_bank(ws)
    if list(read_json(roots_file)) != roots + earlier:
        write_json(roots_file, dict.fromkeys(roots + earlier))
    done = history.capture(ws, found, roots + earlier, state_folder(ws), started + seconds)
    return done._replace(problems=problems + done.problems)


def state_folder(ws: Workspace) -> str:
    return ws.private.path(".local", "capture")


def _open_private_bank(ws: Workspace) -> None:
    from memory_bank.bank.scaffold import open_own_bank

    open_own_bank(ws, ws.private)
    local_folder(ws.private)


def forget_conversation(ws: Workspace, record_id: str) -> None:
    """Drop its evidence, and do not capture it again."""
    files.save(
        {os.path.join(state_folder(ws), f"{record_id}.json"): json.dumps({"forgotten": True}).encode()}
    )

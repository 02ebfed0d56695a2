"""A person's leave for one change to a guarded file.

A waiver is JSON, so that no release indexes it or recalls it as advice.
"""

import json
import os
import time
from typing import NamedTuple

from memory_bank.bank.local import read_json, state_path, write_json
from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.base import git
from memory_bank.base.files import Changes
from memory_bank.base.names import random_id, slug

FOLDER = "waivers"
DELETED = "deleted"
AHEAD_STATE = "waived-ahead.json"
AHEAD_SECONDS = 3600
BINARY_PROBE_BYTES = 8000  # as in git


class Waiver(NamedTuple):
    file: str  # from the project's top
    content: str  # names no commit, so it outlives a squash or a rebase
    rules: list[str]
    why: str
    author: str
    created: str


def content_of(ws: Workspace, file: str) -> str:
    """A name for what the file holds now, the same whichever line ends a checkout gives it."""
    import hashlib

    path = os.path.join(ws.project, file)
    if os.path.islink(path):
        data = os.fsencode(os.readlink(path))
    elif os.path.isfile(path):
        with open(path, "rb") as opened:
            data = opened.read()
    elif git.checkout_at(path):
        return f"commit:{git.head_commit(path)}"
    else:
        return DELETED
    if b"\0" not in data[:BINARY_PROBE_BYTES]:
        data = data.replace(b"\r\n", b"\n")
    return f"sha256:{hashlib.sha256(data).hexdigest()}"


def bank_for_waivers(ws: Workspace, rule_bank: Bank) -> Bank:
    """Only a team's rule may be quoted in the team's bank."""
    return rule_bank if rule_bank.scope == "team" else ws.private


def waivers_in(bank: Bank) -> dict[str, Waiver]:
    """By their paths. One that cannot be read lets nothing through."""
    folder = bank.path(FOLDER)
    if not os.path.isdir(folder):
        return {}
    found = {}
    for name in sorted(os.listdir(folder)):
        path = os.path.join(folder, name)
        saved = read_json(path) if name.endswith(".json") and bank.contains(path) else {}
        if all(isinstance(saved.get(key), list if key == "rules" else str) for key in Waiver._fields):
            found[path] = Waiver(*(saved[key] for key in Waiver._fields))
    return found


def waiver_file(bank: Bank, waiver: Waiver) -> Changes:
    name = f"{waiver.created[:10]}_{slug(os.path.basename(waiver.file))}_{random_id()}.json"
    text = json.dumps(waiver._asdict(), ensure_ascii=False, indent=2) + "\n"
    return {bank.path(FOLDER, name): text.encode(errors="backslashreplace")}


def waive_ahead(ws: Workspace, files: list[str]) -> None:
    """On this machine only. The write itself ends it, since the content is then another."""
    state = state_path(ws, AHEAD_STATE)
    now = time.time()
    opened = {
        os.path.join(ws.project, file): {"content": content_of(ws, file), "time": now} for file in files
    }
    write_json(state, read_json(state) | opened)


def is_waived_ahead(ws: Workspace, file: str) -> bool:
    """Whether a person has let the next write to this file through."""
    leave = read_json(state_path(ws, AHEAD_STATE)).get(os.path.join(ws.project, file))
    if not isinstance(leave, dict) or not isinstance(leave.get("time"), float):
        return False
    return 0 <= time.time() - leave["time"] < AHEAD_SECONDS and leave.get("content") == content_of(ws, file)


def end_waivers_ahead(ws: Workspace, files: list[str]) -> None:
    state = state_path(ws, AHEAD_STATE)
    ended = {os.path.join(ws.project, file) for file in files}
    if opened := read_json(state):
        write_json(state, {path: leave for path, leave in opened.items() if path not in ended})

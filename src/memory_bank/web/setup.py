"""Each client's state and where its transcripts come from, and the setting that governs capture."""

import os
import time
from typing import NamedTuple

from memory_bank.bank.configfile import with_settings
from memory_bank.bank.findings import Finding
from memory_bank.bank.settings import CHOICES, load_settings
from memory_bank.bank.workspace import Workspace
from memory_bank.base import files
from memory_bank.base.errors import BadUsage
from memory_bank.base.folders import config_file, home_folder
from memory_bank.health.install import Client, check_install
from memory_bank.history.capture import find_transcripts, project_roots
from memory_bank.install.adapters import all_adapters, is_detected
from memory_bank.review.capture import search_for
from memory_bank.search import timeline
from memory_bank.search.reading import reading, recovering

LOOKING_SECONDS = 1


class ClientState(NamedTuple):
    title: str
    detected: bool
    installs: list[Client]
    source: str
    captured: int


class Setup(NamedTuple):
    clients: list[ClientState]
    findings: list[Finding]
    auto_capture: str


@recovering
def run(ws: Workspace) -> Setup:
    report, places = check_install(ws, run_hooks=False), dict[str, set[str]]()
    for each in find_transcripts(
        search_for(ws, project_roots(ws), 0, []), time.monotonic() + LOOKING_SECONDS
    ):
        places.setdefault(each.client, set()).add(os.path.dirname(each.path))
    with reading(ws) as db:
        captured = timeline.conversations_by_client(db)
    clients = [
        ClientState(
            adapter.title,
            is_detected(adapter, ws.env),
            [each for each in report.clients if each["name"] == name],
            os.path.commonpath(list(places[name])).replace(home_folder(ws.env), "~")
            if name in places
            else adapter.transcripts,
            captured.get(name, 0),
        )
        for name, adapter in all_adapters().items()
    ]
    return Setup(clients, report.findings, load_settings(ws).auto_capture)


def set_capture(ws: Workspace, mode: str) -> None:
    """In the user's own config: it is their conversations that are read."""
    if mode not in CHOICES["auto_capture"]:
        raise BadUsage(f"Choose from {', '.join(CHOICES['auto_capture'])}.")
    files.save(with_settings(config_file(ws.env), {"auto_capture": mode}))
    if (effective := load_settings(ws).auto_capture) != mode:
        ws.tell(f"Here it stays {effective}: the environment, .env or the bank's config.toml says so.")

"""Each client's state and where its transcripts come from, and the setting that governs capture."""

import os
import time
from typing import NamedTuple

from memory_bank.bank.configfile import with_settings
from memory_bank.bank.findings import Finding
from memory_bank.bank.settings import CHOICES, load_settings
from memory_bank.bank.wording import Translator
from memory_bank.bank.workspace import Workspace
from memory_bank.base import files
from memory_bank.base.errors import BadUsage
from memory_bank.base.folders import config_file, home_folder
from memory_bank.health.install import Client, check_install
from memory_bank.history.capture import find_transcripts
from memory_bank.history.roots import project_roots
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
    report = check_install(ws, run_hooks=False)
    folders = _transcript_folders(ws)
    with reading(ws) as db:
        captured = timeline.conversations_by_client(db)
    clients = [
        ClientState(
            title=adapter.title,
            detected=is_detected(adapter, ws.env),
            installs=[client for client in report.clients if client["name"] == name],
            source=folders.get(name, adapter.transcripts),
            captured=captured.get(name, 0),
        )
        for name, adapter in all_adapters().items()
    ]
    return Setup(clients, report.findings, load_settings(ws).auto_capture)


def _transcript_folders(ws: Workspace) -> dict[str, str]:
    """For each client that has transcripts of this project, the folder that holds them all."""
    search = search_for(ws, list(project_roots(ws)), 0, [])
    by_client: dict[str, list[str]] = {}
    for transcript in find_transcripts(search, time.monotonic() + LOOKING_SECONDS):
        by_client.setdefault(transcript.client, []).append(os.path.dirname(transcript.path))
    home = home_folder(ws.env)
    return {client: os.path.commonpath(folders).replace(home, "~") for client, folders in by_client.items()}


def set_capture(ws: Workspace, mode: str, _: Translator) -> None:
    """In the user's own config: it is their conversations that are read."""
    if mode not in CHOICES["auto_capture"]:
        raise BadUsage(_("Choose from {modes}.", modes=", ".join(CHOICES["auto_capture"])))
    files.save(with_settings(config_file(ws.env), {"auto_capture": mode}))
    effective = load_settings(ws).auto_capture
    if effective != mode:
        ws.tell(
            _(
                "Here it stays {mode}: the environment, .env or the bank's config.toml says so.",
                mode=effective,
            )
        )

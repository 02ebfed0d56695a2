"""What makes a client skip our hooks or rules without a word."""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from memory_bank.bank.findings import Finding
from memory_bank.base.documents import dig
from memory_bank.base.errors import Refusal
from memory_bank.base.files import read_text
from memory_bank.base.markdown import size
from memory_bank.install import edit_markdown, edit_toml, jsonc
from memory_bank.install.adapters import Adapter, all_adapters, resolve_folders
from memory_bank.install.ledger import Ledger, Site
from memory_bank.install.pieces import Piece, hook_path

# The engine reports a file that cannot be read or parsed.
UNREADABLE = (jsonc.Unreadable, Refusal, OSError)


def find_disablers(site: Site, ledger: Ledger, pieces: list[Piece]) -> Iterator[Finding]:
    for target in ledger.targets:
        adapter = all_adapters()[target.client]
        folders = (target.folders if site.scope == "user" else resolve_folders(adapter, site.env)) | {
            "project": site.project
        }
        yield from _switched_off(adapter, folders)
        for piece in (each for each in pieces if each.client == adapter.name and each.kind == "hook"):
            with suppress(*UNREADABLE):
                yield from _voided(adapter, piece)
                if "trust" in piece.part:
                    yield from _untrusted(site, piece, piece.part["trust"].format(**folders))
    for piece in pieces:
        with suppress(*UNREADABLE):
            if limit := piece.part.get("limit"):
                yield from _past_limit(piece.path, limit)


def _settings(path: str) -> Any:
    with suppress(*UNREADABLE):
        return (edit_toml if path.endswith(".toml") else jsonc).loads(read_text(path))
    return None


def _switched_off(adapter: Adapter, folders: dict[str, str]) -> Iterator[Finding]:
    for switch in adapter.switches:
        for path in (os.path.normpath(each.format(**folders)) for each in switch["paths"]):
            if dig(_settings(path), *switch["keys"]) is switch["off"]:
                setting = f"{'.'.join(switch['keys'])} is {str(switch['off']).lower()}"
                message = (
                    f"{setting}, so {adapter.title} runs no hook and gets no brief. Remove that setting."
                )
                yield Finding("hooks-disabled", "warning", path, message)


def _voided(adapter: Adapter, piece: Piece) -> Iterator[Finding]:
    text, ignored = read_text(piece.path), f"so {adapter.title} ignores the whole file"
    settings = jsonc.loads(text) or {}
    try:
        if text and piece.part.get("strict"):
            json.loads(text)
    except json.JSONDecodeError as error:
        message = f"It has a comment or a trailing comma, {ignored}. Make it plain JSON."
        yield Finding("config-ignored", "error", piece.path, message, error.lineno)
    for key in (each for each in settings if each not in piece.part.get("only_keys", settings)):
        yield Finding(
            "config-ignored", "error", piece.path, f"It has the key {key}, {ignored}. Remove the key."
        )


def _untrusted(site: Site, piece: Piece, config: str) -> Iterator[Finding]:
    """Codex keeps a hash of each hook's definition under the hook's place in its file."""
    text, settings = read_text(piece.path), _settings(config)
    if site.scope == "project" and dig(settings, "projects", site.project, "trust_level") != "trusted":
        message = (
            "Codex does not trust this folder, so it skips the project's hooks. Start it here and accept."
        )
        yield Finding("hooks-untrusted", "warning", piece.path, message)
        return
    place = hook_path(text, piece) or []
    if len(place) < 5:
        return
    group = jsonc.loads(text)["hooks"][place[1]][place[2]]
    event = re.sub(r"\B([A-Z])", r"_\1", piece.keys[1]).lower()
    handler = {"async": False, "timeout": 600} | group["hooks"][place[4]]
    identity = {"event_name": event, **group, "hooks": [handler]}
    written = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    states = (
        dig(settings, "hooks", "state", f"{path}:{event}:{place[2]}:{place[4]}")
        for path in (piece.path, os.path.realpath(piece.path))
    )
    state = next(filter(None, states), None)
    trusted = dig(state, "trusted_hash") == f"sha256:{hashlib.sha256(written.encode()).hexdigest()}"
    if not trusted or dig(state, "enabled") is False:
        message = "Codex skips our hooks until you trust them. Type /hooks in Codex and accept them."
        yield Finding("hooks-untrusted", "warning", piece.path, message)


def _past_limit(path: str, limit: int) -> Iterator[Finding]:
    text = read_text(path)
    start, end = edit_markdown.span(text) or (0, 0)
    if size(text[:end]) > limit:
        message = (
            f"Our block is past the {limit:,} bytes that the client reads. Move it to the top of the file."
        )
        yield Finding("block-past-limit", "warning", path, message, text.count("\n", 0, start) + 1)

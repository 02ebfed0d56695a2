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
from memory_bank.base.files import read_text
from memory_bank.base.markdown import size
from memory_bank.install import edit_markdown, edit_toml, jsonc
from memory_bank.install.adapter_format import Adapter, Part
from memory_bank.install.adapters import all_adapters, resolve_folders
from memory_bank.install.ledger import Ledger, Site, Target
from memory_bank.install.pieces import FILE_FAULTS, Piece, hook_path


def find_disablers(site: Site, ledger: Ledger, pieces: list[Piece]) -> Iterator[Finding]:
    for target in ledger.targets:
        for finding in _hook_disablers(site, target, pieces):
            yield finding._replace(client=target.client)
    for piece in pieces:
        if piece.part and piece.part.limit:
            with suppress(*FILE_FAULTS):
                yield from _past_limit(piece.path, piece.part.limit)


def _hook_disablers(site: Site, target: Target, pieces: list[Piece]) -> Iterator[Finding]:
    adapter = all_adapters()[target.client]
    # The user's own settings bear on a project's hooks too.
    user_folders = target.folders if site.scope == "user" else resolve_folders(adapter, site.env)
    folders = user_folders | {"project": site.project}
    yield from _switched_off(adapter, folders)
    for path, (part, hooks) in _hook_files(adapter.name, pieces).items():
        with suppress(*FILE_FAULTS):
            yield from _ignored(adapter, part, path)
            if part.trust:
                yield from _untrusted(site, adapter, hooks, part.trust.format(**folders))


def _hook_files(client: str, pieces: list[Piece]) -> dict[str, tuple[Part, list[Piece]]]:
    by_path: dict[str, tuple[Part, list[Piece]]] = {}
    for piece in pieces:
        if piece.client == client and piece.kind == "hook" and piece.part:
            _, hooks = by_path.setdefault(piece.path, (piece.part, []))
            hooks.append(piece)
    return by_path


def new_hooks_to_trust(client: str, pieces: list[Piece]) -> list[str]:
    """Before an upgrade is written: the events that it adds beside hooks of ours, where each needs trust."""
    events = []
    for path, (part, hooks) in _hook_files(client, pieces).items():
        with suppress(*FILE_FAULTS):
            text = read_text(path)
            missing = [hook.client_event for hook in hooks if not hook_path(text, hook)]
            if part.trust and len(missing) < len(hooks):
                events += missing
    return events


def client_settings(path: str) -> Any:
    loads = edit_toml.loads if path.endswith(".toml") else jsonc.loads
    try:
        return loads(read_text(path))
    except FILE_FAULTS:
        return None


def _switched_off(adapter: Adapter, folders: dict[str, str]) -> Iterator[Finding]:
    for switch in adapter.switches:
        setting = f"{'.'.join(switch.keys)} is {str(switch.off).lower()}"
        message = f"{setting}, so {adapter.title} runs no hook and gets no brief. Remove that setting."
        for written in switch.paths:
            path = os.path.normpath(written.format(**folders))
            if dig(client_settings(path), *switch.keys) is switch.off:
                yield Finding("hooks-disabled", "warning", path, message)


def _ignored(adapter: Adapter, part: Part, path: str) -> Iterator[Finding]:
    text = read_text(path)
    settings = jsonc.loads(text) or {}
    result = f"so {adapter.title} ignores the whole file"
    if text and part.strict:
        try:
            json.loads(text)
        except json.JSONDecodeError as error:
            message = f"It has a comment or a trailing comma, {result}. Make it plain JSON."
            yield Finding("config-ignored", "error", path, message, line=error.lineno)
    if part.only_keys:
        for key in settings:
            if key not in part.only_keys:
                message = f"It has the key {key}, {result}. Remove the key."
                yield Finding("config-ignored", "error", path, message)


def _untrusted(site: Site, adapter: Adapter, hooks: list[Piece], config_path: str) -> Iterator[Finding]:
    path = hooks[0].path
    text = read_text(path)
    settings = client_settings(config_path)
    title = adapter.title
    present = [hook for hook in hooks if hook_path(text, hook)]
    waiting = [hook.client_event for hook in present if _awaits_trust(text, hook, settings)]
    if not present:
        return
    if site.scope == "project" and dig(settings, "projects", site.project, "trust_level") != "trusted":
        message = (
            f"{title} does not trust this folder, so it skips the project's hooks. Start it here and accept."
        )
    elif not waiting:
        return
    elif len(waiting) == len(present):
        message = f"{title} skips our hooks until you trust them. Type /hooks in {title} and accept them."
    else:
        message = (
            f"{title} runs our other hooks, but skips {' and '.join(waiting)}: a new or changed hook "
            f"needs your trust. Type /hooks in {title} and accept it."
        )
    yield Finding("hooks-untrusted", "warning", path, message)


def _awaits_trust(text: str, piece: Piece, settings: Any) -> bool:
    """Codex keeps a hash of each hook's definition under the hook's place in its file."""
    place = hook_path(text, piece) or []
    if len(place) < 5:  # the hook is missing, or in no group
        return False
    _, client_event, group_index, _, handler_index = place
    group = jsonc.loads(text)["hooks"][client_event][group_index]
    event = re.sub(r"\B([A-Z])", r"_\1", piece.client_event).lower()
    handler = {"async": False, "timeout": 600} | group["hooks"][handler_index]
    definition = {"event_name": event, **group, "hooks": [handler]}
    written = json.dumps(definition, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    wanted_hash = f"sha256:{hashlib.sha256(written.encode()).hexdigest()}"
    for path in (piece.path, os.path.realpath(piece.path)):
        if state := dig(settings, "hooks", "state", f"{path}:{event}:{group_index}:{handler_index}"):
            return dig(state, "trusted_hash") != wanted_hash or dig(state, "enabled") is False
    return True


def _past_limit(path: str, limit: int) -> Iterator[Finding]:
    text = read_text(path)
    start, end = edit_markdown.span(text) or (0, 0)
    if size(text[:end]) > limit:
        message = (
            f"Our block is past the {limit:,} bytes that the client reads. Move it to the top of the file."
        )
        yield Finding("block-past-limit", "warning", path, message, line=text.count("\n", 0, start) + 1)

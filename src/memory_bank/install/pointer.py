"""Where a project's pointer to the rules goes, so that each client reads it once and no file is hidden."""

import os
import re

from memory_bank.base.files import read_text
from memory_bank.install import texts
from memory_bank.install.adapters import Adapter, all_adapters
from memory_bank.install.wanted import Scene, instruction

SHARED = "AGENTS.md"
# Some clients read these only while there is no AGENTS.md, so creating one would hide them.
FALLBACKS = ("CLAUDE.md", "CONTEXT.md")


def place_pointer(scene: Scene) -> None:
    adapters = [all_adapters()[name] for name in scene.ledger.clients]
    shared = next((name for name in (SHARED, *FALLBACKS) if scene.is_users(scene.path(name))), SHARED)
    # Clients with a rules folder of their own need no edit of the user's files.
    blocks = (
        [shared]
        if any(not each.own_pointer and _loads(scene, each, shared) == shared for each in adapters)
        else []
    )
    for adapter in adapters:
        loaded = _loads(scene, adapter, shared if blocks else "")
        if loaded and any(_includes(scene, loaded, name) for name in blocks):
            continue
        if adapter.own_pointer:
            piece = instruction(
                scene.path(adapter.own_pointer["path"]), texts.pointer_text(), adapter.own_pointer
            )
            scene.wanted.pieces.append(piece._replace(client=adapter.name))
        elif loaded:
            blocks.append(loaded)
        else:
            scene.wanted.remarks.append(
                f"{adapter.title} gets the rules from its hook alone: a new {SHARED} would hide {shared}."
            )
    for name in blocks:
        limits = [each.reads_bytes for each in adapters if each.reads_bytes and name in each.reads]
        part = {"block": True, "limit": min(limits, default=0)}
        scene.wanted.pieces.append(instruction(scene.path(name), texts.pointer_text(), part))


def _loads(scene: Scene, adapter: Adapter, about_to_exist: str) -> str:
    return next(
        (name for name in adapter.reads if name == about_to_exist or scene.is_users(scene.path(name))), ""
    )


def _includes(scene: Scene, loaded: str, name: str) -> bool:
    """Whether loading one file brings the other: it is that file, a link to it, or imports it."""
    same = os.path.realpath(scene.path(loaded)) == os.path.realpath(scene.path(name))
    return same or bool(re.search(rf"(?<!\S)@(\.\.?/)?{re.escape(name)}", read_text(scene.path(loaded))))

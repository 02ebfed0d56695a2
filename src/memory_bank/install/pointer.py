"""Where a project's pointer to the rules goes, so that each client reads it once and no file is hidden."""

import os
import re

from memory_bank.base.files import read_text
from memory_bank.install import texts
from memory_bank.install.adapter_format import Adapter, Part
from memory_bank.install.adapters import all_adapters
from memory_bank.install.parts import instruction
from memory_bank.install.scene import Scene

SHARED = "AGENTS.md"
# Some clients read these only while there is no AGENTS.md, so creating one would hide them.
FALLBACKS = ("CLAUDE.md", "CONTEXT.md")


def place_pointer(scene: Scene) -> None:
    adapters = [all_adapters()[name] for name in scene.ledger.clients]
    shared = next((name for name in (SHARED, *FALLBACKS) if scene.is_users(scene.path(name))), SHARED)
    with_block: list[str] = []
    # Clients with a rules folder of their own need no edit of the user's files.
    if any(not adapter.own_pointer and _loads(scene, adapter, shared) == shared for adapter in adapters):
        with_block.append(shared)
    for adapter in adapters:
        loaded = _loads(scene, adapter, about_to_exist=shared if with_block else "")
        if loaded and any(_includes(scene, loaded, name) for name in with_block):
            continue
        if adapter.own_pointer:
            part = Part("pointer", path=adapter.own_pointer.path, header=adapter.own_pointer.header)
            _add(scene, part, adapter.name)
        elif loaded:
            with_block.append(loaded)
        else:
            scene.wanted.remarks.append(
                f"{adapter.title} gets the rules from its hook alone: a new {SHARED} would hide {shared}."
            )
    for name in with_block:
        limits = [
            adapter.reads_bytes for adapter in adapters if adapter.reads_bytes and name in adapter.reads
        ]
        _add(scene, Part("pointer", path=name, block=True, limit=min(limits, default=0)))


def _add(scene: Scene, part: Part, client: str = "") -> None:
    piece = instruction(scene.path(part.path), texts.pointer_text(), part)
    scene.wanted.pieces.append(piece._replace(client=client))


def _loads(scene: Scene, adapter: Adapter, about_to_exist: str) -> str:
    """The one file at the top of the project that the client will load, or nothing."""
    for name in adapter.reads:
        if name == about_to_exist or scene.is_users(scene.path(name)):
            return name
    return ""


def _includes(scene: Scene, loaded: str, name: str) -> bool:
    """Whether loading one file brings the other: it is that file, a link to it, or imports it."""
    if os.path.realpath(scene.path(loaded)) == os.path.realpath(scene.path(name)):
        return True
    return bool(re.search(rf"(?<!\S)@(\.\.?/)?{re.escape(name)}", read_text(scene.path(loaded))))

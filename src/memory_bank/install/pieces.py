"""The kinds of thing that we put in a file. Each can be read, written and removed."""

import hashlib
import json
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from memory_bank.base.errors import Refusal
from memory_bank.base.files import read_text
from memory_bank.base.markdown import plain_newlines
from memory_bank.install import edit_json, edit_markdown, edit_toml, jsonc
from memory_bank.install.adapter_format import Part
from memory_bank.install.edit_json import Layout
from memory_bank.install.launcher import is_hook_command

# A file that cannot be read, parsed or written. The engine reports it, and goes on with the others.
FILE_FAULTS = (jsonc.Unreadable, Refusal, OSError)


class Piece(NamedTuple):
    kind: str  # one of EDITORS, or a git hook
    path: str
    keys: tuple[str, ...] = ()  # its place in the file; with the kind, its identity
    value: Any = None
    client: str = ""
    entry: Any = None  # for a hook, the whole list item that holds the command
    seed: str = ""  # what a new file starts with
    executable: bool = False
    part: Part | None = None  # what the adapter says about it, for `doctor`
    client_event: str = ""  # for a hook, the client's name for its event


class Editor(NamedTuple):
    read: Callable[[str, Piece], Any]  # None if the piece is not there
    write: Callable[[str, Piece, Layout], str]
    remove: Callable[[str, Piece, Layout], str]


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def _list_at(text: str, keys: Sequence[str]) -> list[Any]:
    node = jsonc.find(jsonc.parse(text), keys)
    return node.value if node and isinstance(node.value, list) else []


def _item_path(text: str, piece: Piece) -> list[str | int] | None:
    """An item's last key is its own text."""
    *keys, item = piece.keys
    items = _list_at(text, keys)
    return [*keys, items.index(item)] if item in items else None


def hook_path(text: str, piece: Piece) -> list[str | int] | None:
    """Where our handler is: found by its command, since a client may reformat or regroup its config."""
    for index, item in enumerate(_list_at(text, piece.keys)):
        group = item.get("hooks") if isinstance(item, dict) else None
        if isinstance(group, list):
            for position, handler in enumerate(group):
                if _is_our_handler(handler):
                    return [*piece.keys, index, "hooks", position]
        elif _is_our_handler(item):
            return [*piece.keys, index]
    return None


def _is_our_handler(handler: object) -> bool:
    return isinstance(handler, dict) and is_hook_command(handler.get("command"))


def _value_at(text: str, path: edit_json.Path | None) -> Any:
    node = jsonc.find(jsonc.parse(text), path) if path else None
    return node.value if node else None


def _read_hook(text: str, piece: Piece) -> Any:
    handler = _value_at(text, hook_path(text, piece))
    return handler["command"] if handler else None


def _write_hook(text: str, piece: Piece, layout: Layout) -> str:
    if path := hook_path(text, piece):
        return edit_json.replace(text, [*path, "command"], piece.value)
    # Always last: Codex untrusts every hook that a new one is put in front of.
    return edit_json.append(text, piece.keys, None, piece.entry, layout)


def _remove_hook(text: str, piece: Piece, layout: Layout) -> str:
    path = hook_path(text, piece) or []
    alone_in_group = len(path) > len(piece.keys) + 1 and len(_value_at(text, path[:-1])) == 1
    return edit_json.delete(text, path[:-2] if alone_in_group else path, layout)


def _write_key(text: str, piece: Piece, layout: Layout) -> str:
    if jsonc.find(jsonc.parse(text), piece.keys):
        return edit_json.replace(text, piece.keys, piece.value)
    return edit_json.append(text, piece.keys[:-1], piece.keys[-1], piece.value, layout)


EDITORS = {
    "file": Editor(
        # Line ends do not count as a change: git converts them in a Windows checkout.
        read=lambda text, piece: plain_newlines(text) or None,
        write=lambda text, piece, layout: piece.value,
        remove=lambda text, piece, layout: "",
    ),
    "block": Editor(
        read=lambda text, piece: edit_markdown.read(text),
        write=lambda text, piece, layout: edit_markdown.write(text, piece.value, layout),
        remove=lambda text, piece, layout: edit_markdown.remove(text, layout),
    ),
    "item": Editor(
        read=lambda text, piece: _value_at(text, _item_path(text, piece)),
        write=lambda text, piece, layout: edit_json.append(text, piece.keys[:-1], None, piece.value, layout),
        remove=lambda text, piece, layout: edit_json.delete(text, _item_path(text, piece) or [], layout),
    ),
    "hook": Editor(read=_read_hook, write=_write_hook, remove=_remove_hook),
    "key": Editor(
        read=lambda text, piece: _value_at(text, piece.keys),
        write=_write_key,
        remove=lambda text, piece, layout: edit_json.delete(text, piece.keys, layout),
    ),
    "table": Editor(
        read=lambda text, piece: edit_toml.read(text, piece.keys),
        write=lambda text, piece, layout: edit_toml.write(text, piece.keys, piece.value, layout),
        remove=lambda text, piece, layout: edit_toml.remove(text, piece.keys, layout),
    ),
}


def is_in_place(piece: Piece) -> bool:
    try:
        return EDITORS[piece.kind].read(read_text(piece.path), piece) is not None
    except FILE_FAULTS:
        return False


def same_text(first: str, second: str) -> bool:
    return re.sub(r"\s", "", first) == re.sub(r"\s", "", second)

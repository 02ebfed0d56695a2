"""One table of ours in someone else's TOML file."""

import tomllib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from memory_bank.base.documents import dig
from memory_bank.base.markdown import newline_of
from memory_bank.install.edit_json import Layout
from memory_bank.install.jsonc import Unreadable
from memory_bank.install.line_breaks import blank_line_after, rejoined, spellings


def loads(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"it is not valid TOML: {error}") from None


def read(text: str, keys: Sequence[str]) -> Any:
    return dig(loads(text), *keys)


def write(text: str, keys: Sequence[str], table: Mapping[str, Any], layout: Layout) -> str:
    """Append the table. A header of its own is right whichever table the file ends in."""
    import tomlkit

    if read(text, keys) is not None:
        text = remove(text, keys, layout)
    written = f"[{'.'.join(keys)}]\n{tomlkit.dumps(table)}"
    added = blank_line_after(text) + written.replace("\n", newline_of(text))
    try:
        loads(text + added)
    except Unreadable:
        raise Unreadable(
            f"{keys[0]} is written inline, so nothing can be added to it; make it a table"
        ) from None
    layout[".".join(keys)] = added
    return text + added


def remove(text: str, keys: Sequence[str], layout: Layout) -> str:
    """Cut out what was appended. If a client has rewritten the file since, find the table by its key."""
    import tomlkit

    added = layout.pop(".".join(keys), None) or ""
    rest = _without(loads(text), keys)
    for written in spellings(added):
        if not written or written not in text:
            continue
        head, _, tail = text.rpartition(written)
        cut = rejoined(head, tail, newline_of(text))
        with suppress(Unreadable):
            if _without(loads(cut), keys) == rest and read(cut, keys) is None:
                return cut
    document: Any = tomlkit.parse(text)
    parent = document
    for key in keys[:-1]:
        parent = parent[key]
    del parent[keys[-1]]
    cut = tomlkit.dumps(document)
    if _without(loads(cut), keys) != rest:
        raise Unreadable(f"[{'.'.join(keys)}] cannot be removed safely; delete it by hand")
    return cut


def _without(table: dict[str, Any], keys: Sequence[str]) -> str:
    """Everything else that the file says, in a form in which NaN equals NaN."""

    def pruned(inner: dict[str, Any], path: Sequence[str]) -> dict[str, Any]:
        below = pruned(inner.get(path[0], {}), path[1:]) if path[1:] else None
        return dict(sorted({**inner, path[0]: below or None}.items()))

    return repr(pruned(table, keys))

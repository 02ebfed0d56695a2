"""Telling from the environment which client's agent runs a command.

Everyday verbs ask, and parsing every adapter costs them two starts of Python. So only the `shell` line of
each is read, and a test checks that this agrees with the whole file.
"""

import os
import re
from functools import cache

from memory_bank.base.folders import Environment
from memory_bank.base.light_typing import Any, NamedTuple
from memory_bank.base.plain_toml import parse_toml
from memory_bank.package import data_path, data_text


class ClientShell(NamedTuple):
    """An adapter's `shell`, with the name and order of its client."""

    client: str
    order: int
    variable: str
    rank: int
    session_variable: str = ""


@cache
def all_shells() -> list[ClientShell]:
    """In the adapters' order."""
    shells = []
    for file_name in os.listdir(data_path("adapters")):
        client, suffix = os.path.splitext(file_name)
        text = data_text("adapters", file_name) if suffix == ".toml" else ""
        order = re.search(r"\n(order = .*)", text)
        shell = re.search(r"\nshell = \{ (.*) \}", text)
        if order and shell:
            keys: dict[str, Any] = parse_toml("\n".join([order[1], *shell[1].split(", ")]))
            shells.append(ClientShell(client, **keys))
    return sorted(shells, key=lambda shell: shell.order)


def client_in(env: Environment) -> str:
    """The client whose agent's shell this is, or nothing."""
    ranks = {shell.client: shell.rank for shell in all_shells() if env.get(shell.variable)}
    return min(ranks, key=lambda name: ranks[name], default="")

"""A client's sandbox that keeps the everyday verbs from saving."""

import os
from collections.abc import Iterator, Sequence
from typing import Any

from memory_bank.bank.findings import Finding
from memory_bank.base.documents import dig
from memory_bank.base.files import is_inside
from memory_bank.base.folders import data_folder, home_folder
from memory_bank.install.adapters import all_adapters, resolve_folders
from memory_bank.install.disablers import client_settings
from memory_bank.install.launcher import PROGRAM
from memory_bank.install.ledger import Site, Target


def find_closed_sandbox(site: Site, target: Target, team_bank: str | None) -> Iterator[Finding]:
    adapter = all_adapters()[target.client]
    sandbox = adapter.sandbox
    if sandbox is None:
        return
    folders = resolve_folders(adapter, site.env) | target.folders | {"project": site.project}
    paths = [os.path.normpath(written.format(**folders)) for written in sandbox.paths]
    settings = {path: client_settings(path) for path in paths}
    deciding = [path for path in paths if dig(settings[path], *sandbox.enabled) is not None]
    if not deciding or dig(settings[deciding[-1]], *sandbox.enabled) is not True:
        return
    if any(command.startswith(PROGRAM) for command in _listed(settings, sandbox.excluded)):
        return
    writable = [_folder(site, written) for written in _listed(settings, sandbox.writable)]
    needed = [folder for folder in (team_bank, data_folder(site.env)) if folder]
    closed = [folder for folder in needed if not any(is_inside(folder, top) for top in writable)]
    if closed:
        message = (
            f"{adapter.title}'s sandbox is on, so saving fails from a subfolder or with --private. "
            f"Add {' and '.join(closed)} to {'.'.join(sandbox.writable)} in {paths[-1]}."
        )
        yield Finding("sandbox-read-only", "warning", deciding[-1], message, client=adapter.name)


def _listed(settings: dict[str, Any], keys: Sequence[str]) -> list[str]:
    """The lists of all the files add up."""
    lists = [dig(content, *keys) for content in settings.values()]
    return [item for items in lists if isinstance(items, list) for item in items if isinstance(item, str)]


def _folder(site: Site, written: str) -> str:
    if written.startswith("~"):
        return home_folder(site.env) + written[1:]
    return os.path.join(site.project, written)

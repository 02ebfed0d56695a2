"""Clients that have this repository as a plugin. They install it themselves, so we hold no record."""

from collections.abc import Iterator

from memory_bank.bank.findings import Finding
from memory_bank.base.documents import dig
from memory_bank.base.folders import Environment
from memory_bank.install.adapter_format import Adapter
from memory_bank.install.adapters import all_adapters, resolve_folders
from memory_bank.install.disablers import client_settings


def find_plugins(project: str, env: Environment) -> Iterator[Finding]:
    for adapter in all_adapters().values():
        if _has_plugin(adapter, project, env):
            message = f"{adapter.title} has the memory-bank plugin, whose hooks are not checked here."
            yield Finding("plugin", "info", "", message, client=adapter.name)


def _has_plugin(adapter: Adapter, project: str, env: Environment) -> bool:
    sign = adapter.plugin_sign
    if sign is None:
        return False
    folders = resolve_folders(adapter, env) | {"project": project}
    for path in reversed(sign.paths):
        setting = dig(client_settings(path.format(**folders)), *sign.keys)
        if setting is not None:
            return bool(setting)
    return False

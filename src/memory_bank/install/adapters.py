"""Clients, as described by their files in adapters/.

Everyday verbs and hooks ask about clients too, so what only `install` needs is imported late.
"""

import os
import re
import sys
from collections.abc import Mapping, Sequence
from functools import cache

from memory_bank.base.errors import BadUsage
from memory_bank.base.folders import Environment, home_folder
from memory_bank.install.adapter_format import Adapter
from memory_bank.install.adapter_reader import read_adapter
from memory_bank.package import data_path, data_text

SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")


@cache
def all_adapters() -> dict[str, Adapter]:
    adapters = sorted(map(_read, _names()), key=lambda adapter: adapter.order)
    return {adapter.name: adapter for adapter in adapters}


def adapter_named(name: str) -> Adapter | None:
    """Reads that one file. The name may come from a hook's payload."""
    return _read(name) if name in _names() else None


def client_title(name: str) -> str:
    """A newer release's record may name a client that is unknown here."""
    adapter = adapter_named(name)
    return adapter.title if adapter else name


def _names() -> list[str]:
    file_names = os.listdir(data_path("adapters"))
    return [name.removesuffix(".toml") for name in file_names if name.endswith(".toml")]


@cache
def _read(name: str) -> Adapter:
    return read_adapter(name, data_text("adapters", f"{name}.toml"))


def parse_clients(text: str) -> list[str]:
    known = list(all_adapters())
    advice = f"Choose from {', '.join(known)}, or all."
    names = text.lower().replace(",", " ").split()
    if not names:
        raise BadUsage(f"No client is named. {advice}")
    for name in names:
        if name not in known and name != "all":
            raise BadUsage(f"There is no client {name!r}. {advice}")
    if "all" in names:
        return known
    return [name for name in known if name in names]


def memory_folders(
    env: Environment, project_top: str, recorded: Mapping[str, Sequence[str]]
) -> list[tuple[str, str]]:
    """Each client and folder in which a client has a memory of its own for the project.

    `recorded` has, by client, the folders that `install` found it in.
    """
    found = []
    for adapter in all_adapters().values():
        memory = adapter.own_memory
        if memory is None:
            continue
        slug = re.sub(memory.slug_replaces, "-", project_top)
        if memory.slug_trimmed:
            slug = slug.strip("-")
        for client_folder in _client_folders(adapter, env, recorded.get(adapter.name, ())):
            folder = os.path.normpath(os.path.join(client_folder, memory.path.format(slug=slug)))
            if os.path.isdir(folder):
                found.append((adapter.name, folder))
    return found


def _client_folders(adapter: Adapter, env: Environment, recorded: Sequence[str]) -> list[str]:
    """Every place that it may be: one client's shell lacks the variable that moved another's folder."""
    folders = resolve_folders(adapter, env)
    candidates = [_expand(candidate, env, folders, SYSTEM) for candidate in adapter.folders.user["home"]]
    return list(dict.fromkeys(os.path.normpath(path) for path in [*candidates, *recorded] if path))


def resolve_folders(adapter: Adapter, env: Environment, system: str = SYSTEM) -> dict[str, str]:
    """Each of the user's folders is its first candidate that applies."""
    folders: dict[str, str] = {}
    for name, candidates in adapter.folders.user.items():
        for candidate in candidates:
            if path := _expand(candidate, env, folders, system):
                folders[name] = os.path.abspath(path)
                break
    return folders


def _expand(candidate: str, env: Environment, folders: Mapping[str, str], system: str) -> str:
    """The candidate's path, or nothing if it is for another system or its variable is not set."""
    if candidate.startswith(("windows:", "macos:", "linux:")):
        only_on, _, candidate = candidate.partition(":")
        if only_on != system:
            return ""
    if variable := re.match(r"\$(\w+)", candidate):
        value = _variable(variable[1], env)
        if not value:
            return ""
        path = value + candidate[variable.end() :]
    else:
        path = candidate.format(**folders)
    if path.startswith("~"):
        return home_folder(env) + path[1:]
    return path


def _variable(name: str, env: Environment) -> str:
    if name != "DOCUMENTS":
        return env.get(name, "")
    from platformdirs import user_documents_dir

    # Windows may keep it in OneDrive. An answer outside the home folder ignores a home moved on purpose.
    documents = user_documents_dir()
    return documents if documents.startswith(home_folder(env)) else ""


def is_detected(adapter: Adapter, env: Environment) -> bool:
    import shutil

    if any(shutil.which(program, path=env.get("PATH", "")) for program in adapter.programs):
        return True
    folders = resolve_folders(adapter, env)
    return any(os.path.exists(_expand(sign, env, folders, SYSTEM)) for sign in adapter.signs)

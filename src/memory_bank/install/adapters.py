"""Clients, as described by their files in adapters/."""

import os
import re
import shutil
import sys
import tomllib
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from memory_bank.base.errors import BadUsage
from memory_bank.base.folders import Environment, home_folder
from memory_bank.package import data_path, data_text

SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")
Part = dict[str, Any]


class Adapter(NamedTuple):
    name: str
    title: str
    order: int
    command: str  # what the user types to reach the skill
    programs: Sequence[str]  # on PATH if the client is installed
    signs: Sequence[str]  # paths that exist if it is
    folders: dict[str, dict[str, Any]]  # by scope, what each {name} in a path stands for
    parts: Sequence[Part]
    reads: Sequence[str] = ()  # of these files at the top of a project, it loads the first that exists
    reads_bytes: int = 0  # how much of that file, if there is a limit
    own_pointer: Part | None = None  # where a project's pointer can go without touching those files
    transcripts: str = ""  # where it usually keeps them, to tell the user
    tested: Sequence[str] = ()  # the versions that the tests run, oldest first
    switches: Sequence[Part] = ()  # the client's settings that silently turn hooks off
    steps: dict[str, str] = {}  # what the user must still do, by scope  # noqa: RUF012


@cache
def all_adapters() -> dict[str, Adapter]:
    names = [
        name.removesuffix(".toml") for name in os.listdir(data_path("adapters")) if name.endswith(".toml")
    ]
    found = [Adapter(name=name, **tomllib.loads(data_text("adapters", f"{name}.toml"))) for name in names]
    return {adapter.name: adapter for adapter in sorted(found, key=lambda adapter: adapter.order)}


def parse_clients(text: str) -> list[str]:
    names = text.lower().replace(",", " ").split()
    if not names or (unknown := [name for name in names if name not in (*all_adapters(), "all")]):
        cause = f"There is no client {unknown[0]!r}" if names else "No client is named"
        raise BadUsage(f"{cause}. Choose from {', '.join(all_adapters())}, or all.")
    return [name for name in all_adapters() if name in names or "all" in names]


def resolve_folders(adapter: Adapter, env: Environment, system: str = SYSTEM) -> dict[str, str]:
    """Each folder is its first candidate that is for this system and whose variable is set."""
    folders: dict[str, str] = {}
    for name, candidates in adapter.folders["user"].items():
        for candidate in candidates:
            only, path = re.findall(r"^(?:(windows|macos|linux):)?(.*)", candidate)[0]
            variable = re.match(r"\$(\w+)", path)
            value = _variable(variable[1], env) if variable else ""
            if only in ("", system) and (value or not variable):
                path = value + path[variable.end() :] if variable else path.format(**folders)
                folders[name] = os.path.abspath(home_folder(env) + path[1:] if path.startswith("~") else path)
                break
    return folders


def _variable(name: str, env: Environment) -> str:
    if name != "DOCUMENTS":
        return env.get(name, "")
    from platformdirs import user_documents_dir

    # Windows may keep it in OneDrive. An answer outside the home folder ignores a home moved on purpose.
    documents = user_documents_dir()
    return documents if documents.startswith(home_folder(env)) else ""


def is_detected(adapter: Adapter, env: Environment) -> bool:
    folders = resolve_folders(adapter, env)
    on_path = any(shutil.which(program, path=env.get("PATH", "")) for program in adapter.programs)
    signs = (re.sub("^~", lambda _: home_folder(env), sign).format(**folders) for sign in adapter.signs)
    return on_path or any(map(os.path.exists, signs))

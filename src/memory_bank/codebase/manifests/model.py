"""What a manifest declares, and the small tools that its readers share."""

import os
import posixpath
import re
from dataclasses import dataclass, field
from typing import Any

from memory_bank.base.documents import dig

Versions = dict[str, str]  # by a library's name
Commands = dict[str, str]  # by purpose: build, test, lint


@dataclass
class Manifest:
    path: str
    stack: str
    name: str = ""
    about: str = ""
    runtime: str = ""
    libraries: Versions = field(default_factory=dict)
    tools: Versions = field(default_factory=dict)  # for development only
    commands: Commands = field(default_factory=dict)
    scripts: list[str] = field(default_factory=list)  # the purposes that it defines a command for itself
    entry_points: list[str] = field(default_factory=list)
    members: list[str] = field(default_factory=list)  # of a workspace
    broken: bool = False

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.path)

    @property
    def file_name(self) -> str:
        return posixpath.basename(self.path)

    @property
    def is_at_top(self) -> bool:
        """Only there is an ecosystem's usual test command a fair guess, with no other sign of it."""
        return not self.folder

    def beside(self, name: str) -> str:
        return posixpath.join(self.folder, name)

    def add_programs(self, targets: dict[str, Any]) -> None:
        self.entry_points += [f"command `{name}` runs `{target}`" for name, target in targets.items()]


def exists(project: str, path: str) -> bool:
    return os.path.exists(os.path.join(project, path))


def table_at(data: object, *keys: str) -> dict[str, Any]:
    value = dig(data, *keys)
    return value if isinstance(value, dict) else {}


def text_at(data: object, *keys: str) -> str:
    value = dig(data, *keys)
    return value if isinstance(value, str) else ""


def versions_in(table: dict[str, Any]) -> Versions:
    """From `name = "1.0"` or `name = {version = "1.0"}`."""
    versions = {}
    for name, value in table.items():
        if isinstance(value, dict):
            versions[name] = str(value.get("version") or "")
        else:
            versions[name] = str(value)
    return versions


def first_match(pattern: str, text: str) -> str:
    match = re.search(pattern, text)
    return match[1] if match else ""


def xml_value(tag: str, text: str) -> str:
    return first_match(rf"<{re.escape(tag)}>\s*([^<]*?)\s*</", text)

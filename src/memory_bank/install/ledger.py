"""The install record: what was asked for, what was written, and what it takes to undo it exactly."""

import json
import os
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from packaging.version import InvalidVersion, Version

from memory_bank.base import files
from memory_bank.base.errors import Refusal
from memory_bank.base.folders import Environment, data_folder
from memory_bank.install import json_text
from memory_bank.install.adapter_format import Scope
from memory_bank.install.record import PROJECT_FOLDER, RECORD
from memory_bank.package import VERSION

LEDGER_FORMAT = 1


class Site(NamedTuple):
    """The place being installed into."""

    scope: Scope
    project: str
    env: Environment

    @property
    def own_folder(self) -> str:
        in_project = os.path.join(self.project, PROJECT_FOLDER)
        return os.path.realpath(data_folder(self.env) if self.scope == "user" else in_project)

    @property
    def ledger_path(self) -> str:
        return os.path.join(self.own_folder, RECORD)


@dataclass
class Target:
    """One client. A user with two profiles of a client has two of these."""

    client: str
    folders: dict[str, str]
    extras: list[str] = field(default_factory=list)  # mcp, aliases


@dataclass
class Owned:
    """A piece that we wrote."""

    kind: str
    keys: list[str]
    digests: list[str]  # of what we wrote and of its gist; the old and the new while an upgrade is under way
    was: str | None = None  # what stood in its place, to be put back


@dataclass
class FileRecord:
    created: bool = False
    pieces: list[Owned] = field(default_factory=list)
    layout: dict[str, str | None] = field(default_factory=dict)  # each editor's notes for an exact undo


@dataclass
class Ledger:
    format: int = LEDGER_FORMAT
    version: str = VERSION
    language: str = ""
    rules: str = "standard"
    launcher: str = ""
    git_hooks: list[str] = field(default_factory=list)  # a user's; a project's record names none
    targets: list[Target] = field(default_factory=list)
    rules_in_files: list[str] = field(default_factory=list)
    files: dict[str, FileRecord] = field(default_factory=dict)
    folders: list[str] = field(default_factory=list)  # those that we made

    @property
    def clients(self) -> list[str]:
        return list(dict.fromkeys(target.client for target in self.targets))


def load_ledger(site: Site) -> Ledger:
    text = files.read_text(site.ledger_path)
    if not text:
        return Ledger()
    newer = Refusal(f"{site.ledger_path} was written by a newer memory-bank. Upgrade this one.")
    version = ""
    try:
        saved: dict[str, Any] = json.loads(text)
        version = saved.get("version", "")
        if saved["format"] > LEDGER_FORMAT:
            raise newer
        return _ledger_from(site, saved)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        if compare_versions(version) > 0:  # it may have fields that are unknown here
            raise newer from None
        raise Refusal(
            f"The install record {site.ledger_path} is damaged ({error!r}). Restore or delete it."
        ) from None


def _ledger_from(site: Site, saved: dict[str, Any]) -> Ledger:
    def absolute(stored: str) -> str:
        return os.path.normpath(os.path.join(site.project, stored))

    ledger = Ledger(**saved)
    ledger.targets = [Target(**target) for target in saved["targets"]]
    ledger.folders = [absolute(folder) for folder in ledger.folders]
    ledger.files = {}
    for stored, record in saved["files"].items():
        real = os.path.realpath(absolute(stored))
        ledger.files[real] = FileRecord(
            # A file that the user has since moved behind a link is theirs to keep.
            created=record["created"] and real == absolute(stored),
            pieces=[Owned(**piece) for piece in record["pieces"]],
            layout=dict(record["layout"]),
        )
    if site.scope == "project":
        # It comes from whoever committed it, so it never chooses a program to run or a hook to write.
        ledger.launcher = ""
        ledger.git_hooks = []
    ledger.git_hooks = [absolute(path) for path in ledger.git_hooks]
    return ledger


def dump_ledger(site: Site, ledger: Ledger) -> bytes:
    """A project's record is committed, so its paths are relative."""

    def stored(path: str) -> str:
        return files.relative(path, site.project) if site.scope == "project" else path

    saved = asdict(ledger)
    saved["files"] = dict(sorted((stored(path), record) for path, record in saved["files"].items()))
    saved["folders"] = sorted({stored(path) for path in ledger.folders})
    return (json_text.dumps(saved, ensure_ascii=True) + "\n").encode()


def compare_versions(written: str) -> int:
    """Below zero if the install was written by an older memory-bank, above if by a newer."""
    try:
        version = Version(written)
    except (InvalidVersion, TypeError):
        return -1
    if version == Version(VERSION):
        return 0
    return 1 if version > Version(VERSION) else -1
